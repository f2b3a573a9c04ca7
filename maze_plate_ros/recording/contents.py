"""Our values out of ROS messages, whether those come from rclpy or from a bag."""

import math
from typing import Any

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Tilt
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.urdf import JOINTS

JPEG_FORMAT = "rgb8; jpeg compressed bgr8"
"""As image_transport names it."""
ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUY2),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
}
"""Bytes a pixel, and the conversion to RGB."""


def seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def ball_of(message: Any) -> BallState:
    position, velocity = message.pose.pose.position, message.twist.twist.linear
    return BallState(seconds(message.header.stamp), (position.x, position.y), (velocity.x, velocity.y))


def tilt_of(message: Any) -> Tilt | None:
    """None unless the message gives both joints."""
    angles = dict(zip(message.name, message.position, strict=False))
    return (angles[JOINTS[0]], angles[JOINTS[1]]) if angles.keys() >= set(JOINTS) else None


def points_of(message: Any) -> Floats:
    return np.array([(pose.pose.position.x, pose.pose.position.y) for pose in message.poses]).reshape(-1, 2)


def pixels_of(message: Any) -> Image:
    """Of an Image or a CompressedImage."""
    if hasattr(message, "format"):
        decoded = cv2.imdecode(np.frombuffer(message.data, np.uint8), cv2.IMREAD_COLOR) if len(message.data) else None
        if decoded is None:
            raise InputError("a compressed image is damaged.")
        return np.asarray(cv2.cvtColor(decoded, cv2.COLOR_BGR2RGB), np.uint8)
    height, width, step = message.height, message.width, message.step
    if message.encoding not in ENCODINGS:
        raise InputError(f"the image's encoding is '{message.encoding:.20}', not one of {', '.join(ENCODINGS)}.")
    depth, conversion = ENCODINGS[message.encoding]
    if not 0 < depth * width <= step or not 0 < height * step == len(message.data) or (depth == 2 and width % 2):
        raise InputError(f"the image's {len(message.data)} bytes do not fit its size of {width}x{height}.")
    rows = np.frombuffer(message.data, np.uint8).reshape(height, step)
    pixels = rows[:, : depth * width].reshape(height, width, depth)
    return np.ascontiguousarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)


def lens_of(message: Any) -> Lens:
    fx, _, cx, _, fy, cy, *_ = message.k.tolist()
    distortion = tuple(message.d) or (0.0,) * 5
    if not (fx > 0 and fy > 0 and math.isfinite(fx + fy + cx + cy + sum(distortion))):
        raise InputError("the camera is not calibrated: camera_info has no focal length.")
    if len(distortion) != 5:
        raise InputError(f"the distortion model is '{message.distortion_model:.30}', and tracking needs plumb_bob.")
    return Lens(message.width, message.height, fx, fy, cx, cy, distortion)


def quaternion_of(rotation: Floats, then: Floats | None = None) -> tuple[float, float, float, float]:
    """x, y, z and w of a (3, 3) rotation, which `then`, a rotation vector, may follow."""
    turn = cv2.Rodrigues(rotation if then is None else rotation @ cv2.Rodrigues(then)[0])[0][:, 0].tolist()
    angle = math.hypot(*turn) or 1e-12
    x, y, z = (part * math.sin(angle / 2) / angle for part in turn)
    return x, y, z, math.cos(angle / 2)


def to_jpeg(image: Image, quality: int = 80) -> bytes:
    """With colour at full resolution, which the ball's outline needs."""
    options = [
        cv2.IMWRITE_JPEG_QUALITY,
        quality,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR,
        cv2.IMWRITE_JPEG_SAMPLING_FACTOR_444,
    ]
    return cv2.imencode(".jpg", cv2.cvtColor(image, cv2.COLOR_RGB2BGR), options)[1].tobytes()
