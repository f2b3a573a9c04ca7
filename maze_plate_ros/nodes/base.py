"""What all our nodes share: described parameters, diagnostics, and the board and rig."""

import difflib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.errors import InputError, unknown_name
from maze_plate_ros.nodes.arguments import ALL_ARGUMENTS, BOARD_ARGUMENTS, WHOLE, Value, value_of
from maze_plate_ros.nodes.boards import mounted_board
from maze_plate_ros.nodes.network import NETWORK_VARIABLE, sweep_shared_memory
from maze_plate_ros.recording.contents import seconds
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.tasks.choice import board_for_task

LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
STREAM = QoSProfile(depth=2)
"""Publishers are reliable, so that subscribers with either setting can connect."""
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
"""A subscriber in the loop takes the newest message and never works through a backlog."""

MAX_AGE_S = 1.0
MISSPELT = 0.9
"""A parameter's name that is this like one of ours was meant to be it."""

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR


@contextmanager
def ros_context(arguments: list[str] | None = None) -> Iterator[SingleThreadedExecutor]:
    """rclpy, leaving signals to the caller. Nodes added to the executor are destroyed at the end."""
    sweep_shared_memory()
    try:
        rclpy.init(args=arguments or [], signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:  # It names the argument or the parameter file, and then its own source.
        raise InputError(f"{str(error).partition(', at /')[0]}.") from None
    executor = SingleThreadedExecutor()
    try:
        yield executor
    finally:
        for node in executor.get_nodes():
            node.destroy_node()
        executor.shutdown()
        rclpy.shutdown()
        sweep_shared_memory()


class PlateNode(Node):
    exit_status: int | None = None
    """Setting this ends the process."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._check_parameters()
        self._diagnostics = self.create_publisher(DiagnosticArray, "diagnostics", 10)
        self._status = DiagnosticStatus(name=f"maze_plate/{name}", level=WARN, message="starting")
        self._status.hardware_id = self.get_namespace()
        self.create_timer(1.0, self._publish_status)
        self.rig_file = read_rig_file(self.argument("rig"))

    def argument(self, name: str, default: Value | None = None, read_only: bool = True) -> Any:
        """Declare the parameter that a launch argument sets, and return its value."""
        usual, help_text, _ = ALL_ARGUMENTS[name]
        about = ParameterDescriptor(description=help_text, read_only=read_only, dynamic_typing=True)
        parameter = self.declare_parameter(name, value_of(name, usual) if default is None else default, about)
        return value_of(name, parameter.value)

    def on_hardware(self) -> bool:
        return bool(self.argument("hardware"))

    def spans_hosts(self) -> bool:
        """Whether the camera is on one host and perception on another, so that images travel compressed."""
        return bool(self.argument("part") != WHOLE)

    def _check_parameters(self) -> None:
        """ROS passes over those that a node does not declare, and a file may hold other nodes' too."""
        given = {name: parameter.value for name, parameter in self._parameter_overrides.items()}
        for name in given.keys() - ALL_ARGUMENTS.keys():
            if difflib.get_close_matches(name.lower(), ALL_ARGUMENTS, cutoff=MISSPELT):
                raise unknown_name("parameter", name, ALL_ARGUMENTS)
        wants_lan = value_of("network", given.get("network", "local")) == "lan" or given.get("part", WHOLE) != WHOLE
        if wants_lan and os.environ.get(NETWORK_VARIABLE) != "lan":
            raise InputError(f"a node started alone stays on this host. To reach others, set {NETWORK_VARIABLE}=lan.")

    def arguments(self, *names: str) -> dict[str, Any]:
        """Those that choose the board, and `names`."""
        return {name: self.argument(name) for name in (*BOARD_ARGUMENTS, *names)}

    def mounted_rig(self) -> Rig:
        """The rig, sized for the board that this node's parameters name."""
        return Rig(self.rig_file, mounted_board(self.arguments("size"), self.rig_file).size)

    def now(self) -> float:
        return float(self.get_clock().now().nanoseconds / 1e9)

    def is_played_back(self, stamp: Time) -> bool:
        """Whether a message comes from a bag: it is old, or it has no stamp while a bag is playing."""
        if sent := seconds(stamp):
            return self.now() - sent > MAX_AGE_S
        return any(name.startswith("rosbag2_player") for name in self.get_node_names())

    def report(self, level: bytes, message: str) -> None:
        """Set this node's diagnostic status. A change is logged and published at once."""
        if (level, message) != (self._status.level, self._status.message):
            self._status.level, self._status.message = level, message
            if level == OK:
                self.get_logger().info(message)
            else:
                self.get_logger().warning(message)
            self._publish_status()

    def figures(self) -> dict[str, str]:
        """The values that go out with the status."""
        return {}

    def before_exit(self) -> None:
        """Called once, while the node can still publish."""

    def _publish_status(self) -> None:
        self._status.values = [KeyValue(key=key, value=value) for key, value in self.figures().items()]
        message = DiagnosticArray(status=[self._status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)


class Onlooker(PlateNode):
    """A node that the run does not need, and which gives way to those that it does."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        os.nice(5)


class BoardFollower(PlateNode):
    """A node that works on whichever board is published."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._task = self.argument("task")
        self.create_subscription(String, "board/description", self._on_description, LATCHED)

    def use_board(self, board: Board, rig: Rig) -> None:
        raise NotImplementedError

    def _on_description(self, message: String) -> None:
        try:
            board = board_for_task(parse_board_file(message.data, "board/description"), self._task)
        except InputError as error:
            self.report(ERROR, str(error))
        else:
            self.use_board(board, Rig(self.rig_file, board.size))
