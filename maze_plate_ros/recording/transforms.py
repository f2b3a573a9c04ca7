"""The rig's transforms for a bag, worked out from the URDF as robot_state_publisher does."""

from typing import Any
from xml.etree import ElementTree

import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.recording.contents import quaternion_of
from maze_plate_ros.recording.topics import TYPES
from maze_plate_ros.rig.urdf import joint_origin


class Transforms:
    def __init__(self, urdf: str) -> None:
        self._joints = [
            (joint.attrib["name"], _link(joint, "parent"), _link(joint, "child"), joint_origin(joint), _axis(joint))
            for joint in ElementTree.fromstring(urdf).iterfind("joint")
        ]

    def serialised(self, stamp: Any, angles: dict[str, float] | None) -> bytes:
        """A TFMessage of the hinges at these angles, or without angles of the fixed joints."""
        kinds, transforms = TYPES.types, []
        for name, parent, child, origin, axis in self._joints:
            if (axis is None) == (angles is None):
                turn = quaternion_of(origin[:3, :3], None if axis is None else axis * (angles or {}).get(name, 0.0))
                transform = kinds["geometry_msgs/msg/Transform"](
                    kinds["geometry_msgs/msg/Vector3"](*origin[:3, 3].tolist()),
                    kinds["geometry_msgs/msg/Quaternion"](*turn),
                )
                header = kinds["std_msgs/msg/Header"](stamp, parent)
                transforms.append(kinds["geometry_msgs/msg/TransformStamped"](header, child, transform))
        return bytes(TYPES.serialize_cdr(kinds["tf2_msgs/msg/TFMessage"](transforms), "tf2_msgs/msg/TFMessage"))


def _link(joint: ElementTree.Element, role: str) -> str:
    return next(joint.iterfind(role)).attrib["link"]


def _axis(joint: ElementTree.Element) -> Floats | None:
    axis = joint.find("axis")
    return None if axis is None else np.array(axis.attrib["xyz"].split(), float)
