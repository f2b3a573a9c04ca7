"""The camera model: a pinhole with plumb-bob distortion, as in sensor_msgs/CameraInfo."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.compiled import kernel
from maze_plate_ros.errors import InputError


@dataclass(frozen=True)
class Lens:
    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    distortion: tuple[float, ...]
    """k1, k2, p1, p2, k3."""

    @cached_property
    def matrix(self) -> Floats:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    @cached_property
    def packed(self) -> Floats:
        """The form that kernels take."""
        return np.array([self.fx, self.fy, self.cx, self.cy, *self.distortion])

    def for_image(self, width: int, height: int) -> "Lens":
        """The same lens at another resolution. Cameras crop to change shape, so that is refused."""
        if (width, height) == (self.width, self.height):
            return self
        scale = width / self.width
        if abs(height - scale * self.height) > 1:
            raise InputError(
                f"the image is {width}x{height}, and the camera was calibrated at {self.width}x{self.height}, "
                "which is another shape. Calibrate it at the size that it runs at."
            )
        cx, cy = (self.cx + 0.5) * scale - 0.5, (self.cy + 0.5) * scale - 0.5
        return Lens(width, height, self.fx * scale, self.fy * scale, cx, cy, self.distortion)

    def mirrored(self) -> "Lens":
        """The lens of the image flipped left to right."""
        k1, k2, p1, p2, k3 = self.distortion
        return replace(self, cx=self.width - 1 - self.cx, distortion=(k1, k2, p1, -p2, k3))


@kernel
def _distort(lens: Floats, x: float, y: float) -> tuple[float, float]:
    squared = x * x + y * y
    radial = 1 + squared * (lens[4] + squared * (lens[5] + squared * lens[8]))
    return (
        x * radial + 2 * lens[6] * x * y + lens[7] * (squared + 2 * x * x),
        y * radial + 2 * lens[7] * x * y + lens[6] * (squared + 2 * y * y),
    )


@kernel
def pixel_of_point(lens: Floats, pose: Floats, x: float, y: float, z: float) -> tuple[float, float]:
    """Where a point appears, given in the frame whose (4, 4) `pose` in the camera is known."""
    depth = pose[2, 0] * x + pose[2, 1] * y + pose[2, 2] * z + pose[2, 3]
    u, v = _distort(
        lens,
        (pose[0, 0] * x + pose[0, 1] * y + pose[0, 2] * z + pose[0, 3]) / depth,
        (pose[1, 0] * x + pose[1, 1] * y + pose[1, 2] * z + pose[1, 3]) / depth,
    )
    return lens[0] * u + lens[2], lens[1] * v + lens[3]


@kernel
def ray_of_pixel(lens: Floats, u: float, v: float) -> tuple[float, float]:
    """x and y of the ray (x, y, 1) that a pixel sees."""
    x = target_x = (u - lens[2]) / lens[0]
    y = target_y = (v - lens[3]) / lens[1]
    for _ in range(8):
        bent_x, bent_y = _distort(lens, x, y)
        x, y = x + target_x - bent_x, y + target_y - bent_y
    return x, y


@kernel
def point_of_pixel(lens: Floats, pose: Floats, u: float, v: float, z: float) -> tuple[float, float]:
    """The inverse of `pixel_of_point` for a point at height `z`."""
    x, y = ray_of_pixel(lens, u, v)
    ex, ey, ez = rotate_back(pose, -pose[0, 3], -pose[1, 3], -pose[2, 3])
    dx, dy, dz = rotate_back(pose, x, y, 1.0)
    return ex + dx * (z - ez) / dz, ey + dy * (z - ez) / dz


@kernel
def rotate_back(pose: Floats, x: float, y: float, z: float) -> tuple[float, float, float]:
    """A direction in the camera frame, expressed in the frame of `pose`."""
    return (
        pose[0, 0] * x + pose[1, 0] * y + pose[2, 0] * z,
        pose[0, 1] * x + pose[1, 1] * y + pose[2, 1] * z,
        pose[0, 2] * x + pose[1, 2] * y + pose[2, 2] * z,
    )


@kernel
def pixels_of_points(lens: Floats, pose: Floats, points: Floats, z: float) -> Floats:
    """`pixel_of_point` for (n, 2) points at one height."""
    pixels = np.empty_like(points)
    for i in range(len(points)):
        pixels[i, 0], pixels[i, 1] = pixel_of_point(lens, pose, points[i, 0], points[i, 1], z)
    return pixels
