"""The interface that every way of steering implements."""

from pathlib import Path
from typing import Protocol

from maze_plate_ros.arrays import Floats, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.holder import ClassicalHolder, PolicyHolder
from maze_plate_ros.control.quest_strategy import QuestStrategy
from maze_plate_ros.plugins import load_plugin
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.quest_board import QuestBoard

_HOLDERS: dict[str, type[PolicyHolder | ClassicalHolder]] = {
    "hierarchical": PolicyHolder,
    "heuristic": PolicyHolder,
    "classical": ClassicalHolder,
}


class Strategy(Protocol):
    """Made by calling its entry point with the board, the rig and the `policy` path or None.

    An attribute `file`, if it has one, names the policy that it runs, for recordings.
    """

    def set_route(self, points: Floats) -> None:
        """Follow this (n, 2) polyline from now on. It may be called in the middle of a run."""

    def begin(self, ball: BallState) -> None:
        """A run starts, or resumes, with the plate level."""

    def steer(self, ball: BallState) -> Tilt:
        """The tilt that answers one camera frame."""


def make_strategy(name: str, board: Board, rig: Rig, policy: Path | None = None) -> Strategy:
    """On a bare plate, the strategies that would follow a route hold a point instead. In the quest,
    `hierarchical` has a policy above its route follower, and `heuristic` is that follower alone.
    """
    if isinstance(board, BarePlate) and name in _HOLDERS:
        return _HOLDERS[name](board, rig, policy)
    if isinstance(board, QuestBoard) and name == "hierarchical":
        return QuestStrategy(board, rig, policy)
    strategy: Strategy = load_plugin("strategy", name)(board, rig, policy)
    return strategy
