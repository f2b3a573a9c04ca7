"""The fewest cell moves on a grid board."""

from collections.abc import Sequence

from maze_plate_ros.arrays import Ints, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Cell, Grid
from maze_plate_ros.planning.astar import Lattice
from maze_plate_ros.planning.route import Failure, PlanningError, Route, check_on_board


class GridPlanner:
    def __init__(self, board: Board, grid: Grid, ball_radius_m: float) -> None:
        self._board, self._grid = board, grid
        self._lattice = Lattice.of_cells(~grid.blocked, grid.east_wall, grid.south_wall)
        if (corridor := grid.cell_m - board.wall_thickness) <= 2 * ball_radius_m:
            detail = f"a {2000 * ball_radius_m:g} mm ball does not fit corridors of {1000 * corridor:g} mm"
            raise PlanningError(Failure.NO_ROUTE, detail)

    def plan(self, start: Point, goals: Sequence[Point]) -> Route:
        check_on_board(self._board, start, goals)
        grid = self._grid
        first, ends = grid.cell_at(start), [grid.cell_at(goal) for goal in goals]
        if grid.blocked[first[::-1]]:
            raise PlanningError(Failure.START_BLOCKED, f"cell {first[0]},{first[1]} is a wall")
        if all(grid.blocked[end[::-1]] for end in ends):
            raise PlanningError(Failure.GOAL_BLOCKED, f"cell {ends[0][0]},{ends[0][1]} is a wall")
        cells = self._search(first, ends)
        if not len(cells):
            detail = f"walls separate the start, cell {first[0]},{first[1]}, from the goal, {ends[0][0]},{ends[0][1]}"
            raise PlanningError(Failure.NO_ROUTE, detail)
        points = (cells + (0.5, 0.5 - grid.rows)) * (grid.cell_m, -grid.cell_m)
        return Route(points, len(cells) - 1)

    def _search(self, first: Cell, ends: list[Cell]) -> Ints:
        """(n, 2) the cells on the way; empty if there is none."""
        return self._lattice.search(first, ends)
