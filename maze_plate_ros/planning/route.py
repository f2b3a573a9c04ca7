"""What a planner returns, and the ways in which it fails."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Protocol, runtime_checkable

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import polyline_length
from maze_plate_ros.errors import InputError
from maze_plate_ros.plugins import load_plugin


@dataclass(frozen=True, eq=False)
class Route:
    points: Floats
    """(n, 2) in metres. On a grid, the centre of each cell on the way."""
    moves: int | None = None
    """Four-connected cell moves, on a grid."""
    follows_line: bool = False
    """No part of it may be skipped."""

    @property
    def length_m(self) -> float:
        return polyline_length(self.points)


class Failure(Enum):
    START_OFF_BOARD = "start off the board"
    GOAL_OFF_BOARD = "goal off the board"
    START_BLOCKED = "start blocked"
    GOAL_BLOCKED = "goal blocked"
    NO_GOAL = "no goal"
    NO_ROUTE = "no route"
    NOT_CONVERGED = "not converged"


class PlanningError(InputError):
    def __init__(self, failure: Failure, detail: str) -> None:
        super().__init__(f"{failure.value}: {detail}.")
        self.failure = failure


class Planner(Protocol):
    """Made by calling its entry point with the board and the ball's radius in metres."""

    def plan(self, start: Point, goals: Sequence[Point]) -> Route:
        """A route to the nearest of `goals`. Raises `PlanningError` when there is none."""


@runtime_checkable
class LearningPlanner(Planner, Protocol):
    """A planner that must first learn each set of goals. `plan` does so itself; a node does it on another thread."""

    def knows(self, goals: Sequence[Point]) -> bool:
        """Whether `learn` and `plan` would return at once."""

    def learn(self, goals: Sequence[Point]) -> Floats:
        """(rows, columns) the value of each cell of the board's grid, or NaN where it has none."""


def make_planner(name: str, board: Board, ball_radius_m: float) -> Planner:
    planner: Planner = load_plugin("planner", name)(board, ball_radius_m)
    return planner


def plan_board(board: Board, ball_radius_m: float, planner: str = "astar") -> Route:
    """The route from a board's own start to its goal."""
    return make_planner(planner, board, ball_radius_m).plan(*board.ends())


def check_on_board(board: Board, start: Point, goals: Sequence[Point]) -> None:
    if not goals:
        raise PlanningError(Failure.NO_GOAL, "the board has none, so give one on goal_pose")
    for failure, points in ((Failure.START_OFF_BOARD, [start]), (Failure.GOAL_OFF_BOARD, goals)):
        for x, y in points:
            if not board.contains((x, y)):
                width, height = board.size
                raise PlanningError(failure, f"({x:.3f}, {y:.3f}) is outside its {width:g} by {height:g} m")
