"""The controller's parameters that may be set between runs: the strategy, its policy, and the quest's rules."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter

from maze_plate_ros.board.board import Board
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.strategy import Strategy, make_strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.base import PlateNode
from maze_plate_ros.nodes.boards import quest_rules
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.quest_board import QuestBoard


class Choice(NamedTuple):
    strategy: str
    policy: str
    pursuers: str
    pursuers_at: str
    pursuer_speed: str

    def applied_to(self, board: Board) -> Board:
        rules = quest_rules(self._asdict())
        return replace(board, rules=rules) if isinstance(board, QuestBoard) else board

    def made_for(self, board: Board, rig: Rig) -> Strategy:
        strategy = make_strategy(self.strategy, board, rig, Path(self.policy).expanduser() if self.policy else None)
        resting = BallState(0.0, (0.0, 0.0), (0.0, 0.0))
        strategy.begin(resting)
        strategy.steer(resting)  # Loads the kernels now rather than in the first frame of the run.
        return strategy


class StrategyChoice:
    def __init__(self, node: PlateNode, switch: Callable[[Choice], None]) -> None:
        """`switch` puts a new choice to use, or refuses it with an `InputError`."""
        self.current = Choice(*(node.argument(name, read_only=False) for name in Choice._fields))
        self._switch = switch
        node.add_on_set_parameters_callback(self._on_set)

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        changes = {one.name: str(one.value) for one in parameters if one.name in Choice._fields}
        wanted = self.current._replace(**changes)
        try:
            if wanted != self.current:
                self._switch(wanted)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self.current = wanted
        return SetParametersResult(successful=True)
