"""The board of `balance` and `target`, and the referee of a run on it."""

from dataclasses import dataclass

import numpy as np

from maze_plate_ros.arrays import Floats, Point, Record, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import GRID_WALL_M
from maze_plate_ros.rig.rolling import BALL
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.holding import BALANCE, EDGE_M, HOLD, PLATE_M, begin_hold, judge_hold
from maze_plate_ros.tasks.maze import MAX_LIFT_M, Outcome

PLATE = "plate"
"""The name that stands for the standard bare plate wherever a launch takes a board."""
_OUTCOMES = {Ending.ARRIVED: Outcome.SOLVED, Ending.FELL: Outcome.LEFT_BOARD, Ending.TIMEOUT: Outcome.TIMEOUT}


@dataclass(frozen=True, eq=False)
class BarePlate(Board):
    task: str = BALANCE
    push: Point = (0.0, 0.0)
    """The ball's velocity at the start."""

    @classmethod
    def of(cls, task: str, ball: Record, hold: Record) -> "BarePlate":
        start, goal, push = [
            (float(r[x]), float(r[y])) for r, x, y in ((ball, *"xy"), (hold, *"xy"), (ball, "vx", "vy"))
        ]
        return cls(PLATE, (PLATE_M, PLATE_M), GRID_WALL_M, np.zeros((0, 4)), start, (goal,), task=task, push=push)

    @classmethod
    def drawn(cls, task: str, seed: int) -> "BarePlate":
        """The standard plate, with a start and a target by the task's rules."""
        ball, hold = new_record(BALL), new_record(HOLD)
        begin_hold(hold, ball, task == BALANCE, np.full(2, PLATE_M), np.random.default_rng(seed).random(6))
        return cls.of(task, ball, hold)

    def wall_capsules(self) -> Floats:
        return np.zeros((0, 5))

    def target_for(self, goal: Point) -> Point:
        """`balance` keeps to the centre. `target` moves a goal in from the edge."""
        half = np.array(self.size) / 2
        reach = np.maximum(half - EDGE_M, 0) * (self.task != BALANCE)
        x, y = np.clip(goal, half - reach, half + reach).tolist()
        return x, y


class HoldReferee:
    def __init__(self, board: BarePlate, goal: Point) -> None:
        self._size, self._hold = np.array(board.size), new_record(HOLD)
        self._hold["balance"] = board.task == BALANCE
        self._hold["x"], self._hold["y"] = board.target_for(goal)

    def judge(self, elapsed_s: float, x: float, y: float, z: float = 0.0, timed: bool = True) -> Outcome | None:
        """The outcome, if the run ends here. `z` is the ball's height over the floor."""
        if z > MAX_LIFT_M:
            return Outcome.LIFTED
        return _OUTCOMES.get(Ending(judge_hold(self._hold, self._size, elapsed_s, x, y, timed)))
