"""A picture of a board in, its walls and holes out."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Mask, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.images import check_exposure
from maze_plate_ros.scanning.covers import check_posts, check_uncovered
from maze_plate_ros.scanning.discs import find_discs
from maze_plate_ros.scanning.few_blocks import read_few_blocks
from maze_plate_ros.scanning.floor import floor_contrast
from maze_plate_ros.scanning.free_form import read_free_form
from maze_plate_ros.scanning.grids import read_grid
from maze_plate_ros.scanning.quality import check_floor, check_framed, check_not_burnt, check_sharp
from maze_plate_ros.scanning.top_view import TopView
from maze_plate_ros.scanning.view import View

DISC_MARGIN_M = 0.0007


@dataclass(frozen=True, eq=False)
class Scan:
    board: Board
    """Without a start, a goal or a line."""
    guide: Floats | None
    """(n, 2) the printed guide line, if one shows from end to end."""
    ball: Point | None
    """Where the ball lies, if the caller said so or it stands out."""


def scan_board(
    image: Image,
    view: View,
    *,
    wall_height_m: float = 0.008,
    ball: Point | None = None,
    ball_radius_m: float = 0.006,
    name: str = "scan",
) -> Scan:
    """Read the board, or raise an `InputError` that says why not. A drawing's walls have no height."""
    check_exposure(image)
    view.check_whole()
    floor = TopView.of_image(image, view, 0.0)
    check_sharp(floor)
    if photographed := wall_height_m > 0:
        check_framed(view)
    contrast = floor_contrast(floor)
    check_floor(contrast)
    discs = find_discs(floor, contrast, ball_radius_m)
    ball, hidden = ball or discs.ball, discs.covering(contrast.shape, DISC_MARGIN_M * floor.px_per_m)
    circles = discs.circles[discs.is_hole]
    holes = np.column_stack([floor.points(circles[:, :2], 0.0), circles[:, 2] / floor.px_per_m]).round(4)

    round_things = np.vstack([holes, [*ball, ball_radius_m]]) if ball else holes
    top = TopView.of_image(image, view, wall_height_m)
    if not len(holes) and (blocks := read_few_blocks(top, _hidden_by(ball, ball_radius_m, top))):
        return Scan(Board.of_grid(name, blocks, None, []), None, ball)
    snapped = read_grid(top, round_things, ball_radius_m, name)
    if snapped and (grid := snapped.grid):
        if photographed and not grid.blocked.any():
            check_posts(floor, grid)
            check_uncovered(floor, contrast, hidden)
        holes = holes[[not grid.blocked[grid.cell_at(hole)[::-1]] for hole in holes]]
        # A board file's grid has no holes, so such a board keeps only the snapped walls.
        return Scan(replace(snapped, holes=holes, grid=None) if len(holes) else snapped, None, ball)
    if photographed:
        check_not_burnt(floor)
        check_uncovered(floor, contrast, hidden)
    found = read_free_form(floor, contrast, hidden, wall_height_m)
    if not len(found.walls) and not len(holes):
        raise InputError("no walls or holes show between the corners. Are they the corners of the playing area?")
    return Scan(Board(name, view.size, found.thickness_m, found.walls, None, (), holes), found.guide, ball)


def _hidden_by(ball: Point | None, radius_m: float, top: TopView) -> Mask:
    mask = np.zeros(top.tones.shape[:2], np.uint8)
    if ball:
        centre = top.pixels(ball, radius_m).round().astype(int).tolist()
        cv2.circle(mask, centre, round((radius_m + DISC_MARGIN_M) * top.px_per_m), (1,), -1)
    return mask > 0
