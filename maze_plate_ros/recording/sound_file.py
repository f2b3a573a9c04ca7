"""An MCAP file that is whole after every write, so that a killed recorder or a full disk leaves a bag that opens."""

import os
from pathlib import Path

from mcap.data_stream import RecordBuilder
from mcap.records import DataEnd, Footer
from mcap.writer import MCAP0_MAGIC


def _bare_ending() -> bytes:
    """The end of a file without an index. Readers then scan it."""
    records = RecordBuilder()
    DataEnd(0).write(records)
    Footer(summary_start=0, summary_offset_start=0, summary_crc=0).write(records)
    return bytes(records.end()) + MCAP0_MAGIC  # type: ignore[no-untyped-call]


ENDING = _bare_ending()


class SoundFile:
    """The stream for an MCAP writer. What it is given reaches the disk at `commit`, over the last ending."""

    def __init__(self, path: Path) -> None:
        self._file, self._length, self._pending = path.open("xb", buffering=0), 0, bytearray()

    def write(self, data: bytes) -> None:
        self._pending += data

    def tell(self) -> int:
        return self._length + len(self._pending)

    def flush(self) -> None:
        """The writer may call this in the middle of a record."""

    def commit(self, ending: bytes = ENDING) -> None:
        """After an `OSError`, the file is as it was at the last commit."""
        pending, self._pending = self._pending, bytearray()
        try:
            self._put(pending + ending)
        except OSError:
            self._file.truncate(self._length + len(ENDING))
            self._put(ENDING)
            raise
        self._length += len(pending)

    def close(self) -> None:
        self._file.close()

    def _put(self, data: bytes | bytearray) -> None:
        done = 0
        while done < len(data):
            done += os.pwrite(self._file.fileno(), memoryview(data)[done:], self._length + done)
