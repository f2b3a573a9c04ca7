"""The boards that launch arguments name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import GRID_WALL_M
from maze_plate_ros.board.reading import parse_marks, parse_size, read_or_generate, with_marks
from maze_plate_ros.files import validate
from maze_plate_ros.nodes.arguments import ALL_ARGUMENTS, CAMERA_BOARD, QUEST_ARGUMENTS
from maze_plate_ros.rig.rig_file import RigFile
from maze_plate_ros.tasks.bare_plate import PLATE, BarePlate
from maze_plate_ros.tasks.choice import board_for_task
from maze_plate_ros.tasks.holding import HOLDING_TASKS
from maze_plate_ros.tasks.quest import QUEST_TASK
from maze_plate_ros.tasks.quest_board import QuestRules

USUAL_SIZE_M = (0.2, 0.2)


def named_board(values: Mapping[str, Any]) -> Board:
    marks = parse_marks(values["start"], values["goal"], values["wall"])
    task, seed = values["task"], int(values["seed"])
    if task in HOLDING_TASKS and values["board"] in (PLATE, ALL_ARGUMENTS["board"].default):
        return with_marks(BarePlate.drawn(task, seed), marks)
    name = QUEST_TASK if task == QUEST_TASK and values["board"] == ALL_ARGUMENTS["board"].default else values["board"]
    return board_for_task(read_or_generate(name, seed, marks), task)


def quest_rules(values: Mapping[str, Any]) -> QuestRules:
    return validate({name: values[name] for name in QUEST_ARGUMENTS if values[name]}, QuestRules, "the quest")


def simulated_board(values: Mapping[str, Any]) -> Board:
    """What lies on the simulated plate."""
    if values["board"] != CAMERA_BOARD:
        return named_board({**values, "board": values["scene"] or values["board"]})
    cell = "" if "." in values["goal"] else values["goal"]
    return named_board({**values, "board": values["scene"] or "maze", "goal": cell})


def mounted_board(values: Mapping[str, Any], rig: RigFile) -> Board:
    """As far as it is known before the camera has looked: with board:=camera, only its size."""
    if values["board"] != CAMERA_BOARD:
        return named_board(values)
    size = parse_size("size", values["size"]) if values["size"] else rig.urdf.fixed_area or USUAL_SIZE_M
    return Board(CAMERA_BOARD, size, GRID_WALL_M, np.zeros((0, 4)), None, ())
