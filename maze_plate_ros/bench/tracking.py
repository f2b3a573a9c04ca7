"""Plate pose and ball a frame, against whole-frame ArUco detection with an HSV threshold."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from maze_plate_ros.arrays import Image
from maze_plate_ros.bench.footage import record_footage
from maze_plate_ros.bench.timing import Row, race
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.markers import DICTIONARY
from maze_plate_ros.rig.rig import Rig

LARGE_FRAMES, SIDE_PX = 40, 240
"""The same footage is enlarged, and widened on each side to 16:9."""


def measure(effort: float) -> Iterator[Row]:
    _, rig, frames, _ = record_footage()
    yield _compare(rig, rig.lens, frames, effort)
    lens = rig.lens.for_image(1440, 1080)
    large = [cv2.resize(frame, (lens.width, lens.height)) for frame in frames[:LARGE_FRAMES]]
    wide = [np.pad(frame, ((0, 0), (SIDE_PX, SIDE_PX), (0, 0)), "edge").astype(np.uint8) for frame in large]
    yield _compare(rig, replace(lens, width=1920, cx=lens.cx + SIDE_PX), wide + wide[::-1], effort)


def _compare(rig: Rig, lens: Lens, frames: list[Image], effort: float) -> Row:
    tracker, detector = Tracker(rig, lens), cv2.aruco.ArucoDetector(DICTIONARY)
    hue = int(cv2.cvtColor(np.array([[rig.file.ball.colour]], np.uint8), cv2.COLOR_RGB2HSV)[0, 0, 0])
    lower, upper = np.array([hue - 15, 100, 40]), np.array([hue + 15, 255, 255])

    def whole_frame(image: Image) -> object:
        markers = detector.detectMarkers(image)
        mask = cv2.inRange(cv2.cvtColor(cv2.GaussianBlur(image, (5, 5), 0), cv2.COLOR_RGB2HSV), lower, upper)
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        return markers, cv2.moments(max(contours, key=cv2.contourArea))

    cv2.setNumThreads(-1)
    rivals = {"ours": lambda: list(map(tracker.track, frames)), "baseline": lambda: list(map(whole_frame, frames))}
    times = race(rivals, 5 * effort)
    ours, baseline = times["ours"] / len(frames), times["baseline"] / len(frames)
    return Row(f"{lens.width}x{lens.height}", ours, baseline, "us", "ArUco with HSV")
