"""A conversation with the firmware."""

import os
import select
import termios
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

from maze_plate_ros.hardware import protocol
from maze_plate_ros.hardware.ports import LinkError, find_port, open_port
from maze_plate_ros.hardware.protocol import Cause, FirmwareSettings, Frame, Kind, Status

__all__ = ["Cause", "FirmwareSettings", "Link", "LinkError", "Status", "find_port"]

HELLO_TIMEOUT_S = 4.0
STORE_TIMEOUT_S = 2.0
RETRY_S = 0.25
STALL_S = 0.1
KEPT_STATUSES = 1024


class Link:
    """The sole connection to one board, for one thread. Connecting leaves the board disarmed.

    `arm`, `disarm`, `send_pulses` and `ping` never block. Each returns the sequence number that the board will
    echo, which counts up from 1. Of a burst that outruns the replies, the newest message is answered.
    """

    def __init__(self, port: str) -> None:
        self.port = port
        self._serial = open_port(port)
        self._decoder = protocol.Decoder()
        self._statuses: deque[Status] = deque(maxlen=KEPT_STATUSES)
        self._identity: Frame | None = None
        self._sequence = self._armed_by = 0
        self._waiting_since: float | None = None
        try:
            # FTDI adapters otherwise hold replies for 16 ms. Other ports refuse the call.
            with suppress(ValueError, NotImplementedError):
                self._serial.set_low_latency_mode(True)
            self.settings = self._ask(Kind.HELLO, b"", HELLO_TIMEOUT_S)
        except BaseException:
            self._serial.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fileno(self) -> int:
        """Readable when replies arrive. Sending also collects them, so `poll` before waiting."""
        return self._serial.fileno()

    def arm(self) -> int:
        self._armed_by = self._send(Kind.ARM)
        return self._armed_by

    def shows_disarming(self, status: Status) -> bool:
        """Whether the board has disarmed since the last `arm`, rather than not yet heard of it."""
        return not status.armed and status.sequence >= self._armed_by

    def disarm(self) -> int:
        return self._send(Kind.DISARM)

    def ping(self) -> int:
        """Ask for a status. This does not keep the board armed."""
        return self._send(Kind.PING)

    def send_pulses(self, a_us: int, b_us: int) -> int:
        """Aim the servos on pins 9 and 10. While replies are overdue a ping goes instead, as it cannot go stale."""
        self._receive()
        if self._waiting_since is not None and time.monotonic() - self._waiting_since > STALL_S:
            return self.ping()
        return self._send(Kind.PULSES, protocol.pack_pulses(a_us, b_us))

    def poll(self) -> list[Status]:
        """The replies since the last call, oldest first."""
        self._receive()
        statuses = list(self._statuses)
        self._statuses.clear()
        return statuses

    def store(self, settings: FirmwareSettings) -> None:
        """Keep `settings` in the EEPROM of a disarmed board, which then moves to the new trim."""
        payload = protocol.pack_settings(settings)
        if payload != protocol.pack_settings(self.settings):
            self.settings = self._ask(Kind.STORE, payload, STORE_TIMEOUT_S)
        if payload != protocol.pack_settings(self.settings):
            raise LinkError(
                f"the board on {self.port} did not keep the settings. Disarm it first; if it was, its EEPROM is worn."
            )

    def close(self) -> None:
        """Disarm and release the port. A link that has already failed closes quietly."""
        with suppress(LinkError):
            sequence = self.disarm()
            deadline = time.monotonic() + STALL_S
            while all(status.sequence != sequence for status in self.poll()) and time.monotonic() < deadline:
                self._wait(deadline)
            with self._guard():
                self._serial.reset_output_buffer()  # Closing would wait for a stuck port to drain.
        with suppress(OSError):
            self._serial.close()

    def _ask(self, kind: Kind, payload: bytes, timeout_s: float) -> FirmwareSettings:
        """Repeat a message until the board answers it with its identity."""
        first = self._sequence + 1
        deadline = time.monotonic() + timeout_s
        while time.monotonic() < deadline:
            self._send(kind, payload)
            retry = time.monotonic() + RETRY_S
            while time.monotonic() < retry:
                self._wait(retry)
                self._receive()
                if self._identity and first <= self._identity.sequence <= self._sequence:
                    return self._settings_of(self._identity)
        raise LinkError(
            f"no answer from the firmware on {self.port} in {timeout_s:g} s. "
            "If this is the right port, upload the firmware with `maze-plate flash`."
        )

    def _settings_of(self, identity: Frame) -> FirmwareSettings:
        version, settings = protocol.unpack_version(identity), protocol.unpack_settings(identity)
        if version != protocol.VERSION or settings is None:
            raise LinkError(
                f"the board on {self.port} has firmware version {version}, and this program needs version "
                f"{protocol.VERSION}. Run `maze-plate flash`."
            )
        return settings

    def _send(self, kind: Kind, payload: bytes = b"") -> int:
        self._sequence = (self._sequence + 1) % 2**32
        data = protocol.encode(Frame(kind, self._sequence, payload))
        with self._guard():
            # pyserial's own write spins while a port is full, even with no timeout.
            try:
                written = os.write(self.fileno(), data)
            except BlockingIOError:
                written = 0
        if written < len(data):
            raise LinkError(f"{self.port} has stopped taking data. Unplug the Arduino and plug it in again.")
        if self._waiting_since is None:
            self._waiting_since = time.monotonic()
        return self._sequence

    def _receive(self) -> None:
        with self._guard():
            data = self._serial.read(4096)
        for frame in self._decoder.feed(data):
            if frame.kind == Kind.IDENTITY:
                self._identity = frame
            elif status := protocol.unpack_status(frame):
                self._statuses.append(status)
            self._waiting_since = None if frame.sequence == self._sequence else time.monotonic()

    def _wait(self, deadline: float) -> None:
        with self._guard():
            select.select([self], [], [], max(0.0, deadline - time.monotonic()))

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except (OSError, termios.error) as error:
            raise LinkError(f"lost the connection to {self.port}. Is the USB cable plugged in?") from error
