"""How a board lies in an image."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.lens import Lens, pixels_of_points, ray_of_pixel

USUAL_FOCAL = 1.1
"""An unknown lens's focal length, in long sides of the image, unless the perspective says otherwise."""
FOCALS = np.geomspace(0.45, 4.0, 60)
CLICK_ERROR = 0.01
"""How far from a true rectangle a person's four clicks usually are, as a share of a side."""
MAX_MISSHAPE = 0.1
MIN_SIDE_PX = 12
OVERHANG = 0.015
"""How far a corner may lie outside the image, as a share of its long side."""


@dataclass(frozen=True)
class View:
    lens: Lens
    pose: Floats
    """(4, 4) the board frame in the camera's."""
    size: Point

    @classmethod
    def of_corners(cls, corners: ArrayLike, size: Point, shape: tuple[int, ...], lens: Lens | None = None) -> "View":
        """From the playing area's corners in an image of `shape`, at floor level and anticlockwise from the origin.

        The pose maps the floor onto the corners exactly, so its axes are only as square as the corners are true.
        """
        pixels, (height, width) = np.array(corners, float), shape[:2]
        _check_inside(pixels, width, height)
        _check_order(pixels)
        if lens:
            lens = lens.for_image(width, height)
            pose = _pose(lens, pixels, size)
        else:
            centre, side = ((width - 1) / 2, (height - 1) / 2), max(width, height)
            lenses = [Lens(width, height, f * side, f * side, *centre, (0.0,) * 5) for f in FOCALS.tolist()]
            poses = [_pose(each, pixels, size) for each in lenses]
            costs = (np.array([*map(_misshape, poses)]) / CLICK_ERROR) ** 2 + (3 * np.log(FOCALS / USUAL_FOCAL)) ** 2
            lens, pose = lenses[costs.argmin()], poses[costs.argmin()]
        if _misshape(pose) > MAX_MISSHAPE:
            seen = size[0] / size[1] * np.linalg.norm(pose[:3, 0]) / np.linalg.norm(pose[:3, 1])
            raise InputError(
                f"the corners do not fit the size: they outline a shape about {seen:.2f} times as wide as high, and "
                f"{size[0]:g} by {size[1]:g} m is a rectangle of {size[0] / size[1]:.2f}. Check the size and each "
                "corner; the first side, from the origin, is the width."
            )
        return cls(lens, pose, size)

    @property
    def eye(self) -> Floats:
        """The camera's position in the board frame."""
        return np.asarray(np.linalg.solve(self.pose[:3, :3], -self.pose[:3, 3]))

    @property
    def corners(self) -> Floats:
        return self.pixels(_rectangle(self.size))

    @property
    def px_per_m(self) -> float:
        return math.sqrt(cv2.contourArea(self.corners.astype(np.float32)) / (self.size[0] * self.size[1]))

    def pixels(self, points: ArrayLike, height_m: float = 0.0) -> Floats:
        """Where (..., 2) board points appear."""
        flat = np.ascontiguousarray(points, float).reshape(-1, 2)
        return pixels_of_points(self.lens.packed, np.ascontiguousarray(self.pose), flat, height_m).reshape(
            np.shape(points)
        )

    def point(self, pixel: Point) -> Point:
        """The point of the floor that a pixel shows."""
        x, y, w = np.linalg.solve(self.pose[:3, [0, 1, 3]], [*ray_of_pixel(self.lens.packed, *map(float, pixel)), 1])
        return float(x / w), float(y / w)

    def seen_at(self, points: ArrayLike, from_m: float, to_m: float) -> Floats:
        """Slide (..., 2) points along their lines of sight from one height to another."""
        eye = self.eye
        return np.asarray(eye[:2] + (np.asarray(points) - eye[:2]) * (eye[2] - to_m) / (eye[2] - from_m))

    def check_whole(self) -> None:
        """Refuse a view that shows only part of the board, or shows it too small."""
        _check_inside(self.corners, self.lens.width, self.lens.height)
        if (side := self.px_per_m * max(self.size)) < MIN_SIDE_PX:
            raise InputError(f"the board is only {side:.0f} px across. Move the camera closer, or use a larger image.")


def _rectangle(size: Point) -> Floats:
    return np.asarray(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size, float)


def _pose(lens: Lens, pixels: Floats, size: Point) -> Floats:
    rays = np.array([ray_of_pixel(lens.packed, u, v) for u, v in pixels.tolist()], np.float32)
    x, y, origin = cv2.getPerspectiveTransform(_rectangle(size).astype(np.float32), rays).T
    scale, pose = math.sqrt(np.linalg.norm(np.cross(x, y))), np.eye(4)
    pose[:3] = np.column_stack([x, y, np.cross(x, y) / scale, origin]) / scale
    return pose


def _misshape(pose: Floats) -> float:
    """How far the floor's axes are from being equally long and at right angles."""
    x, y = pose[:3, 0], pose[:3, 1]
    return math.hypot(math.log(np.linalg.norm(x) / np.linalg.norm(y)), x @ y)


def _check_inside(pixels: Floats, width: int, height: int) -> None:
    slack = max(OVERHANG * max(width, height), 1)
    for number, (u, v) in enumerate(pixels.tolist(), 1):
        if not (-slack <= u <= width + slack and -slack <= v <= height + slack):
            raise InputError(
                f"corner {number} of the board, at pixel {u:.0f},{v:.0f}, is outside the {width}x{height} image. "
                "Is the picture cropped? It must show the whole playing area."
            )


def _check_order(pixels: Floats) -> None:
    sides = np.roll(pixels, -1, axis=0) - pixels
    following = np.roll(sides, -1, axis=0)
    turns = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
    advice = "Give them anticlockwise from the origin: lower left, lower right, upper right, upper left."
    if (turns > 0).all():
        raise InputError(f"the corners run clockwise. {advice}")
    if not (turns < -1).all():
        raise InputError(f"the corners' outline is crossed, dented or flat. {advice}")
