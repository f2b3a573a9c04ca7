"""A grid board as a raster of half cells, with every cell's breadth-first distance from the goal."""

import math
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Point
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.compiled import kernel

SOLID, OPEN = -2, -1
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))


class CellMap(NamedTuple):
    raster: Ints
    """(2 rows + 1, 2 columns + 1), with y up. Cells have odd indices, and the walls and posts between them even ones.

    A value is `SOLID`, or for a cell with a way to the goal its number of moves, or else `OPEN`.
    """
    frame: Floats
    """The cell's size, the goal's x and y, and 1 or -1 for the half of the board that holds the goal in x and in y."""

    @classmethod
    def of(cls, grid: Grid, goal: Point) -> "CellMap":
        solid = np.ones((2 * grid.rows + 1, 2 * grid.columns + 1), bool)
        solid[1::2, 1::2] = grid.blocked
        solid[1::2, 2:-1:2] = grid.east_wall | grid.blocked[:, 1:]
        solid[2:-1:2, 1::2] = grid.south_wall | grid.blocked[1:]
        across, down = solid[2:-1:2, 1::2], solid[1::2, 2:-1:2]
        solid[2:-1:2, 2:-1:2] = across[:, 1:] | across[:, :-1] | down[1:] | down[:-1]
        raster = np.where(solid[::-1], SOLID, OPEN).astype(np.int32)
        column, row = grid.cell_at(goal)
        flood(raster, raster, 2 * column + 1, 2 * (grid.rows - row) - 1, raster.size)
        halves = (1.0 if 2 * column >= grid.columns else -1.0, 1.0 if 2 * row < grid.rows else -1.0)
        return cls(raster, np.array([grid.cell_m, *grid.centre((column, row)), *halves]))


@kernel
def flood(out: Ints, raster: Ints, x: int, y: int, furthest: int) -> None:
    """Make `out` the same maze as `raster`, with the moves to its cell (x, y), up to `furthest`."""
    for row in range(raster.shape[0]):
        for column in range(raster.shape[1]):
            out[row, column] = min(raster[row, column], OPEN)
    queue, taken, added = np.empty((raster.size // 4 + 1, 2), np.int32), 0, 1
    out[y, x], queue[0, 0], queue[0, 1] = 0, x, y
    while taken < added and out[queue[taken, 1], queue[taken, 0]] < furthest:
        x, y = queue[taken, 0], queue[taken, 1]
        taken += 1
        for dx, dy in STEPS:
            if out[y + dy, x + dx] != SOLID and out[y + 2 * dy, x + 2 * dx] == OPEN:
                out[y + 2 * dy, x + 2 * dx] = out[y, x] + 1
                queue[added, 0], queue[added, 1] = x + 2 * dx, y + 2 * dy
                added += 1


@kernel
def cell_under(raster: Ints, cell_m: float, x: float, y: float) -> tuple[int, int]:
    """The raster's x and y of the cell that holds a point, or of the nearest one."""
    column = min(max(int(x / cell_m), 0), raster.shape[1] // 2 - 1)
    return 2 * column + 1, 2 * min(max(int(y / cell_m), 0), raster.shape[0] // 2 - 1) + 1


@kernel
def step_to_goal(raster: Ints, x: int, y: int, goal_x: int, goal_y: int) -> tuple[int, int]:
    """The direction of a neighbour that is nearer to the goal, or (0, 0). Of several, the most direct."""
    best, most = (0, 0), -math.inf
    for dx, dy in STEPS:
        toward = dx * (goal_x - x) + dy * (goal_y - y)
        if toward > most and raster[y + dy, x + dx] != SOLID and 0 <= raster[y + 2 * dy, x + 2 * dx] < raster[y, x]:
            best, most = (dx, dy), toward
    return best


@kernel
def in_sight(raster: Ints, cell_m: float, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the straight line between two points crosses no wall."""
    (x, y), (end_x, end_y) = cell_under(raster, cell_m, x0, y0), cell_under(raster, cell_m, x1, y1)
    step_x, step_y = 1 if end_x > x else -1, 1 if end_y > y else -1
    while x != end_x or y != end_y:
        until_x = ((x + step_x) * cell_m / 2 - x0) / (x1 - x0) if x != end_x else math.inf
        until_y = ((y + step_y) * cell_m / 2 - y0) / (y1 - y0) if y != end_y else math.inf
        dx, dy = (step_x, 0) if until_x < until_y else (0, step_y)
        if raster[y + dy, x + dx] == SOLID:
            return False
        x, y = x + 2 * dx, y + 2 * dy
    return True
