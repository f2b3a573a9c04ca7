"""The launch arguments. `ros2 launch` runs under the system's Python, so this uses the standard library alone."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from maze_plate_ros.errors import InputError, unknown_name

CAMERA_BOARD = "camera"
WHOLE, RIG_PART, CONTROL_PART = "all", "rig", "control"
BOARD_ARGUMENTS = ("task", "board", "start", "goal", "wall", "seed")
QUEST_ARGUMENTS = ("pursuers", "pursuers_at", "pursuer_speed")
BOOLEAN = ("true", "false")


class Argument(NamedTuple):
    default: str
    help: str
    choices: tuple[str, ...] = ()


SIM_ARGUMENTS = {
    "board": Argument("maze", "A board file, a kind of board to generate from the seed, or camera to read it"),
    "scene": Argument("", "The board on the simulated plate, where it is not `board`; with camera, a generated maze"),
    "check_board": Argument("true", "Compare a board file with what the camera sees, and follow changes", BOOLEAN),
    "ball_at": Argument("", "Learn the ball from this pixel of the first frame, as x,y"),
    "start": Argument("", "The start cell of a grid, as column,row"),
    "goal": Argument("", "The goal cell of a grid, as column,row; with board:=camera, also x,y in metres"),
    "wall": Argument("", "The value that means a wall in a 0/1 table"),
    "task": Argument("maze", "What the plate does", ("balance", "target", "maze", "quest")),
    "pursuers": Argument("2", "How many pursuers the quest has, up to 4"),
    "pursuers_at": Argument(
        "opposite", "They start in the corner opposite the ball, or by the key", ("opposite", "key")
    ),
    "pursuer_speed": Argument("", "In m/s; by default that of the quest suite"),
    "strategy": Argument("hierarchical", "hierarchical, end_to_end, classical, heuristic or a plug-in"),
    "policy": Argument("", "An ONNX policy, or gains for classical, in place of the shipped one"),
    "planner": Argument("astar", "The route planner: astar, policy_iteration, q_learning, sarsa, dqn or a plug-in"),
    "rig": Argument("reference", "reference, budget, printed, brio, calibrated or a rig file"),
    "seed": Argument("0", "Seeds the generated board, the level error, the light and the noise"),
    "rviz": Argument("true", "Open rviz2, where it is installed and there is a display", BOOLEAN),
    "dashboard": Argument("false", "Serve the dashboard: true on this host, lan to the network", (*BOOLEAN, "lan")),
    "dashboard_port": Argument("", "The dashboard's port; by default the first free one from 8090"),
    "record": Argument("", "Record a bag in this new folder"),
    "demonstrations": Argument("", "Add each solved run to this file, whoever steered it"),
    "namespace": Argument("", "The namespace of every node and topic"),
    "network": Argument("local", "local keeps the graph on this host; lan opens it to the network", ("local", "lan")),
    "autostart": Argument("true", "Start without waiting for the start service", BOOLEAN),
    "exit_on_finish": Argument("false", "Shut down when the run ends, with status 0 if it was solved", BOOLEAN),
}
HARDWARE_ARGUMENTS = {name: argument for name, argument in SIM_ARGUMENTS.items() if name != "scene"} | {
    "board": Argument("", "The file of the board that is on the plate, or camera to read it"),
    "size": Argument("", "With board:=camera, the playing area as width,height in metres; by default the plate's"),
    "rig": Argument("", "A rig file; by default the calibrated one, or else reference"),
    "autostart": SIM_ARGUMENTS["autostart"]._replace(default="false"),
    "port": Argument("", "The Arduino's serial port; found by itself if there is one"),
    "camera": Argument("0", "The camera's number or path"),
    "camera_info": Argument("", "A camera_info file, in place of the rig's lens"),
    "mains_hz": Argument("50", "The frequency of the mains, so that lamps do not flicker", ("50", "60")),
    "part": Argument(
        WHOLE, "On two hosts, rig runs the camera and the driver, and control the rest", (WHOLE, RIG_PART, CONTROL_PART)
    ),
    "image_topic": Argument("", "Take images from this topic of another camera driver, and start no camera node"),
}
ALL_ARGUMENTS = (
    HARDWARE_ARGUMENTS | SIM_ARGUMENTS | {"hardware": Argument("false", "The rig is a physical one", BOOLEAN)}
)
"""The nodes' parameters."""
_FORMS = {
    "seed": (r"\d{1,18}", "a whole number, 0 or more"),
    "dashboard_port": (r"([1-9]\d{0,4})?", "a number from 1 to 65535"),
    "namespace": (r"/?([A-Za-z_]\w{0,50}(/|$)){0,4}", "a ROS namespace of letters, digits and _, such as rig_1"),
    "image_topic": (r"(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", "a ROS topic name"),
}

Value = str | int | bool


def parse_arguments(words: Sequence[str], table: Mapping[str, Argument] = SIM_ARGUMENTS) -> dict[str, str]:
    """Every argument's value, from words of the form name:=value."""
    values = {name: argument.default for name, argument in table.items()}
    for word in words:
        name, separator, value = word.partition(":=")
        if not separator:
            raise InputError(f"'{word}' is not of the form name:=value, as in board:=maze.txt.")
        if name not in table and name in HARDWARE_ARGUMENTS | SIM_ARGUMENTS:
            raise InputError(f"{name} is an argument of {'sim' if name in SIM_ARGUMENTS else 'hardware'} only.")
        if name not in table:
            raise unknown_name("argument", name, table)
        values[name] = value
    return values


def value_of(name: str, given: object) -> Value:
    """An argument's checked value. In a parameter file, YAML may have made a number, a list or a truth of its text."""
    text = ",".join(map(str, given)) if isinstance(given, Iterable) and not isinstance(given, str) else str(given)
    if choices := ALL_ARGUMENTS[name].choices:
        if text.lower() not in choices:
            raise unknown_name(f"{name} value", text, choices)
        return text.lower() == "true" if choices == BOOLEAN else text.lower()
    pattern, rule = _FORMS.get(name, (".*", ""))
    if not re.fullmatch(pattern, text, re.ASCII | re.DOTALL) or (name == "dashboard_port" and int(text or 1) >= 2**16):
        raise InputError(f"{name} must be {rule}, not '{text}'.")
    return int(text) if name == "seed" else text


def typed(arguments: Mapping[str, str]) -> dict[str, Value]:
    values = {name: value_of(name, text) for name, text in arguments.items()}
    if values.get("part", WHOLE) != WHOLE and values["network"] != "lan":
        raise InputError(f"part:={values['part']} is for a graph on two hosts. Add network:=lan on both.")
    return values
