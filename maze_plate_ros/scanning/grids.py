"""Reading a board as a grid, if it is one."""

from dataclasses import replace

import cv2
import numpy as np

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import GRID_WALL_M, Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.blocks import read_blocks
from maze_plate_ros.scanning.lattice import Cells, Lattice
from maze_plate_ros.scanning.thin_walls import Borders, read_borders
from maze_plate_ros.scanning.top_view import TopView, grown, magnitude

MIN_GAP = 1.4
"""The faintest wall must be this many times as clear as the clearest open border."""
MIN_WALL_SHARE = 0.15
"""With walls on fewer of its borders, a board could be on a grid by chance."""
STRAY_CONTRAST = 0.6
STRAY_CELLS, STRAY_ELONGATION = 0.5, 3.0
BLUR_M = 0.0015
"""Blur and a wall's side add up to this much to the thickness that is seen."""


def read_grid(top: TopView, ball: Point | None, ball_radius_m: float, name: str) -> Board | None:
    """The coarsest grid that accounts for every wall in sight."""
    lattice, doubt = Lattice(top), None
    for columns, rows in lattice.shapes():
        cells, cell_m = lattice.straightened(columns, rows), round(sum(top.view.size) / (columns + rows), 6)
        borders = read_borders(cells, ball and np.array([ball[0], top.view.size[1] - ball[1], ball_radius_m]) / cell_m)
        if (blocked := read_blocks(cells)) is not None:
            grid = Grid.of_blocks(blocked, cell_m)
            if (borders.east & ~grid.east_wall).sum() + (borders.south & ~grid.south_wall).sum() < 2:
                return Board.of_grid(name, grid, None, [])
        if borders.count < max(MIN_WALL_SHARE * (borders.east.size + borders.south.size), 3):
            continue
        if _has_strays(cells, borders):
            continue
        if borders.gap < MIN_GAP:
            doubt = f"{columns}x{rows}"
            continue
        seen_m = borders.thickness_cells() * cell_m
        board = Board.of_grid(name, Grid.of_walls(borders.east, borders.south, cell_m), None, [])
        return board if abs(seen_m - GRID_WALL_M) < BLUR_M else replace(board, wall_thickness=round(seen_m, 4))
    if doubt:
        raise InputError(
            f"the board looks like a {doubt} grid, but some of its walls are too faint to be sure of. "
            "Light it more evenly, clear the view, and check the corners."
        )
    return None


def _has_strays(cells: Cells, borders: Borders) -> bool:
    """Whether a stroke of the walls' colour lies away from every wall that was read."""
    samples, top = cells.samples, borders.profile[cells.samples // 2].astype(np.float32)
    width = round(borders.thickness_cells() * samples)
    element = np.ones((max(2 * width, 3) | 1,) * 2, np.uint8)
    rise = cv2.morphologyEx(cells.tones @ (top / (top @ top + 1e-9)), cv2.MORPH_TOPHAT, element)
    hues = cells.tones[..., 1:] - cv2.blur(cells.tones, (samples, samples))[..., 1:] - rise[..., None] * top[1:]
    known = np.pad(np.zeros(np.subtract(rise.shape, 2), np.uint8), 1, constant_values=1)
    segments = Grid.of_walls(borders.east, borders.south, samples).segments().reshape(-1, 2, 2)
    cv2.polylines(known, list((segments * (1, -1) + (0, len(known))).astype(np.int32)), False, (1,))
    strays = (rise > STRAY_CONTRAST) & ~grown(known > 0, cells.slack + width / 2)
    strays &= magnitude(hues) < 0.3 * np.linalg.norm(top) + 0.05
    for outline in cv2.findContours(strays.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        short, long = sorted(side + 1 for side in cv2.minAreaRect(outline)[1])
        if short >= width / 2 and long > min(max(STRAY_CELLS * samples, STRAY_ELONGATION * short), samples):
            return True
    return False
