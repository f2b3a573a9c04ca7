"""Camera frames with the route, the ball's trail and the clock drawn on them."""

from pathlib import Path

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.perception.images import VideoWriter
from maze_plate_ros.perception.overlay import Overlay
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.sim.world import Truth
from maze_plate_ros.tasks.game import Scene


class Film:
    def __init__(self, path: Path, rig: Rig) -> None:
        self._rig = rig
        self._trail: list[Point] = []
        self.last_frame: Image | None = None
        self._writer = VideoWriter(path, rig.file.camera.frame_hz)

    def add(self, image: Image, truth: Truth, shown: Floats | Scene) -> None:
        rig, frame = self._rig, image.copy()
        pose = rig.mechanism.base_in_camera @ rig.mechanism.board_in_base((truth.roll, truth.pitch))
        self._trail.append((truth.x, truth.y))
        overlay = Overlay(frame, rig.lens, pose, rig.ball_radius_m)
        shown.draw(overlay) if isinstance(shown, Scene) else overlay.route(shown)
        overlay.trail(np.array(self._trail))
        cv2.putText(
            frame, f"{truth.time:.2f} s", (8, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1, cv2.LINE_AA
        )
        self._writer.write(frame)
        self.last_frame = frame

    def close(self) -> None:
        self._writer.close()
