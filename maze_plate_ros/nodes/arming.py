"""The controller's side of arming the driver. In simulation there is nothing to arm."""

import math

from rclpy.callback_groups import CallbackGroup
from rclpy.task import Future
from std_srvs.srv import Trigger

from maze_plate_ros.nodes.base import PlateNode

ANSWER_S = 1.0


class Arming:
    def __init__(self, node: PlateNode, hardware: bool, group: CallbackGroup) -> None:
        self._node, self._hardware = node, hardware
        self._arm = node.create_client(Trigger, "driver/arm", callback_group=group)
        self._disarm = node.create_client(Trigger, "driver/disarm")
        self._pending: Future | None = None
        self._disarmed_at = 0.0
        self.disarm_at = math.inf
        """`watch` disarms once this time has come."""
        self.refused = False
        """Whether the driver itself turned down the last request."""

    @property
    def under_way(self) -> bool:
        return self._pending is not None

    async def arm(self) -> str | None:
        """Arm the driver, or say why not."""
        asked, self.refused = self._node.now(), False
        if self._hardware:
            if not self._arm.service_is_ready():
                return "the driver is not running"
            if self._pending:
                return "a start is already under way"
            self._pending, self.disarm_at = self._arm.call_async(Trigger.Request()), asked + ANSWER_S
            reply = await self._pending
            self._pending, self.refused = None, not reply.success
            if self.refused:
                self._node.get_logger().warning(f"not starting: {reply.message}")
                return str(reply.message)
            if self._disarmed_at >= asked:
                self.disarm()
                return "stopped meanwhile"
        return None

    def disarm(self) -> None:
        self._disarmed_at = self._node.now()
        if self._disarm.service_is_ready():
            self._disarm.call_async(Trigger.Request())

    def watch(self, now: float) -> None:
        if now >= self.disarm_at:
            self.disarm_at = math.inf
            self.disarm()
            if self._pending and not self._pending.done():
                self._arm.remove_pending_request(self._pending)
                self._pending.set_result(Trigger.Response(success=False, message="the driver does not answer"))
