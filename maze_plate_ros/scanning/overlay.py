"""A scan drawn over its picture, to check it by."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.board.picture import GOAL, ROUTE, START, Colour
from maze_plate_ros.scanning.view import View

SIDE_PX = 1280
OUTLINE, WALL, HOLE = (0, 220, 220), (255, 0, 200), (255, 230, 0)
MARK_RADIUS_M = 0.004
STEPS_A_SIDE = 50
"""Lines are drawn in short steps, so that they bend as the lens does."""


def draw_overlay(image: Image, view: View, board: Board, guide: Floats | None, wall_height_m: float) -> Image:
    zoom = SIDE_PX / max(image.shape)
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
    picture = np.asarray(cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=method))

    def draw(line: Floats, colour: Colour, height_m: float = 0.0, width_px: int = 2) -> None:
        points = resample(line, max(board.size) / STEPS_A_SIDE) if len(line) == 2 else line
        pixels = np.rint(16 * ((view.pixels(points, height_m) + 0.5) * zoom - 0.5)).astype(np.int32)
        cv2.polylines(picture, [pixels], False, colour, width_px, cv2.LINE_AA, 4)

    turns = np.linspace(0, 2 * np.pi, 33)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * board.size
    for side in range(4):
        draw(corners[side : side + 2], OUTLINE, width_px=1)
    for wall in board.walls.reshape(-1, 2, 2):
        draw(wall, WALL, wall_height_m)
    if grid := board.grid:
        for row, column in np.argwhere(grid.blocked).tolist():
            draw(grid.centre((column, row)) + grid.cell_m / 4 * np.array([[-1, -1], [1, 1]]), WALL, wall_height_m)
    for hole in board.holes:
        draw(hole[:2] + hole[2] * circle, HOLE)
    if guide is not None:
        draw(guide, ROUTE)
    for mark, colour in ((board.start, START), *((goal, GOAL) for goal in board.goals)):
        if mark:
            draw(mark + MARK_RADIUS_M * circle, colour, width_px=5)
    return np.asarray(picture, np.uint8)
