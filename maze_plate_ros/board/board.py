"""A board is geometry, in metres, with the origin at the lower left of the playing area."""

from dataclasses import dataclass, field, replace

import numpy as np

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.grid import GRID_WALL_M, Cell, Grid
from maze_plate_ros.errors import InputError

RIM_M = 0.004
"""Thickness of the rim, which stands just outside the playing area."""
CELL_RANGE_M = (0.005, 0.1)


@dataclass(frozen=True, eq=False)
class Board:
    name: str
    size: Point
    wall_thickness: float
    walls: Floats
    """(n, 4) centre lines x0, y0, x1, y1. The ends are round."""
    start: Point | None
    goals: tuple[Point, ...]
    """Reaching any one solves the board. Only grids have more than one. A scan may have no start or goal."""
    holes: Floats = field(default_factory=lambda: np.zeros((0, 3)))
    """(n, 3) x, y, radius."""
    line: Floats | None = None
    """(n, 2) the printed line that the ball must follow, if there is one."""
    grid: Grid | None = None

    @classmethod
    def of_grid(cls, name: str, grid: Grid, start: Cell | None, goals: list[Cell]) -> "Board":
        size = (grid.columns * grid.cell_m, grid.rows * grid.cell_m)
        ends = tuple(grid.centre(goal) for goal in goals)
        return cls(name, size, GRID_WALL_M, grid.segments(), start and grid.centre(start), ends, grid=grid)

    def with_cell(self, cell_m: float) -> "Board":
        """The same grid with cells of another size. The walls keep their thickness."""
        if self.grid is None:
            raise InputError(f"{self.name} has no cells to resize: it is a free-form board.")
        if not CELL_RANGE_M[0] <= cell_m <= CELL_RANGE_M[1]:
            raise InputError(f"a cell is {CELL_RANGE_M[0]} to {CELL_RANGE_M[1]} m, not {cell_m:g}. Is it in metres?")
        start, goals = self.start and self.grid.cell_at(self.start), list(map(self.grid.cell_at, self.goals))
        resized = Board.of_grid(self.name, replace(self.grid, cell_m=cell_m), start, goals)
        return replace(resized, wall_thickness=self.wall_thickness)

    def ends(self) -> tuple[Point, tuple[Point, ...]]:
        """The start and the goals, for work that needs both."""
        if self.start and self.goals:
            return self.start, self.goals
        missing = "goal" if self.start else "start"
        how = f"give its cell with --{missing}, or " if self.grid else ""
        raise InputError(f"{self.name}: {missing} is missing; {how}add '{missing}: [x, y]' to the file, in metres.")

    def is_version_of(self, other: "Board") -> bool:
        """Whether this is the other board, perhaps with its walls changed."""
        return (self.name, self.size) == (other.name, other.size)

    def contains(self, point: Point) -> bool:
        return 0 <= point[0] <= self.size[0] and 0 <= point[1] <= self.size[1]

    def hole_at(self, point: Point) -> int | None:
        """The index of the hole that `point` is over."""
        if not len(self.holes):
            return None
        gaps = np.hypot(self.holes[:, 0] - point[0], self.holes[:, 1] - point[1]) - self.holes[:, 2]
        return int(gaps.argmin()) if gaps.min() < 0 else None

    def wall_capsules(self) -> Floats:
        """(n, 5) x0, y0, x1, y1 and half the thickness, for the walls and then the rim's four sides."""
        half = RIM_M / 2
        x, y = self.size[0] + half, self.size[1] + half
        rim = [[-half, -half, x, -half], [x, -half, x, y], [x, y, -half, y], [-half, y, -half, -half]]
        radii = np.r_[np.full(len(self.walls), self.wall_thickness / 2), np.full(4, half)]
        return np.column_stack([np.vstack([self.walls, rim]), radii])

    def hole_capsules(self) -> Floats:
        """The holes as capsules of no length, so that wall geometry serves for both."""
        return np.ascontiguousarray(self.holes[:, [0, 1, 0, 1, 2]])
