"""The pilot for each task."""

from maze_plate_ros.board.board import Board
from maze_plate_ros.control.hold_pilot import HoldPilot
from maze_plate_ros.control.pilot import LOST_S, Pilot
from maze_plate_ros.control.quest_pilot import QuestPilot
from maze_plate_ros.control.strategy import Strategy
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.quest_board import QuestBoard


def make_pilot(board: Board, rig: Rig, strategy: Strategy, lost_s: float = LOST_S, finishes: bool = False) -> Pilot:
    if isinstance(board, BarePlate):
        return HoldPilot(board, rig, strategy, lost_s, finishes)
    if isinstance(board, QuestBoard):
        return QuestPilot(board, rig, strategy, lost_s)
    return Pilot(board, rig, strategy, lost_s)
