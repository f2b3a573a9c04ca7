"""Reading one rig's topics out of a bag, in MCAP or sqlite3 form."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rosbags.highlevel import AnyReader

from maze_plate_ros.errors import InputError
from maze_plate_ros.recording.topics import COPIED, MADE, RAW_IMAGE, TYPES

ANCHOR = "/board/description"
KINDS = {name: topic.kind for name, topic in (COPIED | MADE).items()} | {RAW_IMAGE: "sensor_msgs/msg/Image"}


class Entry(NamedTuple):
    name: str
    received: float
    message: Any


class Bag:
    def __init__(self, path: Path, namespace: str | None = None) -> None:
        """`path` is the bag's folder or one of its files. `namespace` picks a rig where there are several."""
        self.path = path = path.parent if path.name == "metadata.yaml" else path
        if not path.exists():
            raise InputError(f"{path}: No such file or directory.")
        self._parts = [path]
        if path.is_dir() and not (path / "metadata.yaml").exists():  # Its recorder did not finish.
            self._parts = sorted([*path.glob("*.mcap"), *path.glob("*.db3")])
        if not self._parts:
            raise InputError(f"{path}: this folder is no bag. It holds no .mcap or .db3 file.")
        with self._opened() as reader:
            topics = {connection.topic for connection in reader.connections if connection.msgcount}
        rigs = sorted(topic.removesuffix(ANCHOR) for topic in topics if topic.endswith(ANCHOR))
        wanted = [rig for rig in rigs if namespace is None or rig.strip("/") == namespace.strip("/")]
        if len(wanted) != 1:
            choices = ", ".join(f"'{rig or '/'}'" for rig in rigs)
            advice = f"Pick one of {choices} with --namespace" if rigs else f"It has no topic {ANCHOR[1:]}"
            raise InputError(f"{path}: the bag does not hold one run of a maze plate. {advice}.")
        self._prefix = wanted[0] + "/"
        self.names = {topic.removeprefix(self._prefix) for topic in topics if topic.startswith(self._prefix)}

    def entries(self, names: Sequence[str]) -> Iterator[Entry]:
        """In the order of their arrival."""
        wanted = {(self._prefix + name, KINDS[name]) for name in names}
        with self._opened() as reader:
            connections = [one for one in reader.connections if (one.topic, one.msgtype) in wanted]
            for connection, time_ns, data in reader.messages(connections) if connections else ():
                name = connection.topic.removeprefix(self._prefix)
                yield Entry(name, time_ns / 1e9, TYPES.deserialize_cdr(data, connection.msgtype))

    @contextmanager
    def _opened(self) -> Iterator[AnyReader]:
        try:
            with AnyReader(self._parts, default_typestore=TYPES) as reader:
                yield reader
        except Exception as error:  # The storage libraries share no error type.
            cause = str(error).splitlines()[0].removesuffix(".") if str(error) else type(error).__name__
            raise InputError(f"{self.path}: not a readable bag: {cause:.200}.") from None
