"""Checks on what a training file points at, made before a run writes anything. They need no torch."""

from pathlib import Path

import onnx

from maze_plate_ros.board.reading import read_board
from maze_plate_ros.control.demonstrations import read_demonstrations
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.errors import InputError
from maze_plate_ros.learning.settings import Aided, RouteTraining, Training
from maze_plate_ros.planning.route import PlanningError, plan_board
from maze_plate_ros.rig.rig import Rig


def check_sources(settings: Training) -> None:
    files = settings.rigs.read()
    if isinstance(settings, Aided) and settings.demonstrations:
        read_demonstrations(Path(settings.demonstrations).expanduser(), settings.task)
    if not isinstance(settings, RouteTraining):
        return
    if settings.board:
        board = read_board(settings.board)
        for file in files:
            Rig(file, board.size).check_drivable(board.name)
            try:
                plan_board(board, file.ball.radius_m)
            except PlanningError as error:
                raise InputError(f"{board.name}: {error}") from None
    if (first := settings.first_policy()) and (layers := _hidden_layers(first)) != settings.ppo.layers:
        raise InputError(f"start_from: {first} has the layers {layers}, so ppo.layers must be the same.")


def _hidden_layers(path: Path) -> list[int]:
    Policy(path)
    return [tensor.dims[0] for tensor in onnx.load(path).graph.initializer if tensor.name.startswith("bias_")][:-1]
