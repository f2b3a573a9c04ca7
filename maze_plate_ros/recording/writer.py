"""A rosbag2 folder in MCAP form, which stays readable while it grows."""

import math
from collections import Counter
from pathlib import Path
from typing import Any

from mcap.writer import Writer
from rosbags.interfaces import Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2.metadata import dump_qos_v8

from maze_plate_ros.errors import InputError
from maze_plate_ros.files import dump_yaml, write_text
from maze_plate_ros.recording.sound_file import SoundFile
from maze_plate_ros.recording.topics import COPIED, MADE, TYPES

BAG_FORMAT = 1
CHUNK_BYTES = 2**24
FOREVER = QosTime(9223372036, 854775807)


def check_unused(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists, and a bag is never overwritten. Record to another folder.")


class BagWriter:
    def __init__(self, folder: Path) -> None:
        check_unused(folder)
        self._folder, self._name = folder, "run_0.mcap"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = SoundFile(folder / self._name)
        except OSError as error:
            raise InputError(f"cannot record to {folder}: {error.strerror}.") from None
        self._writer = Writer(self._file, CHUNK_BYTES)  # type: ignore[arg-type]
        self._writer.start("ros2", "maze_plate_ros")
        self._held: list[tuple[int, str, bytes]] = []
        self._schemas: dict[str, int] = {}
        self._channels: dict[str, tuple[int, dict[str, str]]] = {}
        self._counts: Counter[str] = Counter()
        self._first_ns, self._last_ns = 2**63 - 1, 0

    @property
    def size(self) -> int:
        return self._file.tell()

    def write(self, name: str, time_ns: int, data: bytes) -> None:
        """Hold a serialised message until the next `commit`."""
        self._held.append((time_ns, name, data))

    def commit(self, until_ns: float = math.inf) -> None:
        """Write what arrived up to then, in order of time, as readers of a file without an index need it.

        Raises `OSError` when the disk is full. What was committed before stays readable.
        """
        held, self._held = sorted(self._held, key=lambda item: item[0]), []
        for time_ns, name, data in held:
            if time_ns > until_ns:
                self._held.append((time_ns, name, data))
                continue
            if name not in self._channels:
                self._add_channel(name)
            self._first_ns, self._last_ns = min(self._first_ns, time_ns), max(self._last_ns, time_ns)
            self._writer.add_message(self._channels[name][0], self._last_ns, data, time_ns)
            self._counts[name] += 1
        self._writer.flush()  # type: ignore[no-untyped-call]
        self._file.commit()
        try:
            write_text(self._folder / "metadata.yaml", dump_yaml({"rosbag2_bagfile_information": self._metadata()}))
        except InputError as error:
            raise OSError(0, str(error)) from None

    def close(self, finish: bool) -> None:
        """`finish` adds the index, with which players can seek."""
        try:
            if finish:
                self.commit()
                self._writer.finish()  # type: ignore[no-untyped-call]
                self._file.commit(ending=b"")
        finally:
            self._file.close()

    def _add_channel(self, name: str) -> None:
        kind, latched = (COPIED | MADE)[name]
        if kind not in self._schemas:
            definition = TYPES.generate_msgdef(kind, ros_version=2)[0]
            self._schemas[kind] = self._writer.register_schema(kind, "ros2msg", definition.encode())
        durability = QosDurability.TRANSIENT_LOCAL if latched else QosDurability.VOLATILE
        timing = FOREVER, FOREVER, QosLiveliness.AUTOMATIC, FOREVER
        profile = Qos(QosHistory.KEEP_LAST, 1 if latched else 10, QosReliability.RELIABLE, durability, *timing, False)
        qos = dump_qos_v8([profile])
        digest = TYPES.hash_rihs01(kind)
        notes = {"offered_qos_profiles": qos, "topic_type_hash": digest}
        about = {"name": f"/{name}", "type": kind, "serialization_format": "cdr", "offered_qos_profiles": qos}
        channel = self._writer.register_channel(f"/{name}", "cdr", self._schemas[kind], notes)
        self._channels[name] = channel, about | {"type_description_hash": digest}

    def _metadata(self) -> dict[str, Any]:
        """Version 8, which is what rosbag2 takes an MCAP file's channels to be when it holds no metadata itself."""

        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": min(self._first_ns, self._last_ns)},
                "duration": {"nanoseconds": max(self._last_ns - self._first_ns, 0)},
                "message_count": self._counts.total(),
            }

        return {
            "version": 8,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": [
                {"topic_metadata": about, "message_count": self._counts[name]}
                for name, (_, about) in self._channels.items()
            ],
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._name],
            "files": [{"path": self._name, **extent()}],
            "custom_data": {"maze_plate_format": str(BAG_FORMAT)},
            "ros_distro": "jazzy",
        }
