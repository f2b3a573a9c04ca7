"""The rules of a maze run."""

import math
from collections.abc import Sequence
from enum import Enum

from maze_plate_ros.arrays import Floats, Ints, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import nearest_point, offset_from_segment, resample
from maze_plate_ros.board.surroundings import Surroundings, lists_at
from maze_plate_ros.compiled import kernel

GOAL_RADIUS_M = 0.010
MAX_LIFT_M = 0.003
DROPPED_M = 0.003
MAX_FROM_LINE_M = 0.030


class Outcome(Enum):
    SOLVED = "solved"
    HOLE = "hole"
    LEFT_BOARD = "left_board"
    CROSSED_WALL = "crossed_wall"
    LIFTED = "lifted"
    STRAYED = "strayed_from_line"
    SKIPPED = "skipped_line"
    TIMEOUT = "timeout"
    CAUGHT = "caught"
    UNREADABLE = "board_unreadable"


def time_limit_s(route_length_m: float) -> float:
    return max(60.0, 20.0 * route_length_m)


def at_goal(board: Board, goals: Sequence[Point], ball: Point, margin_m: float = 0.0) -> bool:
    """Whether the ball's centre is in a goal cell, or near the goal where there are no cells, by `margin_m`."""
    if board.grid:
        half = board.grid.cell_m / 2 - margin_m
        return any(abs(ball[0] - x) <= half and abs(ball[1] - y) <= half for x, y in goals)
    return any(math.dist(ball, goal) <= GOAL_RADIUS_M - margin_m for goal in goals)


class Referee:
    """Judges one run from the ball's true path."""

    def __init__(self, board: Board, route_length_m: float, limit_s: float | None = None) -> None:
        self._board, self._limit_s = board, limit_s or time_limit_s(route_length_m)
        self._goals = [board.grid.centre(board.grid.cell_at(g)) for g in board.goals] if board.grid else board.goals
        self._tiles, self._capsules = Surroundings.of(board)
        self._line = None if board.line is None else resample(board.line, 0.002)
        self._passed = 0
        self._last: Point | None = None

    def judge(self, elapsed_s: float, x: float, y: float, z: float) -> Outcome | None:
        """The outcome, if the run ends here. `z` is the ball's height over the floor."""
        last, self._last = self._last or (x, y), (x, y)
        if not self._board.contains((x, y)):
            return Outcome.LEFT_BOARD
        if z < -DROPPED_M:
            return Outcome.HOLE
        if z > MAX_LIFT_M:
            return Outcome.LIFTED
        if _crosses_wall(self._tiles, self._capsules, *last, x, y):
            return Outcome.CROSSED_WALL
        if self._line is not None:
            while self._passed < len(self._line) and math.dist(self._line[self._passed], (x, y)) <= MAX_FROM_LINE_M:
                self._passed += 1
            if nearest_point(self._line, 0, len(self._line), x, y)[1] > MAX_FROM_LINE_M:
                return Outcome.STRAYED
        if at_goal(self._board, self._goals, (x, y)):
            return Outcome.SKIPPED if self._line is not None and self._passed < len(self._line) else Outcome.SOLVED
        return Outcome.TIMEOUT if elapsed_s > self._limit_s else None


@kernel
def _crosses_wall(tiles: Ints, capsules: Floats, x0: float, y0: float, x1: float, y1: float) -> bool:
    """Whether the ball's centre touches a wall on its way from one point to the other."""
    steps = 1 + int(math.hypot(x1 - x0, y1 - y0) / 0.0005)
    for step in range(1, steps + 1):
        x, y = x0 + (x1 - x0) * step / steps, y0 + (y1 - y0) * step / steps
        first, end, _ = lists_at(tiles, x, y)
        for i in range(first, end):
            dx, dy = offset_from_segment(x, y, capsules[i, 0], capsules[i, 1], capsules[i, 2], capsules[i, 3])
            if dx * dx + dy * dy < max(capsules[i, 4], 0.0005) ** 2:
                return True
    return False
