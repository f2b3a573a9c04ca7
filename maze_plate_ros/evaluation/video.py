"""Camera frames with the route, the ball's trail and the clock drawn on them."""

from pathlib import Path

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.board.picture import GOAL, ROUTE, START
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.images import VideoWriter
from maze_plate_ros.rig.lens import pixel_of_point
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.sim.world import Truth


class Film:
    def __init__(self, path: Path, rig: Rig) -> None:
        self._rig = rig
        self._trail: list[Point] = []
        self.last_frame: Image | None = None
        self._writer = VideoWriter(path, rig.file.camera.frame_hz)

    def add(self, image: Image, truth: Truth, route: Floats) -> None:
        rig, frame = self._rig, image.copy()
        pose = rig.mechanism.base_in_camera @ rig.mechanism.board_in_base((truth.roll, truth.pitch))
        self._trail.append((truth.x, truth.y))
        for points, colour in ((route, ROUTE), (np.array(self._trail), START)):
            cv2.polylines(frame, [_project(rig.lens.packed, pose, points)], False, colour, 1, cv2.LINE_AA, 4)
        for goal in _project(rig.lens.packed, pose, route[-1:]).tolist():
            cv2.circle(frame, goal, round(16 * rig.ball_radius_m * rig.px_per_m), GOAL, 2, cv2.LINE_AA, 4)
        cv2.putText(
            frame, f"{truth.time:.2f} s", (8, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1, cv2.LINE_AA
        )
        self._writer.write(frame)
        self.last_frame = frame

    def close(self) -> None:
        self._writer.close()


@kernel
def _project(lens: Floats, pose: Floats, points: Floats) -> np.ndarray:
    """Floor points as pixels in sixteenths."""
    pixels = np.empty((len(points), 2), np.int32)
    for i in range(len(points)):
        u, v = pixel_of_point(lens, pose, points[i, 0], points[i, 1], 0.0)
        pixels[i, 0], pixels[i, 1] = round(16 * u), round(16 * v)
    return pixels
