"""The serial driver: tilt commands in, servo pulses out."""

import time

from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

from maze_plate_ros.hardware.driver import Driver
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import ERROR, NEWEST, OK, STREAM, WARN, PlateNode

UPDATE_S = 0.02


class DriverNode(PlateNode):
    def __init__(self) -> None:
        super().__init__("driver")
        self._driver = Driver(self.mounted_rig(), self.argument("port"), time.monotonic())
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

    def _on_arm(self, _: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        refusal = self._driver.arm(time.monotonic())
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
