"""The one description of the node graph, for the launch files, `maze-plate sim` and `hardware`, and the tests.

`ros2 launch` runs under the system's Python, so this module uses the standard library alone.
"""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.arguments import (
    BOARD_ARGUMENTS,
    CONTROL_PART,
    QUEST_ARGUMENTS,
    RIG_PART,
    WHOLE,
    Value,
    typed,
)
from maze_plate_ros.nodes.network import node_environment
from maze_plate_ros.paths import CONFIG

PACKAGE = "maze_plate_ros"
RAW_IMAGE = "camera/image_raw"
_SIZED = (*BOARD_ARGUMENTS, "size")
_PERCEIVED = (*_SIZED, "check_board", "ball_at", "hardware", "part")
_STEERED = ("task", "strategy", "policy", "hardware")
_RUN = ("autostart", "exit_on_finish", "record", "demonstrations")
ONLOOKERS = ("dashboard", "recorder")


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


def installed_executable(package: str, executable: str) -> Path | None:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    return next(filter(Path.is_file, (Path(prefix, "lib", package, executable) for prefix in prefixes)), None)


def sim_graph(arguments: Mapping[str, str], python: str) -> Graph:
    """Check the arguments, with `python` for those that need the pip packages, and describe the graph."""
    values = _preflight(typed(arguments) | {"hardware": False, "part": WHOLE}, python)
    sim = _ours(values, "sim", *BOARD_ARGUMENTS, "scene")
    return _graph(values, [sim, *_control({**values, "goal": values["perceived_goal"]})])


def hardware_graph(arguments: Mapping[str, str], python: str) -> Graph:
    """The same graph, with a camera and the serial driver in place of the simulator."""
    values = _preflight(typed(arguments) | {"hardware": True}, python)
    rig, remappings = [_ours(values, "driver", "port", *_SIZED)], dict[str, str]()
    if topic := arguments["image_topic"]:
        info = str(PurePosixPath(topic).with_name("camera_info"))
        remappings = {RAW_IMAGE: topic, f"{RAW_IMAGE}/compressed": f"{topic}/compressed", "camera/camera_info": info}
    else:
        rig.append(_ours(values, "camera", "camera", "camera_info", "mains_hz", "part", *_SIZED))
    control = _control(values, *remappings.items())
    return _graph(values, {RIG_PART: rig, CONTROL_PART: control, WHOLE: rig + control}[str(values["part"])])


def _ours(values: Mapping[str, Value], executable: str, *names: str) -> NodeSpec:
    return NodeSpec(PACKAGE, executable, {name: values[name] for name in ("rig", *names)})


def _graph(values: Mapping[str, Value], nodes: list[NodeSpec]) -> Graph:
    environment = node_environment(str(values["network"]), between_hosts=values["part"] != WHOLE)
    return Graph(nodes, "/" + str(values["namespace"]).strip("/"), environment)


def _control(values: Mapping[str, Value], *camera: tuple[str, str]) -> list[NodeSpec]:
    """All that lies between the image and the command, and those who watch. `camera` remaps the camera's topics."""
    nodes = [
        replace(_ours(values, "perception", *_PERCEIVED), remappings=camera),
        _ours(values, "planner", "task", "planner"),
        _ours(values, "controller", *_STEERED, *QUEST_ARGUMENTS, *_RUN),
    ]
    if values["dashboard"] != "false":
        nodes.append(_ours(values, "dashboard", "dashboard", "dashboard_port", "planner", *_STEERED))
    if values["record"]:
        nodes.append(replace(_ours(values, "recorder", "record", "part"), remappings=camera))
    own_tf = (("/tf", "tf"), ("/tf_static", "tf_static"))
    state = {"robot_description": values["robot_description"]}
    optional = [NodeSpec("robot_state_publisher", "robot_state_publisher", state, remappings=own_tf)]
    if values["rviz"] and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        optional.append(NodeSpec("rviz2", "rviz2", arguments=("-d", str(CONFIG / "sim.rviz")), remappings=own_tf))
    return nodes + [spec for spec in optional if installed_executable(spec.package, spec.executable)]


def _preflight(values: Mapping[str, Value], python: str) -> dict[str, Value]:
    """Adds the URDF, and settles the rig and the size. A process of its own keeps the launcher small."""
    command = [python, "-P", "-m", f"{PACKAGE}.nodes.preflight", json.dumps(values)]
    result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    if result.returncode:
        raise InputError(result.stdout.strip() or f"checking the arguments with {python} failed.")
    return {**values, **json.loads(result.stdout)}
