"""Finding the playing area in a still picture: by its corners, as a drawing, or by the plate's markers or stickers."""

from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.tracker import plate_tracker
from maze_plate_ros.rig.camera_info import calibrated_lens
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.scanning.drawing import drawing_corners, is_drawing
from maze_plate_ros.scanning.view import View

MAX_OBLONG = 0.1
"""How far a drawing's shape may be from that of its size."""
MARKER_SIDE_PX = 1280
"""Markers are sought in a picture no larger than this."""


class Located(NamedTuple):
    view: View
    flat: bool
    """A drawing, whose walls have no height."""


def by_corners(image: Image, corners: Floats, size: Point, lens: Lens | None) -> Located:
    return Located(View.of_corners(corners, size, image.shape, lens), is_drawing(image, corners))


def unaided(image: Image, rig: Rig, lens: Lens | None) -> Located | None:
    """None unless the plate's markers are in view or the picture is a drawing."""
    if view := _by_markers(image, rig, lens or calibrated_lens(rig.file)):
        return Located(view, False)
    if (corners := drawing_corners(image)) is None:
        return None
    (width, height), size = np.ptp(corners, axis=0), rig.board_size
    if abs(np.log(width * size[1] / (height * size[0]))) > MAX_OBLONG:
        raise InputError(
            f"the drawing is {width / height:.2f} times as wide as high, and the size is {size[0] / size[1]:.2f}. "
            f"Try --size {size[0]:g},{size[0] * height / width:.3g}, or give the corners if part of it is cropped."
        )
    return Located(View.of_corners(corners, size, image.shape), True)


def _by_markers(image: Image, rig: Rig, lens: Lens | None) -> View | None:
    height, width = image.shape[:2]
    if not lens:
        # The rig's nominal lens, with its field of view across the long side.
        focal = rig.file.urdf.focal_ratio * max(width, height)
        lens = Lens(width, height, focal, focal, width / 2, height / 2, rig.lens.distortion)
    lens, zoom = lens.for_image(width, height), min(MARKER_SIDE_PX / max(width, height), 1)
    size = round(width * zoom), round(height * zoom)
    small = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
    pose = plate_tracker(rig, lens.for_image(*size)).locate(small)
    return None if pose is None else View(lens, pose, rig.board_size)
