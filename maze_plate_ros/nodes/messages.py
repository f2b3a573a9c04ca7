"""Between our values and ROS messages.

rclpy serialises an int or a NumPy scalar in a float field as garbage, so every number goes through `float` here.
"""

import math

import cv2
import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import CameraInfo, JointState
from sensor_msgs.msg import Image as ImageMessage

from maze_plate_ros.arrays import Floats, Image, Point, Tilt
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.urdf import JOINTS

BASE, BOARD, CAMERA = "base", "board", "camera_optical"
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


def seconds(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec / 1e9)


def stamp_of(time_s: float) -> Time:
    whole, fraction = divmod(time_s, 1)
    return Time(sec=int(whole), nanosec=int(fraction * 1e9))


def set_xyz(target: object, x: float, y: float, z: float = 0.0) -> None:
    target.x, target.y, target.z = float(x), float(y), float(z)  # type: ignore[attr-defined]


def on_board(frame: str, point: Point, rig: Rig) -> Point:
    """A point that a user gave in `board`, or in `base` as seen on a level plate."""
    if frame not in ("", BOARD, BASE):
        raise InputError(f"a pose must be in the frame 'board' or 'base', not '{frame:.40}'.")
    x, y = rig.mechanism.board_in_base((0, 0))[:2, 3].tolist() if frame == BASE else (0.0, 0.0)
    return point[0] - x, point[1] - y


def blank_odometry() -> Odometry:
    """Building a message costs more than filling it, so the loop's nodes keep one of each."""
    message = Odometry(child_frame_id=BOARD)
    message.header.frame_id = BOARD
    return message


def fill_odometry(message: Odometry, stamp: Time, position: Point, velocity: Point, z: float = 0.0) -> Odometry:
    message.header.stamp = stamp
    set_xyz(message.pose.pose.position, *position, z)
    set_xyz(message.twist.twist.linear, *velocity)
    return message


def ball_of(message: Odometry) -> BallState:
    position, velocity = message.pose.pose.position, message.twist.twist.linear
    return BallState(seconds(message.header.stamp), (position.x, position.y), (velocity.x, velocity.y))


def tilt_message(stamp: Time, tilt: Tilt) -> JointState:
    message = JointState(name=list(JOINTS), position=[float(tilt[0]), float(tilt[1])])
    message.header.stamp = stamp
    return message


def tilt_of(message: JointState) -> Tilt | None:
    """None unless the message gives both joints."""
    angles = dict(zip(message.name, message.position, strict=False))
    return (angles[JOINTS[0]], angles[JOINTS[1]]) if angles.keys() >= set(JOINTS) else None


def fill_pose(message: PoseStamped, stamp: Time, pose: Floats) -> PoseStamped:
    """`pose` is (4, 4) in the base frame."""
    message.header.stamp, message.header.frame_id = stamp, BASE
    set_xyz(message.pose.position, *pose[:3, 3])
    turn = cv2.Rodrigues(pose[:3, :3])[0][:, 0].tolist()
    angle = math.hypot(*turn) or 1e-12
    set_xyz(message.pose.orientation, *(part * math.sin(angle / 2) / angle for part in turn))
    message.pose.orientation.w = math.cos(angle / 2)
    return message


def path_message(stamp: Time, points: Floats) -> Path:
    message = Path()
    message.header.stamp, message.header.frame_id = stamp, BOARD
    for x, y in points.tolist():
        pose = PoseStamped(header=message.header)
        set_xyz(pose.pose.position, x, y)
        message.poses.append(pose)
    return message


def points_of(message: Path) -> Floats:
    return np.array([(pose.pose.position.x, pose.pose.position.y) for pose in message.poses]).reshape(-1, 2)


def blank_image(lens: Lens) -> tuple[ImageMessage, Image]:
    """A message, and an array that shares its pixels."""
    message = ImageMessage(height=lens.height, width=lens.width, encoding="rgb8", step=3 * lens.width)
    message.header.frame_id = CAMERA
    message.data.frombytes(bytes(message.step * message.height))
    return message, pixels_of(message)


def pixels_of(message: ImageMessage) -> Image:
    height, width, step = message.height, message.width, message.step
    if message.encoding not in ENCODINGS:
        raise InputError(f"the image's encoding is '{message.encoding:.20}', not one of {', '.join(ENCODINGS)}.")
    depth, conversion = ENCODINGS[message.encoding]
    if not 0 < depth * width <= step or not 0 < height * step == len(message.data) or (depth == 2 and width % 2):
        raise InputError(f"the image's {len(message.data)} bytes do not fit its size of {width}x{height}.")
    rows = np.frombuffer(message.data, np.uint8).reshape(height, step)
    pixels = rows[:, : depth * width].reshape(height, width, depth)
    return np.ascontiguousarray(pixels if conversion is None else cv2.cvtColor(pixels, conversion), np.uint8)


def camera_info(lens: Lens) -> CameraInfo:
    message = CameraInfo(width=lens.width, height=lens.height, distortion_model="plumb_bob")
    message.header.frame_id = CAMERA
    message.d = [float(value) for value in lens.distortion]
    message.k, message.r = lens.matrix.ravel(), np.eye(3).ravel()
    message.p = np.column_stack([lens.matrix, np.zeros(3)]).ravel()
    return message


def lens_of(message: CameraInfo) -> Lens:
    fx, _, cx, _, fy, cy, *_ = message.k.tolist()
    distortion = tuple(message.d) or (0.0,) * 5
    if not (fx > 0 and fy > 0 and math.isfinite(fx + fy + cx + cy + sum(distortion))):
        raise InputError("the camera is not calibrated: camera_info has no focal length.")
    if len(distortion) != 5:
        raise InputError(f"the distortion model is '{message.distortion_model:.30}', and tracking needs plumb_bob.")
    return Lens(message.width, message.height, fx, fy, cx, cy, distortion)
