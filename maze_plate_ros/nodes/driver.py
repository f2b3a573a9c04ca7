"""The serial driver: tilt commands in, servo pulses out."""

import math
import time
from functools import partial
from typing import Any

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import parse_yaml
from maze_plate_ros.hardware.driver import Driver
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, LATCHED, NEWEST, OK, STREAM, WARN, PlateNode
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import RigFile

UPDATE_S = 0.02
RIG_TOPIC, BOARD_TOPIC = "rig/description", "board/description"
MAY_DIFFER: dict[str, Any] = {"name": True, "print": True, "ball": {"look"}, "camera": {"delay_s"}}
"""Between the two hosts' rig files. A link adds delay, and the ball may be learned on either."""


class DriverNode(PlateNode):
    def __init__(self) -> None:
        super().__init__("driver")
        self._rig = self.mounted_rig()
        self._driver = Driver(self._rig, self.argument("port"), time.monotonic())
        self._described: dict[str, str] = {}
        for topic in (RIG_TOPIC, BOARD_TOPIC):
            self.create_subscription(String, topic, partial(self._on_description, topic), LATCHED)
        self._was_armed = False
        self._joints = self.create_publisher(JointState, "joint_states", STREAM)
        self._faults = self.create_publisher(String, "driver/fault", 10)
        self.create_subscription(JointState, "plate/command", self._on_command, NEWEST)
        self.create_service(Trigger, "driver/arm", self._on_arm)
        self.create_service(Trigger, "driver/disarm", self._on_disarm)
        self.create_timer(UPDATE_S, self._update)

    def figures(self) -> dict[str, str]:
        status = self._driver.status
        return {name: str(value) for name, value in status._asdict().items()} if status else {}

    def before_exit(self) -> None:
        self._driver.close()

    def _on_command(self, message: JointState) -> None:
        if (tilt := messages.tilt_of(message)) and not self.is_played_back(message.header.stamp):
            self._driver.command(tilt, time.monotonic())

    def _on_description(self, topic: str, message: String) -> None:
        self._described[topic] = message.data

    def _mismatch(self) -> str | None:
        """On another host, the rest of the graph has its own copy of the rig file, and its own arguments."""
        if self._driver.armed or len(self._described) < 2:
            return None
        try:
            size = parse_board_file(self._described[BOARD_TOPIC], BOARD_TOPIC).size
            theirs = Rig(parse_yaml(self._described[RIG_TOPIC], RigFile, RIG_TOPIC), size)
        except InputError as error:
            return str(error)
        mine, others = (rig.file.model_dump(exclude=MAY_DIFFER) for rig in (self._rig, theirs))
        if section := next((name for name in mine if mine[name] != others[name]), None):
            return f"the driver's rig file differs from perception's in '{section}'. Give both the same file"
        if math.dist(theirs.plate_area, self._rig.plate_area) > 0.001:
            return "the driver was started for a board of another size than perception's. Give both the same board"
        return None

    def _on_arm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self._mismatch() or self._driver.arm(time.monotonic())
        self._was_armed = not refusal
        response.success, response.message = not refusal, refusal or "armed"
        return response

    def _on_disarm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._driver.disarm(time.monotonic())
        response.success, response.message = True, "disarmed"
        return response

    def _update(self) -> None:
        driver = self._driver
        driver.update(time.monotonic())
        if driver.fault and self._was_armed:
            self._faults.publish(String(data=driver.fault))
        self._was_armed = driver.armed
        self._joints.publish(messages.tilt_message(self.get_clock().now().to_msg(), driver.tilt))
        if driver.fault and driver.connected:
            self.report(ERROR, f"connected, and waiting for start. Stopped because {driver.fault}")
        elif driver.fault:
            self.report(ERROR, f"reconnecting, because {driver.fault}")
        elif driver.status and driver.status.button_down:
            self.report(WARN, "the stop button is held down")
        else:
            self.report(OK, "armed" if driver.armed else "level and disarmed")
