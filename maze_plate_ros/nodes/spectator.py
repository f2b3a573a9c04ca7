"""Watches a simulated run from outside the graph: starts it, judges it by the truth, and films it."""

import time

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry, Path
from rclpy.node import Node
from rclpy.task import Future
from sensor_msgs.msg import Image, JointState
from std_srvs.srv import Trigger

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import nearest_point
from maze_plate_ros.evaluation.video import Film
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import LATCHED, NEWEST
from maze_plate_ros.planning.route import Route
from maze_plate_ros.sim.world import Truth
from maze_plate_ros.tasks.maze import Outcome, Referee

CLOSING_FRAMES = 4


class Spectator(Node):
    def __init__(self, namespace: str, board: Board, route: Route, film: Film) -> None:
        super().__init__("spectator", namespace=namespace)
        self._route, self._film, self._referee = route, film, Referee(board, route.length_m)
        self._plan: Floats = np.zeros((0, 2))
        self._asked = 0.0
        self._began: float | None = None
        self._request: Future | None = None
        self.truth = Truth(0.0, *board.ends()[0], 0.0, 0.0, 0.0, 0.0, 0.0)
        self.outcome: Outcome | None = None
        self._frames_after = 0
        self._start = self.create_client(Trigger, "start")
        self.create_subscription(Path, "plan", self._on_plan, LATCHED)
        self.create_subscription(JointState, "joint_states", self._on_joints, NEWEST)
        self.create_subscription(Odometry, "sim/ball_truth", self._on_truth, 10)
        self._images = self.create_subscription(Image, "camera/image_raw", self._on_image, NEWEST)
        self.watched_at = 0.0
        """When the dashboard last had a page open, on the monotonic clock."""
        self.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 10)

    def stop_filming(self) -> None:
        self.destroy_subscription(self._images)

    @property
    def has_seen_enough(self) -> bool:
        return self._frames_after >= CLOSING_FRAMES

    @property
    def progress(self) -> float:
        """The share of the route that lies behind the ball."""
        if self.outcome == Outcome.SOLVED:
            return 1.0
        points = self._route.points
        return nearest_point(points, 0, len(points), self.truth.x, self.truth.y)[0] / max(len(points) - 1, 1)

    def _on_diagnostics(self, message: DiagnosticArray) -> None:
        if any(pair.key == "viewers" and pair.value != "0" for status in message.status for pair in status.values):
            self.watched_at = time.monotonic()

    def _on_plan(self, message: Path) -> None:
        self._plan = messages.points_of(message)

    def _on_joints(self, message: JointState) -> None:
        roll, pitch = message.position
        self.truth = self.truth._replace(roll=roll, pitch=pitch)

    def _on_truth(self, message: Odometry) -> None:
        if self._began is not None and not self.outcome:
            elapsed_s, at = max(messages.seconds(message.header.stamp) - self._began, 0.0), message.pose.pose.position
            self.truth = self.truth._replace(time=elapsed_s, x=at.x, y=at.y, z=at.z)
            self.outcome = self._referee.judge(elapsed_s, at.x, at.y, at.z)

    def _on_image(self, message: Image) -> None:
        if self._began is not None or self._film.last_frame is None:
            self._frames_after += bool(self.outcome)
            self._film.add(messages.pixels_of(message), self.truth, self._plan)
        elif self._request and self._request.done():
            self._began = self._asked if self._request.result().success else None
            self._request = None
        elif not self._request and self._start.service_is_ready():
            self._request, self._asked = (
                self._start.call_async(Trigger.Request()),
                messages.seconds(message.header.stamp),
            )
