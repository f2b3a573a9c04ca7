"""The default strategy: a PPO policy follows the planner's route."""

from pathlib import Path

import numpy as np

from maze_plate_ros.arrays import Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.observer import Observer
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.rig.rig import Rig


class HierarchicalStrategy(Observer):
    def __init__(self, board: Board, rig: Rig, policy: Path | None = None) -> None:
        super().__init__(board, rig)
        self._action = np.zeros(2, np.float32)
        self.file = policy or FOLLOWING.shipped
        self._policy = Policy.suited(policy, FOLLOWING, board, rig).bind(self.observation[None], self._action[None])

    def steer(self, ball: BallState) -> Tilt:
        self.look(ball)
        self._policy.run()
        return self.commit_nudged(ball, *self._action.tolist())
