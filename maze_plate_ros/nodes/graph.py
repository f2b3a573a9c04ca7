"""The one description of the node graph, for the launch files, `maze-plate sim` and `hardware`, and the tests.

`ros2 launch` runs under the system's Python, so this module uses the standard library alone.
"""

import json
import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from maze_plate_ros.errors import InputError, unknown_name
from maze_plate_ros.paths import CONFIG

PACKAGE = "maze_plate_ros"
CAMERA_BOARD = "camera"
BOARD_ARGUMENTS = ("task", "board", "start", "goal", "wall", "seed")
_SIZED = (*BOARD_ARGUMENTS, "size")
_PERCEIVED = (*_SIZED, "check_board", "ball_at", "hardware")
QUEST_ARGUMENTS = ("pursuers", "pursuers_at", "pursuer_speed")
_STEERED = ("task", "strategy", "policy", "hardware")
_RUN = ("autostart", "exit_on_finish", "record", "demonstrations")
ONLOOKERS = ("dashboard", "recorder")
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
    "rig": Argument("reference", "reference, budget or a rig file"),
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
    "image_topic": Argument("", "Take images from this topic of another camera driver, and start no camera node"),
}
ALL_ARGUMENTS = HARDWARE_ARGUMENTS | SIM_ARGUMENTS

Value = str | int | bool


@dataclass(frozen=True)
class NodeSpec:
    package: str
    executable: str
    parameters: Mapping[str, Value] = field(default_factory=dict)
    arguments: tuple[str, ...] = ()
    remappings: tuple[tuple[str, str], ...] = ()

    def ends_the_launch(self, status: int) -> bool:
        """A run goes on without its onlookers, unless one of ours has refused its arguments."""
        return self.package == PACKAGE and (self.executable not in ONLOOKERS or status == 2)


@dataclass(frozen=True)
class Graph:
    nodes: list[NodeSpec]
    namespace: str
    environment: dict[str, str]


def parse_arguments(words: Sequence[str], table: Mapping[str, Argument] = SIM_ARGUMENTS) -> dict[str, str]:
    """Every argument's value, from words of the form name:=value."""
    values = {name: argument.default for name, argument in table.items()}
    for word in words:
        name, separator, value = word.partition(":=")
        if not separator:
            raise InputError(f"'{word}' is not of the form name:=value, as in board:=maze.txt.")
        if name not in table:
            raise unknown_name("argument", name, table)
        values[name] = value
    return values


def node_environment(network: str) -> dict[str, str]:
    """The variables that a node's process needs before it starts."""
    environment = {
        "MALLOC_MMAP_THRESHOLD_": str(2**23),  # Otherwise each image is mapped and faulted in afresh.
        "MALLOC_TRIM_THRESHOLD_": str(2**24),
        "OPENBLAS_NUM_THREADS": "1",
        "MAZE_PLATE_NETWORK": network,
    }
    fast_dds = "fastrtps" in os.environ.get("RMW_IMPLEMENTATION", "fastrtps")
    if network == "local" and fast_dds:
        profile = CONFIG / "dds_local.xml"
        if not profile.is_file():  # Fast DDS would carry on, and multicast.
            raise InputError(f"{profile} is missing. Reinstall {PACKAGE}.")
        environment["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(profile)
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"
    elif network == "local":
        environment["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
    return environment


def installed_executable(package: str, executable: str) -> Path | None:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next(filter(Path.is_file, (Path(prefix, "lib", package, executable) for prefix in prefixes)), None)


def sim_graph(arguments: Mapping[str, str], python: str) -> Graph:
    """Check the arguments, with `python` for those that need the pip packages, and describe the graph."""
    values = _preflight(_typed(arguments, SIM_ARGUMENTS) | {"hardware": False}, python)
    sim = _ours(values, "sim", *BOARD_ARGUMENTS, "scene")
    return _graph(values, [sim, _ours({**values, "goal": values["perceived_goal"]}, "perception", *_PERCEIVED)])


def hardware_graph(arguments: Mapping[str, str], python: str) -> Graph:
    """The same graph, with a camera and the serial driver in place of the simulator."""
    values = _preflight(_typed(arguments, HARDWARE_ARGUMENTS) | {"hardware": True}, python)
    nodes, perception = [_ours(values, "driver", "port", *_SIZED)], _ours(values, "perception", *_PERCEIVED)
    if topic := arguments["image_topic"]:
        info = str(PurePosixPath(topic).with_name("camera_info"))
        nodes.append(replace(perception, remappings=(("camera/image_raw", topic), ("camera/camera_info", info))))
    else:
        nodes += [_ours(values, "camera", "camera", "camera_info", "mains_hz", *_SIZED), perception]
    return _graph(values, nodes)


def _ours(values: Mapping[str, Value], executable: str, *names: str) -> NodeSpec:
    return NodeSpec(PACKAGE, executable, {name: values[name] for name in ("rig", *names)})


def _graph(values: Mapping[str, Value], sources: list[NodeSpec]) -> Graph:
    nodes = [
        *sources,
        _ours(values, "planner", "task", "planner"),
        _ours(values, "controller", *_STEERED, *QUEST_ARGUMENTS, *_RUN),
    ]
    if values["dashboard"] != "false":
        nodes.append(_ours(values, "dashboard", "dashboard", "dashboard_port", "planner", *_STEERED))
    if values["record"]:
        nodes.append(_ours(values, "recorder", "record"))
    own_tf = (("/tf", "tf"), ("/tf_static", "tf_static"))
    state = {"robot_description": values["robot_description"]}
    optional = [NodeSpec("robot_state_publisher", "robot_state_publisher", state, remappings=own_tf)]
    if values["rviz"] and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        optional.append(NodeSpec("rviz2", "rviz2", arguments=("-d", str(CONFIG / "sim.rviz")), remappings=own_tf))
    nodes += [spec for spec in optional if installed_executable(spec.package, spec.executable)]
    return Graph(nodes, "/" + str(values["namespace"]).strip("/"), node_environment(str(values["network"])))


def _typed(arguments: Mapping[str, str], table: Mapping[str, Argument]) -> dict[str, Value]:
    values: dict[str, Value] = dict(arguments)
    for name, (_, help_text, choices) in table.items():
        text = arguments[name].lower()
        if len(choices) == 1 and text not in choices:
            raise InputError(f"{name} can only be '{choices[0]}', not '{arguments[name]}'. {help_text}.")
        if choices and text not in choices:
            raise unknown_name(f"{name} value", arguments[name], choices)
        if choices:
            values[name] = text == "true" if choices == BOOLEAN else text
    if not re.fullmatch(r"[0-9]{1,18}", arguments["seed"]):
        raise InputError(f"seed must be a whole number, 0 or more, not '{arguments['seed']}'.")
    if not re.fullmatch(r"[0-9]{0,5}", port := arguments["dashboard_port"]) or not 0 < int(port or 1) < 2**16:
        raise InputError(f"dashboard_port must be a number from 1 to 65535, not '{port}'.")
    if not re.fullmatch(r"/?([A-Za-z_]\w{0,50}(/|$)){0,4}", arguments["namespace"], re.ASCII):
        raise InputError(f"'{arguments['namespace']}' is no ROS namespace: use letters, digits and _, as in rig_1.")
    if not re.fullmatch(r"(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", arguments.get("image_topic", ""), re.ASCII):
        raise InputError(f"'{arguments['image_topic']}' is no ROS topic name.")
    return values | {"seed": int(arguments["seed"])}


def _preflight(values: Mapping[str, Value], python: str) -> dict[str, Value]:
    """Adds the URDF, and settles the rig and the size. A process of its own keeps the launcher small."""
    command = [python, "-P", "-m", f"{PACKAGE}.nodes.preflight", json.dumps(values)]
    result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if result.returncode:
        raise InputError(result.stdout.strip() or f"checking the arguments with {python} failed.")
    return {**values, **json.loads(result.stdout)}
