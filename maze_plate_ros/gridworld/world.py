"""A grid board under a set of rules, and what can be read off a policy without playing it."""

import math
from collections.abc import Sequence

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask, Record, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Cell, Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.gridworld.dynamics import ACTIONS, ANYWHERE, CELL, EDGE, RULES, UNREACHABLE, WALL, measure
from maze_plate_ros.gridworld.rules import Rules
from maze_plate_ros.gridworld.views import VIEWS, view_size

LEAST_SOLVABLE_SHARE = 1e-4
ASTAR = "Use the planner astar."


def grid_of(board: Board, user: str, max_cells: int, advice: str = ASTAR) -> Grid:
    """The board's grid, if `user` can work on it."""
    if not (grid := board.grid):
        raise InputError(f"{board.name} has no cells, and {user} works on cells. {ASTAR}")
    if grid.blocked.size > max_cells:
        size = f"{grid.columns}x{grid.rows} is {grid.blocked.size:,} cells, and its limit is {max_cells:,}"
        raise InputError(f"{board.name} is too large for {user}: {size}. {advice}")
    return grid


class World:
    """A policy is an action for each cell."""

    def __init__(self, grid: Grid, goals: Sequence[Cell], rules: Rules, start: Cell | None = None) -> None:
        self.grid, self.goals, self.rules, self.start = grid, goals, rules, start
        self.cells = np.zeros(grid.blocked.size, CELL)
        self.cells["ahead"], self.cells["solid"], self.cells["distance"] = _ahead(grid), grid.blocked.flat, UNREACHABLE
        self.cells["distance"][[self.number(goal) for goal in goals if not grid.blocked[goal[::-1]]]] = 0
        measure(self.cells)
        self.distances: Ints = self.cells["distance"]
        self.starts: Ints = np.flatnonzero(self.distances > 0)
        """Every cell that can reach a goal, and is none."""
        self.view_size = view_size(rules, len(self.cells))
        self.packed = self._pack()

    @classmethod
    def of(cls, board: Board, rules: Rules, user: str, max_cells: int, advice: str = ASTAR) -> "World":
        """For playing on: it has somewhere to start from."""
        grid = grid_of(board, user, max_cells, advice)
        if not board.goals:
            raise InputError(f"{board.name} has no goal; give its cell with --goal.")
        for x, y in (goal for goal in board.goals if not board.contains(goal)):
            cell = f"{x // grid.cell_m:.0f},{grid.rows - 1 - y // grid.cell_m:.0f}"
            raise InputError(f"{board.name}: the goal {cell} is outside the {grid.columns}x{grid.rows} grid.")
        world = cls(grid, list(map(grid.cell_at, board.goals)), rules, board.start and grid.cell_at(board.start))
        if not len(world.starts):
            raise InputError(f"{board.name}: no cell can reach the goal, {world.goals[0][0]},{world.goals[0][1]}.")
        if rules.movers and rules.obstacles:
            raise InputError("obstacles either move or are drawn anew for each game; choose one.")
        if rules.movers > len(world.starts) // 4:
            raise InputError(f"{board.name} has room for {len(world.starts) // 4} moving obstacles at most.")
        if not rules.random_start:
            world.packed["start"] = world.checked_start(world.start)
        return world

    def under(self, rules: Rules) -> "World":
        return World(self.grid, self.goals, rules, self.start)

    def number(self, cell: Cell) -> int:
        return cell[1] * self.grid.columns + cell[0]

    def places(self, numbers: Ints) -> Ints:
        """(n, 2) columns and rows."""
        return np.column_stack([numbers % self.grid.columns, numbers // self.grid.columns])

    def checked_start(self, cell: Cell | None) -> int:
        """The number of a cell from which every game can begin."""
        inside = cell and 0 <= cell[0] < self.grid.columns and 0 <= cell[1] < self.grid.rows
        if not cell or not inside or (moves := self.distances[self.number(cell)]) <= 0:
            raise InputError(f"the start must be a cell that has a way to the goal, and {cell} is not.")
        if (1 - self.rules.obstacles) ** moves < LEAST_SOLVABLE_SHARE:
            raise InputError(f"the obstacles would too seldom leave a way from {cell}. Use fewer, or a nearer start.")
        return self.number(cell)

    def successors(self, policy: Ints) -> Ints:
        """Where the policy leads from each cell, with no slip or obstacle. A goal leads to itself."""
        here = np.arange(len(self.cells))
        ahead = self.cells["ahead"][here, policy]
        return np.where((ahead < 0) | (self.distances == 0), here, ahead)

    def arrives(self, policy: Ints) -> Mask:
        """Whether the policy leads to a goal, for each of `starts`."""
        ends = self.successors(policy)
        for _ in range(len(self.cells).bit_length()):
            ends = ends[ends]
        return np.asarray(self.distances[ends[self.starts]] == 0)

    def shortens(self, policy: Ints) -> Mask:
        """Whether the policy's move begins a shortest route, for each of `starts`."""
        return np.asarray((self.distances[self.successors(policy)] < self.distances)[self.starts])

    def value_map(self, values: Floats) -> Floats:
        """(rows, columns), with NaN for all but `starts`."""
        return np.where(self.distances > 0, values, np.nan).reshape(self.grid.blocked.shape)

    def _pack(self) -> Record:
        rules, count, packed = self.rules, len(self.cells), new_record(RULES)
        max_steps = rules.max_steps or ACTIONS * count
        settled = rules.model_dump() | {
            "revisit": rules.move if rules.revisit is None else rules.revisit,
            "out_of_time": rules.out_of_time or 0.0,
            "time_ends": rules.out_of_time is not None,
            "lost_below": count * (rules.lost_below or -math.inf),
            "max_steps": max_steps,
            "reach": count if rules.out_of_time is None else max_steps,
            "start": ANYWHERE,
            "sight": VIEWS.index(rules.view),
            "columns": self.grid.columns,
        }
        for name in RULES.names or ():
            packed[name] = settled[name]
        return packed


def _ahead(grid: Grid) -> Ints:
    """(cells, 4) what each action meets."""
    numbers = np.where(grid.blocked, WALL, np.arange(grid.blocked.size).reshape(grid.blocked.shape))
    ahead = np.full((ACTIONS, *numbers.shape), EDGE)
    left, up, right, down = ahead
    left[:, 1:], right[:, :-1] = (np.where(grid.east_wall, WALL, part) for part in (numbers[:, :-1], numbers[:, 1:]))
    up[1:], down[:-1] = (np.where(grid.south_wall, WALL, part) for part in (numbers[:-1], numbers[1:]))
    return ahead.reshape(ACTIONS, -1).T
