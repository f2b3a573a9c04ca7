"""A node that watches and drives a running graph."""

import itertools
import math
import os
import time
from collections import defaultdict

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger
from visualization_msgs.msg import MarkerArray

from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import LATCHED

STREAMS = {
    "camera/image_raw": Image,
    "camera/camera_info": CameraInfo,
    "ball/state": Odometry,
    "plate/command": JointState,
    "plate/pose": PoseStamped,
    "joint_states": JointState,
    "sim/ball_truth": Odometry,
    "diagnostics": DiagnosticArray,
    "run/markers": MarkerArray,
}
LATCHES = {"board/description": String, "map": OccupancyGrid, "board/markers": MarkerArray, "plan": Path}
_numbers = itertools.count()


def new_namespace():
    return f"test_{os.getpid()}_{next(_numbers)}"


def pose(x, y, frame="board"):
    message = PoseStamped()
    message.header.frame_id, message.pose.position.x, message.pose.position.y = frame, x, y
    return message


class Client(Node):
    def __init__(self, executor, namespace, images=True):
        super().__init__("client", namespace=namespace)
        self.seen, self._callers = defaultdict(list), {}
        for topics, qos in ((STREAMS, 10), (LATCHES, LATCHED)):
            for name, kind in topics.items():
                if images or name not in ("camera/image_raw", "run/markers"):
                    self.create_subscription(kind, name, lambda message, name=name: self._keep(name, message), qos)
        self.goals = self.create_publisher(PoseStamped, "goal_pose", 10)
        executor.add_node(self)

    def _keep(self, name, message):
        self.seen[name].append(message)
        del self.seen["camera/image_raw"][:-1]

    def until(self, condition, seconds=45):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"gave up waiting; the controller says {self.status('controller')!r}"
            self.executor.spin_once(0.02)

    def wait(self, seconds):
        end = time.time() + seconds
        self.until(lambda: time.time() > end)

    def call(self, name, request=None, kind=Trigger):
        client = self._callers[name] = self._callers.get(name) or self.create_client(kind, name)
        self.until(client.service_is_ready)
        future = client.call_async(request or Trigger.Request())
        self.until(future.done)
        return future.result()

    def status(self, node):
        statuses = (array.status[0] for array in reversed(self.seen["diagnostics"]))
        return next((status.message for status in statuses if status.name.endswith(node)), "")

    def near(self, point, within=0.012):
        truths = self.seen["sim/ball_truth"]
        return truths and math.dist(messages.ball_of(truths[-1]).position, point) < within

    def tilting(self):
        return any(self.seen["plate/command"][-1].position)

    def catch_up(self):
        """Commands queue up while a test waits for something else, and say nothing of the present."""
        now, commands = time.time(), self.seen["plate/command"]
        self.until(lambda: commands and messages.seconds(commands[-1].header.stamp) > now)

    def is_level(self):
        """After ten more commands, so that those in flight have passed."""
        self.catch_up()
        count = len(self.seen["plate/command"])
        self.until(lambda: len(self.seen["plate/command"]) > count + 10)
        return not self.tilting()
