"""Boards drawn from above."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.board.board import RIM_M, Board
from maze_plate_ros.files import replacing

Colour = tuple[int, ...]

FLOOR, WALL, HOLE, LINE = (240, 226, 196), (96, 66, 42), (20, 18, 18), (150, 140, 125)
START, GOAL, ROUTE = (40, 110, 230), (50, 170, 80), (235, 110, 30)

_SHIFT = 6  # OpenCV takes sub-pixel coordinates as integers with this many fractional bits.


@dataclass(frozen=True)
class Canvas:
    """An image that is drawn on in metres, with y up. Colours have as many values as it has channels."""

    image: Image
    top_left: Point
    px_per_m: float

    def _fixed(self, points: Floats) -> np.ndarray:
        pixels = (points - self.top_left) * (self.px_per_m, -self.px_per_m) - 0.5
        return np.asarray(np.rint(pixels * 2**_SHIFT), np.int32)

    def rectangle(self, x0: float, y0: float, x1: float, y1: float, colour: Colour) -> None:
        """Fills the pixels whose centres lie inside, so that neighbours neither overlap nor part."""
        (left, top), (right, bottom) = np.maximum(np.ceil(self._fixed(np.array([[x0, y1], [x1, y0]])) / 2**_SHIFT), 0)
        self.image[int(top) : int(bottom), int(left) : int(right)] = colour

    def disc(self, centre: Point, radius_m: float, colour: Colour) -> None:
        radius = round(radius_m * self.px_per_m * 2**_SHIFT)
        cv2.circle(self.image, self._fixed(np.array(centre)).tolist(), radius, colour, -1, cv2.LINE_AA, _SHIFT)

    def polylines(self, lines: Floats, width_m: float, colour: Colour) -> None:
        """`lines` is (lines, points, 2). The ends are round."""
        width = max(round(width_m * self.px_per_m) - 1, 1)
        cv2.polylines(self.image, list(self._fixed(lines)), False, colour, width, cv2.LINE_AA, _SHIFT)

    def shape(self, outline: Floats, colour: Colour) -> None:
        cv2.fillPoly(self.image, [self._fixed(outline)], colour, cv2.LINE_AA, _SHIFT)

    def walls(self, board: Board, colour: Colour) -> None:
        """All that stands on the floor: walls, solid cells and the rim."""
        self.polylines(board.walls.reshape(-1, 2, 2), board.wall_thickness, colour)
        for x0, y0, x1, y1, half in board.wall_capsules()[-4:].tolist():
            self.rectangle(min(x0, x1) - half, min(y0, y1) - half, max(x0, x1) + half, max(y0, y1) + half, colour)
        self.solid_cells(board, colour)

    def solid_cells(self, board: Board, colour: Colour) -> None:
        if board.grid:
            for box in board.grid.blocked_boxes().tolist():
                self.rectangle(box[0], box[1], box[2], box[3], colour)


def draw_board(board: Board, route: Floats | None = None, ball: Point | None = None) -> Image:
    return board_canvas(board, route, ball).image


def board_canvas(board: Board, route: Floats | None, ball: Point | None) -> Canvas:
    width, height = (side + 2 * RIM_M for side in board.size)
    scale = min(4000.0, 4096 / max(width, height))
    image = np.full((max(round(height * scale), 1), max(round(width * scale), 1), 3), FLOOR, np.uint8)
    canvas = Canvas(image, (-RIM_M, height - RIM_M), scale)
    if board.line is not None:
        canvas.polylines(board.line[None], 0.001, LINE)
    for x, y, radius in board.holes.tolist():
        canvas.disc((x, y), radius, HOLE)
    canvas.walls(board, WALL)
    if route is not None:
        canvas.polylines(route[None], 0.0015, ROUTE)
    for goal in board.goals:
        canvas.disc(goal, 0.006, GOAL)
    if ball := ball or board.start:
        canvas.disc(ball, 0.006, START)
    return canvas


def save_png(image: Image, path: Path) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(cv2.imencode(".png", image[..., ::-1])[1].tobytes())
