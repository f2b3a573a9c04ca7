"""Between our values and ROS messages.

rclpy serialises an int or a NumPy scalar in a float field as garbage, so every number goes through `float` here.
"""

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry, Path
from sensor_msgs.msg import CameraInfo, CompressedImage, JointState
from sensor_msgs.msg import Image as ImageMessage
from std_msgs.msg import Header

from maze_plate_ros.arrays import Floats, Image, Point, Tilt
from maze_plate_ros.errors import InputError
from maze_plate_ros.recording.contents import JPEG_FORMAT, quaternion_of
from maze_plate_ros.recording.contents import ball_of as ball_of
from maze_plate_ros.recording.contents import lens_of as lens_of
from maze_plate_ros.recording.contents import pixels_of as pixels_of
from maze_plate_ros.recording.contents import points_of as points_of
from maze_plate_ros.recording.contents import seconds as seconds
from maze_plate_ros.recording.contents import tilt_of as tilt_of
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.urdf import JOINTS

BASE, BOARD, LEVEL_BOARD, CAMERA = "base", "board", "level_board", "camera_optical"
PICTURE = "annotated"
"""The frame of a click on the annotated picture, given in shares of its size from the top left."""


def stamp_of(time_s: float) -> Time:
    whole, fraction = divmod(time_s, 1)
    return Time(sec=int(whole), nanosec=int(fraction * 1e9))


def set_xyz(target: object, x: float, y: float, z: float = 0.0) -> None:
    target.x, target.y, target.z = float(x), float(y), float(z)  # type: ignore[attr-defined]


def on_board(frame: str, point: Point, rig: Rig) -> Point:
    """A point that a user gave in `board`, or in `level_board` or `base` as seen on a level plate."""
    if frame not in ("", BOARD, LEVEL_BOARD, BASE):
        raise InputError(f"a pose must be in the frame 'board', 'level_board' or 'base', not '{frame:.40}'.")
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


def tilt_message(stamp: Time, tilt: Tilt) -> JointState:
    message = JointState(name=list(JOINTS), position=[float(tilt[0]), float(tilt[1])])
    message.header.stamp = stamp
    return message


def fill_pose(message: PoseStamped, stamp: Time, pose: Floats) -> PoseStamped:
    """`pose` is (4, 4) in the base frame."""
    message.header.stamp, message.header.frame_id = stamp, BASE
    set_xyz(message.pose.position, *pose[:3, 3])
    turn = message.pose.orientation
    turn.x, turn.y, turn.z, turn.w = quaternion_of(pose[:3, :3])
    return message


class Paths:
    """Makes Path messages out of one stock of poses. Send each before making the next."""

    def __init__(self) -> None:
        self._header, self._stock = Header(frame_id=BOARD), list[PoseStamped]()

    def message(self, stamp: Time, points: Floats) -> Path:
        self._header.stamp = stamp
        self._stock += [PoseStamped(header=self._header) for _ in range(len(points) - len(self._stock))]
        for pose, (x, y) in zip(self._stock, points.astype(float).tolist(), strict=False):
            position = pose.pose.position
            position.x, position.y = x, y
        return Path(header=self._header, poses=self._stock[: len(points)])


def blank_image(lens: Lens) -> tuple[ImageMessage, Image]:
    """A message, and an array that shares its pixels."""
    message = ImageMessage(height=lens.height, width=lens.width, encoding="rgb8", step=3 * lens.width)
    message.header.frame_id = CAMERA
    message.data.frombytes(bytes(message.step * message.height))
    return message, pixels_of(message)


def image_topic(compressed: bool) -> tuple[type, str]:
    return (CompressedImage, "camera/image_raw/compressed") if compressed else (ImageMessage, "camera/image_raw")


def jpeg_message(stamp: Time, jpeg: bytes) -> CompressedImage:
    message = CompressedImage(format=JPEG_FORMAT)
    message.header.stamp, message.header.frame_id = stamp, CAMERA
    message.data.frombytes(jpeg)
    return message


def camera_info(lens: Lens) -> CameraInfo:
    message = CameraInfo(width=lens.width, height=lens.height, distortion_model="plumb_bob")
    message.header.frame_id = CAMERA
    message.d = [float(value) for value in lens.distortion]
    message.k, message.r = lens.matrix.ravel(), np.eye(3).ravel()
    message.p = np.column_stack([lens.matrix, np.zeros(3)]).ravel()
    return message
