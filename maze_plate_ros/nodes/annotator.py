"""The camera's picture with the value map, the route and the estimate on it, for rviz2, the dashboard and bags."""

import math

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import OccupancyGrid, Path
from sensor_msgs.msg import CompressedImage
from std_msgs.msg import String

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import LATCHED, NEWEST, STREAM, PlateNode
from maze_plate_ros.nodes.value_map import valued_cells
from maze_plate_ros.perception.overlay import Overlay
from maze_plate_ros.perception.tracker import Sighting, Tracker
from maze_plate_ros.recording.contents import to_jpeg
from maze_plate_ros.tasks.game import Scene

PERIOD_S = 0.045
MAX_WIDTH_PX, QUALITY = 960, 75


class Annotator:
    def __init__(self, node: PlateNode) -> None:
        self._pictures = node.create_publisher(CompressedImage, "camera/annotated/compressed", STREAM)
        self._route: Floats = np.zeros((0, 2))
        self._drawn_at, self._quest = -math.inf, ""
        node.create_subscription(String, "quest/state", self._on_quest, NEWEST)
        node.create_subscription(Path, "plan", self._on_plan, LATCHED)
        self._values: tuple[Floats, Floats, float] | None = None
        node.create_subscription(OccupancyGrid, "value_map", self._on_values, LATCHED)

    def offer(self, stamp: Time, image: Image, tracker: Tracker, seen: Sighting | None, ball: BallState | None) -> None:
        """It draws about 20 frames a second, unmirrored, and only while someone subscribes."""
        if abs(messages.seconds(stamp) - self._drawn_at) < PERIOD_S or not self._pictures.get_subscription_count():
            return
        self._drawn_at, lens = messages.seconds(stamp), tracker.upright_lens
        if lens.width > MAX_WIDTH_PX:
            lens = lens.for_image(MAX_WIDTH_PX, round(lens.height * MAX_WIDTH_PX / lens.width))
        picture = tracker.upright(np.asarray(cv2.resize(image, (lens.width, lens.height)), np.uint8)).copy()
        if seen:
            overlay = Overlay(picture, lens, seen.board_in_camera, tracker.rig.ball_radius_m)
            if self._values:
                overlay.values(*self._values, seen.ball)
            Scene.model_validate_json(self._quest).draw(overlay) if self._quest else overlay.route(self._route, 2)
            if ball:
                overlay.estimate(ball.position, ball.velocity)
        self._pictures.publish(messages.jpeg_message(stamp, to_jpeg(picture, QUALITY)))

    def _on_quest(self, message: String) -> None:
        self._quest = message.data

    def _on_plan(self, message: Path) -> None:
        self._route = messages.points_of(message)

    def _on_values(self, message: OccupancyGrid) -> None:
        centres, shares = valued_cells(message)
        self._values = (centres, shares, message.info.resolution) if len(shares) else None
