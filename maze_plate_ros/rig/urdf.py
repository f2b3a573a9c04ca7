"""The URDF, expanded for one board, and the dimensions that the code reads from it."""

import functools
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
import xacro

from maze_plate_ros.arrays import Floats, Point, Tilt
from maze_plate_ros.paths import URDF
from maze_plate_ros.rig.rig_file import UrdfArguments

JOINTS = ("roll", "pitch")
MARKER_IDS = (0, 1, 2, 3)


@dataclass(frozen=True, eq=False)
class Mechanism:
    xml: str
    max_tilt_rad: float
    max_rate_rad_s: float
    pivot_in_base: Floats
    """(3,) where the two axes cross."""
    pivot_in_board: Floats
    plate_size: Point
    marker_centres: Floats
    """(4, 2) in the board frame, by marker id."""
    marker_size_m: float
    camera_in_base: Floats
    """(4, 4) pose of the optical frame."""

    def board_in_base(self, tilt: Tilt) -> Floats:
        """(4, 4) pose of the board frame."""
        pose = np.eye(4)
        pose[:3, :3] = rotation = plate_rotation(tilt)
        pose[:3, 3] = self.pivot_in_base - rotation @ self.pivot_in_board
        return pose

    @functools.cached_property
    def base_in_camera(self) -> Floats:
        return np.linalg.inv(self.camera_in_base)


def plate_rotation(tilt: Tilt) -> Floats:
    """Roll about x, then pitch about the rolled y."""
    (cr, cp), (sr, sp) = np.cos(tilt).tolist(), np.sin(tilt).tolist()
    return np.array([[cp, 0, sp], [sr * sp, cr, -sr * cp], [-cr * sp, sr, cr * cp]])


def joint_origin(joint: ElementTree.Element) -> Floats:
    """(4, 4) pose of a joint in its parent link."""
    origin, pose = next(joint.iterfind("origin")), np.eye(4)
    roll, pitch, yaw = np.array(origin.get("rpy", "0 0 0").split(), float)
    about_z = np.array([[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
    pose[:3, :3] = about_z @ plate_rotation((0, pitch)) @ plate_rotation((roll, 0))
    pose[:3, 3] = np.array(origin.get("xyz", "0 0 0").split(), float)
    return pose


@functools.lru_cache(maxsize=16)
def expand_urdf(arguments: UrdfArguments, board_size: Point) -> Mechanism:
    values = {**arguments.model_dump(exclude_none=True), "board_width": board_size[0], "board_height": board_size[1]}
    document = xacro.process_file(str(URDF), mappings={name: repr(float(value)) for name, value in values.items()})
    xml = document.documentElement.toprettyxml(indent="  ")  # Without xacro's banner, which names the user's folders.
    robot = ElementTree.fromstring(xml)

    def numbers(path: str, attribute: str) -> Floats:
        return np.array(next(robot.iterfind(path)).get(attribute, "0 0 0").split(), float)

    def origin(joint: str) -> Floats:
        return joint_origin(next(robot.iterfind(f"joint[@name='{joint}']")))

    board_in_plate = origin("board_mount")[:3, 3]
    plate_width, plate_height, _ = numbers("link[@name='plate']/collision/geometry/box", "size").tolist()
    return Mechanism(
        xml=xml,
        max_tilt_rad=numbers("joint[@name='roll']/limit", "upper").item(),
        max_rate_rad_s=numbers("joint[@name='roll']/limit", "velocity").item(),
        pivot_in_base=origin("roll")[:3, 3],
        pivot_in_board=-board_in_plate,
        plate_size=(plate_width, plate_height),
        marker_centres=np.array([origin(f"marker_{i}_mount")[:2, 3] - board_in_plate[:2] for i in MARKER_IDS]),
        marker_size_m=float(numbers("link[@name='marker_0']/visual/geometry/box", "size")[0]),
        camera_in_base=origin("camera_mount") @ origin("camera_optical_mount"),
    )
