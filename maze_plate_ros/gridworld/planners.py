"""Planners that learn a value for each cell and follow it uphill. They are entry points."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Cell
from maze_plate_ros.gridworld.dqn import Dqn, Recipe
from maze_plate_ros.gridworld.dynamic_programming import iterate_policy
from maze_plate_ros.gridworld.rules import Rules
from maze_plate_ros.gridworld.tabular import Tabular
from maze_plate_ros.gridworld.teaching import Course, teach
from maze_plate_ros.gridworld.world import World, grid_of
from maze_plate_ros.planning.grid_planner import GridPlanner
from maze_plate_ros.planning.route import Failure, PlanningError

MAX_TABLE_CELLS, MAX_NETWORK_CELLS = 128 * 128, 16 * 16
KEPT_LESSONS = 64
TABLE_RULES = Rules(goal=-1, move=-1, blocked=-1, edge=-1, max_steps=10)
"""Every step costs the same, so the best route is the shortest. Short games spread the practice over the board."""
NETWORK_RULES = Rules(goal=1, move=-0.04, blocked=-0.04, edge=-0.04, max_steps=10, view="maze")
"""The same, with values that stay near 1."""
NETWORK_DISCOUNT = 0.99
NETWORK_STEPS = 1_500_000
LEAST_NETWORK_STEPS = 400
"""For each start. On an open board the moves are right long before the values mean anything."""

Attempts = Iterator[tuple[Ints, Floats]]
"""Ever better policies, each with its cells' values."""


class Method(NamedTuple):
    name: str
    rules: Rules
    max_cells: int
    attempts: Callable[[World], Attempts]


class Lesson(NamedTuple):
    world: World
    policy: Ints
    values: Floats
    wrong: int
    """The number of cells whose move begins no shortest route."""


_lessons: dict[tuple[object, ...], Lesson] = {}
"""Shared by all planners, as each episode of an evaluation makes its own for the same board."""


class LearnedPlanner(GridPlanner):
    """Breadth-first search examines each attempt, and the first with no wrong move is kept. No learner sees it."""

    def __init__(self, method: Method, board: Board, ball_radius_m: float) -> None:
        fits_a_table = board.grid and board.grid.blocked.size <= MAX_TABLE_CELLS
        advice = f"Use the planner {'policy_iteration or ' if fits_a_table else ''}astar."
        grid = grid_of(board, method.name, method.max_cells, advice)
        super().__init__(board, grid, ball_radius_m)
        self._method = method
        self._key = (
            method,
            grid.columns,
            *(part.tobytes() for part in (grid.blocked, grid.east_wall, grid.south_wall)),
        )

    def knows(self, goals: Sequence[Point]) -> bool:
        return (*self._key, *self._ends(goals)) in _lessons

    def learn(self, goals: Sequence[Point]) -> Floats:
        lesson = self._lesson(self._ends(goals))
        return lesson.world.value_map(lesson.values)

    def _ends(self, goals: Sequence[Point]) -> list[Cell]:
        return [self._grid.cell_at(goal) for goal in goals if self._board.contains(goal)]

    def _lesson(self, ends: Sequence[Cell]) -> Lesson:
        key = (*self._key, *ends)
        if not (lesson := _lessons.get(key)):
            lesson = _lessons[key] = _learn(World(self._grid, ends, self._method.rules), self._method)
            for old in list(_lessons)[:-KEPT_LESSONS]:
                _lessons.pop(old, None)
        return lesson

    def _search(self, first: Cell, ends: Sequence[Cell]) -> Ints:
        world, policy, _, wrong = self._lesson(ends)
        cells, successors = [world.number(first)], world.successors(policy)
        if world.distances[cells[0]] < 0:
            return np.zeros((0, 2), int)
        if wrong:
            detail = f"{self._method.name} still has a wrong move in {wrong} of {len(world.starts)} cells"
            raise PlanningError(Failure.NOT_CONVERGED, f"{detail}. Use the planner policy_iteration or astar")
        while world.distances[cells[-1]]:
            cells.append(successors[cells[-1]])
        return world.places(np.array(cells))


def _learn(world: World, method: Method) -> Lesson:
    lesson = Lesson(world, np.zeros(len(world.cells), int), np.zeros(len(world.cells)), len(world.starts))
    for policy, values in method.attempts(world) if lesson.wrong else ():
        lesson = Lesson(world, policy, values, int(np.count_nonzero(~world.shortens(policy))))
        if not lesson.wrong:
            break
    return lesson


def _far_sighted(world: World) -> float:
    """A discount under which the goal still counts from the end of the longest possible route."""
    return 1 - 1 / max(len(world.cells), 100)


def _by_iteration(world: World) -> Attempts:
    return iterate_policy(world, np.zeros(len(world.cells), int), _far_sighted(world))


def _by_table(on_policy: bool, world: World) -> Attempts:
    """SARSA values the policy that it plays, which is the best one only once it has all but ceased to explore."""
    learner = Tabular(world, _far_sighted(world), np.random.default_rng(0), on_policy, exploring_starts=True)
    starts = len(world.starts)
    course = Course(0.1, rate=1, round_episodes=20 * starts, budget_steps=10**4 + 10 * starts, epsilon_half_life=50)
    return _greedy(teach(learner, world, course))


def _by_network(world: World) -> Attempts:
    learner = Dqn(world, NETWORK_DISCOUNT, np.random.default_rng(0), Recipe())
    budget = NETWORK_STEPS / len(world.starts)
    rounds = teach(learner, world, Course(0.7, rate=3e-3, round_episodes=64, budget_steps=budget, rate_halved_at=100))
    return _greedy(values for values in rounds if learner.steps >= LEAST_NETWORK_STEPS * len(world.starts))


def _greedy(rounds: Iterator[Floats]) -> Attempts:
    return ((values.argmax(1), values.max(1)) for values in rounds)


policy_iteration = partial(LearnedPlanner, Method("policy_iteration", TABLE_RULES, MAX_TABLE_CELLS, _by_iteration))
q_learning = partial(LearnedPlanner, Method("q_learning", TABLE_RULES, MAX_TABLE_CELLS, partial(_by_table, False)))
sarsa = partial(LearnedPlanner, Method("sarsa", TABLE_RULES, MAX_TABLE_CELLS, partial(_by_table, True)))
dqn = partial(LearnedPlanner, Method("dqn", NETWORK_RULES, MAX_NETWORK_CELLS, _by_network))
