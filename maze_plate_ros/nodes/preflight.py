"""Checks a launch's arguments and compiles its kernels before any node starts. Prints JSON, or the fault."""

import json
import signal
import sys
import threading
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from maze_plate_ros.errors import InputError, missing_package
from maze_plate_ros.nodes.arguments import CAMERA_BOARD, CONTROL_PART, RIG_PART

if TYPE_CHECKING:
    from maze_plate_ros.evaluation.setup import Setup


def check(values: dict[str, Any]) -> dict[str, str]:
    import rclpy  # noqa: F401

    from maze_plate_ros.board.reading import parse_point
    from maze_plate_ros.evaluation.setup import Setup
    from maze_plate_ros.nodes.boards import quest_rules
    from maze_plate_ros.rig.rig_file import hardware_rig, read_rig_file
    from maze_plate_ros.tasks.holding import HOLDING_TASKS
    from maze_plate_ros.tasks.quest import QUEST_TASK
    from maze_plate_ros.tasks.quest_board import QuestRules

    if quest_rules(values) != QuestRules() and values["task"] != QUEST_TASK:
        raise InputError("pursuers, pursuers_at and pursuer_speed go with task:=quest.")
    controls = values["part"] != RIG_PART
    if values["demonstrations"] and controls:
        from maze_plate_ros.control.demonstrations import count_episodes

        count_episodes(Path(values["demonstrations"]).expanduser(), values["task"])
    if not values["board"] and values["task"] in HOLDING_TASKS:
        raise InputError("give board:=plate for a bare 200 mm plate, or a board file with no walls for another size.")
    if not values["board"]:
        raise InputError("name the board that is on the plate, as in board:=maze.yaml, or use board:=camera.")
    if values["task"] in HOLDING_TASKS and values["board"] == CAMERA_BOARD:
        raise InputError(
            f"task:={values['task']} runs on a bare plate, so there is no board to read. Use board:=plate."
        )
    if values["ball_at"]:
        parse_point("ball_at", values["ball_at"])
    if values["record"] and controls:
        from maze_plate_ros.recording.writer import check_unused

        check_unused(Path(values["record"]).expanduser())
    rig_name = hardware_rig(values["rig"]) if values["hardware"] else values["rig"]
    policy = Path(values["policy"]).expanduser() if values["policy"] else None
    scan = values["board"] == CAMERA_BOARD
    setup = Setup(read_rig_file(rig_name), values["strategy"], policy, values["planner"], scan=scan)
    return {"rig": rig_name} | (_check_hardware if values["hardware"] else _check_sim)(values, setup)


def _check_sim(values: dict[str, Any], setup: "Setup") -> dict[str, str]:
    """With board:=camera, perception is told what a user would know: the size and the goal."""
    from maze_plate_ros.board.reading import format_point
    from maze_plate_ros.evaluation.episode import rehearse
    from maze_plate_ros.evaluation.setup import check_setup
    from maze_plate_ros.nodes.boards import named_board, simulated_board
    from maze_plate_ros.rig.rig import Rig

    scene = simulated_board(values)
    check_setup(scene, setup)
    goal = values["goal"]
    if setup.scan:
        goal = goal if "." in goal else format_point(scene.goals[0])
    elif values["scene"]:
        board = named_board(values)
        check_setup(board, setup)
        if board.size != scene.size:
            raise InputError(f"{board.name} and the scene, {scene.name}, differ in size.")
    notice = threading.Timer(2, lambda: print("Compiling; this happens only once.", file=sys.stderr))
    notice.daemon = True
    notice.start()
    rehearse(scene, setup)
    notice.cancel()
    return {
        "robot_description": Rig(setup.rig, scene.size).mechanism.xml,
        "size": format_point(scene.size),
        "perceived_goal": goal,
    }


def _check_hardware(values: dict[str, Any], setup: "Setup") -> dict[str, str]:
    from maze_plate_ros.board.generators import generate
    from maze_plate_ros.board.reading import parse_point
    from maze_plate_ros.evaluation.setup import check_setup
    from maze_plate_ros.hardware.capture import camera_path
    from maze_plate_ros.nodes.boards import mounted_board
    from maze_plate_ros.plugins import load_plugin
    from maze_plate_ros.rig.camera_info import best_lens
    from maze_plate_ros.rig.rig import Rig
    from maze_plate_ros.tasks.choice import board_for_task

    if values["size"] and not setup.scan:
        raise InputError("size goes with board:=camera; a board file has its own.")
    if setup.scan and values["goal"]:
        parse_point("goal", values["goal"])
    board = mounted_board(values, setup.rig)
    rig = Rig(setup.rig, board.size)
    if setup.scan:  # Only the camera can tell whether the board has cells, so the nodes must judge that then.
        rig.check_drivable(board.name)
        board = board_for_task(replace(generate("maze", 0, (2, 2)), name=board.name), values["task"])
        load_plugin("planner", setup.planner)
        setup = replace(setup, planner="astar")
    if values["part"] != RIG_PART:
        check_setup(board, setup, needs_route=bool(board.start and board.goals))
    if values["part"] != CONTROL_PART and not values["image_topic"]:
        camera_path(values["camera"])
        best_lens(rig, values["camera_info"])
    return {"robot_description": rig.mechanism.xml}


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        print(json.dumps(check(json.loads(sys.argv[1]))))
    except (InputError, ModuleNotFoundError) as error:
        print(missing_package(error) if isinstance(error, ModuleNotFoundError) else error)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
