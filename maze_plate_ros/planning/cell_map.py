"""A grid board as a raster of half cells, with every cell's breadth-first distance from the goal."""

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
        _flood(raster, 2 * column + 1, 2 * (grid.rows - row) - 1)
        halves = (1.0 if 2 * column >= grid.columns else -1.0, 1.0 if 2 * row < grid.rows else -1.0)
        return cls(raster, np.array([grid.cell_m, *grid.centre((column, row)), *halves]))


@kernel
def _flood(raster: Ints, x: int, y: int) -> None:
    raster[y, x], queue, taken = 0, [(x, y)], 0
    while taken < len(queue):
        x, y = queue[taken]
        taken += 1
        for dx, dy in STEPS:
            if raster[y + dy, x + dx] != SOLID and raster[y + 2 * dy, x + 2 * dx] == OPEN:
                raster[y + 2 * dy, x + 2 * dx] = raster[y, x] + 1
                queue.append((x + 2 * dx, y + 2 * dy))


@kernel
def cell_under(raster: Ints, cell_m: float, x: float, y: float) -> tuple[int, int]:
    """The raster's x and y of the cell that holds a point, or of the nearest one."""
    column = min(max(int(x / cell_m), 0), raster.shape[1] // 2 - 1)
    return 2 * column + 1, 2 * min(max(int(y / cell_m), 0), raster.shape[0] // 2 - 1) + 1


@kernel
def step_to_goal(raster: Ints, x: int, y: int) -> tuple[int, int]:
    """The direction of a neighbour that is nearer to the goal, or (0, 0) where there is none."""
    for dx, dy in STEPS:
        if raster[y + dy, x + dx] != SOLID and 0 <= raster[y + 2 * dy, x + 2 * dx] < raster[y, x]:
            return dx, dy
    return 0, 0
