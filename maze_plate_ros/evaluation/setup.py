"""The choices that define a run, and the check that they fit a board."""

from dataclasses import dataclass
from pathlib import Path

from maze_plate_ros.board.board import Board
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.planning.route import PlanningError, make_planner
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import RigFile
from maze_plate_ros.tasks.bare_plate import BarePlate


@dataclass(frozen=True)
class Setup:
    rig: RigFile
    strategy: str = "hierarchical"
    policy: Path | None = None
    planner: str = "astar"
    from_camera: bool = True
    """False hands the estimator the true position in place of the tracker's."""
    scan: bool = False
    """The controller gets the board as the camera reads it."""


def check_setup(board: Board, setup: Setup, needs_route: bool = True) -> None:
    """Raise the `InputError` that a run would meet, before any work is done."""
    if setup.scan and isinstance(board, BarePlate):
        raise InputError(f"the task {board.task} runs on a bare plate, so there is no board to read from the camera.")
    rig = Rig(setup.rig, board.size)
    try:
        planner = make_planner(setup.planner, board, rig.ball_radius_m)
        if needs_route:
            planner.plan(*board.ends())
    except PlanningError as error:
        raise InputError(f"{board.name}: {error}") from None
    rig.check_drivable(board.name)
    make_strategy(setup.strategy, board, rig, setup.policy)
