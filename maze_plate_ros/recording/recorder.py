"""Turns the graph's serialised messages into a bag's: images compressed, and transforms added."""

from typing import Any

import numpy as np

from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.files import parse_yaml
from maze_plate_ros.recording.contents import JPEG_FORMAT, pixels_of, to_jpeg
from maze_plate_ros.recording.topics import COPIED, IMAGE, MADE, RAW_IMAGE, TYPES
from maze_plate_ros.recording.transforms import Transforms
from maze_plate_ros.recording.writer import BagWriter
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import RigFile

TRANSFORMS_NS = 45_000_000
"""About as often as robot_state_publisher sends them."""


class Recorder:
    def __init__(self, bag: BagWriter) -> None:
        self._bag, self._urdf, self._moved_ns = bag, "", 0
        self._texts: dict[str, str] = {}
        self._transforms: Transforms | None = None

    def add(self, name: str, time_ns: int, data: bytes) -> None:
        if name == RAW_IMAGE:
            image: Any = TYPES.deserialize_cdr(data, "sensor_msgs/msg/Image")
            jpeg = np.frombuffer(to_jpeg(pixels_of(image)), np.uint8)
            self._make(IMAGE, time_ns, image.header, JPEG_FORMAT, jpeg)
            return
        self._bag.write(name, time_ns, data)
        if name in ("board/description", "rig/description"):
            self._texts[name] = self._read(name, data).data
            self._describe_robot(time_ns)
        elif name == "joint_states" and self._transforms and abs(time_ns - self._moved_ns) > TRANSFORMS_NS:
            joints, self._moved_ns = self._read(name, data), time_ns
            angles = dict(zip(joints.name, joints.position.tolist(), strict=False))
            self._bag.write("tf", time_ns, self._transforms.serialised(joints.header.stamp, angles))

    def _describe_robot(self, time_ns: int) -> None:
        if len(self._texts) < 2:
            return
        size = parse_board_file(self._texts["board/description"], "board/description").size
        urdf = Rig(parse_yaml(self._texts["rig/description"], RigFile, "rig/description"), size).mechanism.xml
        if urdf != self._urdf:
            self._urdf, self._transforms = urdf, Transforms(urdf)
            stamp = TYPES.types["builtin_interfaces/msg/Time"](*divmod(time_ns, 10**9))
            self._make("robot_description", time_ns, urdf)
            self._bag.write("tf_static", time_ns, self._transforms.serialised(stamp, None))

    def _read(self, name: str, data: bytes) -> Any:
        return TYPES.deserialize_cdr(data, COPIED[name].kind)

    def _make(self, name: str, time_ns: int, *fields: Any) -> None:
        kind = MADE[name].kind
        self._bag.write(name, time_ns, bytes(TYPES.serialize_cdr(TYPES.types[kind](*fields), kind)))
