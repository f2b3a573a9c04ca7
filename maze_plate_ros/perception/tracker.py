"""One frame in; the plate's pose and the ball's position out."""

from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point, Tilt
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.ball import BallTracker
from maze_plate_ros.perception.finder import load_kernels
from maze_plate_ros.perception.look import learn_look, look_of
from maze_plate_ros.perception.mounting import Mounting
from maze_plate_ros.perception.plate_pose import PoseTracker
from maze_plate_ros.perception.sticker_pose import StickerTracker
from maze_plate_ros.rig.lens import Lens, pixel_of_point, pixels_of_points, point_of_pixel
from maze_plate_ros.rig.rig import Rig


class Sighting(NamedTuple):
    board_in_base: Floats
    """(4, 4)."""
    tilt: Tilt
    ball: Point | None
    board_in_camera: Floats
    """(4, 4), for the `upright` image and lens."""


def plate_tracker(rig: Rig, lens: Lens) -> PoseTracker | StickerTracker:
    if stickers := rig.file.stickers:
        return StickerTracker(stickers, rig.sticker_centres, lens, Mounting(rig).level_pose)
    return PoseTracker(rig.mechanism, lens)


class Tracker:
    def __init__(self, rig: Rig, lens: Lens) -> None:
        """`lens` is that of the images as they arrive, mirrored or not."""
        self.lens, self.rig, self._mirrored = lens, rig, rig.file.camera.mirrored
        self.upright_lens = lens = lens.mirrored() if self._mirrored else lens
        self.mounting = Mounting(rig)
        self._plate = plate_tracker(rig, lens)
        self.use_look(look_of(rig.file.ball))
        load_kernels(self.upright(np.zeros((4, 4, 3), np.uint8)))
        pixels_of_points(lens.packed, np.eye(4), np.zeros((0, 2)), 0.0)  # An overlay may be asked for at any time.

    def upright(self, image: Image) -> Image:
        """The image with any mirroring undone, without a copy."""
        return image[:, ::-1] if self._mirrored else image

    def use_look(self, look: Image) -> None:
        self._ball = BallTracker(self.upright_lens, self.rig.board_size, self.rig.ball_radius_m, look)

    def learn_ball(self, image: Image, click: Point) -> Image:
        """Track the ball at this pixel from now on, and return its look."""
        look, _ = learn_look(image, click)
        self.use_look(look)
        return look

    def track(self, image: Image) -> Sighting | None:
        """None when the plate's markers are not seen."""
        if image.shape != (self.lens.height, self.lens.width, 3) or image.dtype != np.uint8:
            raise InputError(
                f"the image is {image.shape[1]}x{image.shape[0]}, and the camera's calibration is for "
                f"{self.lens.width}x{self.lens.height} in 8-bit colour."
            )
        image = self.upright(image)
        pose = self._plate.locate(image)
        if pose is None:
            self.mounting.miss_frame()
            return None
        return Sighting(*self.mounting.board_in_base(pose), self._ball.locate(image, pose), pose.copy())

    def pixel_of(self, sighting: Sighting, point: Point) -> Point:
        """Where a ball at `point` would be in the image as it arrives."""
        lens, pose = self.upright_lens.packed, sighting.board_in_camera
        return self.flipped(pixel_of_point(lens, pose, *point, self.rig.ball_radius_m))

    def point_of(self, sighting: Sighting, pixel: Point) -> Point:
        """The inverse of `pixel_of`."""
        lens, pose = self.upright_lens.packed, sighting.board_in_camera
        return point_of_pixel(lens, pose, *self.flipped(pixel), self.rig.ball_radius_m)

    def flipped(self, pixel: Point) -> Point:
        """A pixel of the `upright` image in the one that arrives, or the other way round."""
        return self.lens.width - 1 - pixel[0] if self._mirrored else pixel[0], pixel[1]

    @property
    def ball_pixel(self) -> Point | None:
        """Where the ball last was, in the `upright` image."""
        return self._ball.pixel
