"""The ball, its trail, the route and the quest, as markers for rviz2."""

import functools
import math
from collections import deque

import numpy as np
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.picture import ROUTE, START
from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.nodes import display
from maze_plate_ros.nodes.base import LATCHED, NEWEST, PlateNode
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.game import Scene

DISPLAY_HZ = 20
TRAIL_STEP_M, TRAIL_POINTS = 0.004, 200
JUMP_M = 0.05
"""A ball that moves further between two frames was put there."""


class RunDisplay:
    def __init__(self, node: PlateNode) -> None:
        self._markers = node.create_publisher(MarkerArray, "run/markers", 2)
        self._trail: deque[Point] = deque(maxlen=TRAIL_POINTS)
        self._ball: tuple[Point, Rig] | None = None
        self._trail_marker: Marker | None = None
        self._began, self._quest = 0.0, ""
        node.create_subscription(String, "quest/state", self._on_quest, NEWEST)
        self.show_route(np.zeros((0, 2)))
        node.create_subscription(String, "run/status", self._on_status, LATCHED)
        node.create_timer(1 / DISPLAY_HZ, self._publish)

    def show_route(self, points: Floats) -> None:
        self._route_marker = functools.cache(functools.partial(display.path_marker, "route", points, ROUTE))

    def show_ball(self, position: Point, rig: Rig) -> None:
        self._ball, step = (position, rig), math.dist(position, self._trail[-1]) if self._trail else math.inf
        if step > JUMP_M:
            self._trail.clear()
        if step > TRAIL_STEP_M:
            self._trail.append(position)
            self._trail_marker = None

    def _on_status(self, message: String) -> None:
        if (began := RunStatus.parse(message.data).began) != self._began:
            self._began = began
            self._trail.clear()

    def _on_quest(self, message: String) -> None:
        self._quest = message.data

    def _publish(self) -> None:
        if self._ball and self._markers.get_subscription_count():
            self._trail_marker = self._trail_marker or display.path_marker("trail", np.array(self._trail), START)
            scene = Scene.model_validate_json(self._quest) if self._quest else None
            shown = display.quest_markers(scene) if scene else [self._route_marker()]
            markers = [display.ball_marker(*self._ball), *shown, self._trail_marker]
            self._markers.publish(MarkerArray(markers=markers))
