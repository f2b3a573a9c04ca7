"""Keeps the link to the firmware, and lets tilts through only between `arm` and the first fault."""

import math
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager

from maze_plate_ros.arrays import Tilt
from maze_plate_ros.hardware.drive import AccelerationCap, PulseMap, firmware_settings, linear_drive
from maze_plate_ros.hardware.link import Link, LinkError, find_port
from maze_plate_ros.hardware.protocol import Cause, Status
from maze_plate_ros.rig.rig import Rig

COMMAND_TIMEOUT_S = 0.15
REPLY_TIMEOUT_S = 0.3
PING_S, RECONNECT_S = 0.05, 0.5
WILD_TILTS = 2.0
"""A command beyond this many times the tilt limit is a fault, where a lesser excess is clipped."""

_CAUSES = {
    Cause.STOP_BUTTON: "the stop button was pressed",
    Cause.SILENCE: "the firmware heard no commands",
}
RESET = "the board reset; if the servos were moving, they need a supply of their own"


class Driver:
    """Times are in seconds on a monotonic clock."""

    def __init__(self, rig: Rig, port: str, now: float) -> None:
        """Connects at once, so that a wrong port or firmware is refused. An empty `port` is searched for."""
        self._rig, self._port, self._cap = rig, port, AccelerationCap(rig.dynamics)
        self._max_tilt = rig.mechanism.max_tilt_rad
        self._cap.shape(now, (0.0, 0.0))
        self._reconnecting: Future[Link] | None = None
        self._threads = ThreadPoolExecutor(1)
        self.armed = False
        self.fault: str | None = None
        """Why the plate was last stopped, until it is armed again."""
        self.status: Status | None = None
        self._commanded = self._pinged = self._replied = self._retry_at = math.inf
        self._link: Link | None = None
        self._adopt(self._connect())

    @property
    def connected(self) -> bool:
        return self._link is not None

    @property
    def tilt(self) -> Tilt:
        return self._cap.tilt if self.armed else (0.0, 0.0)

    def arm(self, now: float) -> str | None:
        """Let commands through, or say why not."""
        self.update(now)
        if not self._link:
            return f"the board is not connected: {self.fault}"
        if self.status and self.status.button_down:
            return "the stop button is held down"
        if not self.armed:
            self.armed, self.fault, self._commanded = True, None, now
            self._cap.reset(now)
            with self._dropping_on_failure(now):
                self._link.arm()
        return None if self.armed else self.fault

    def disarm(self, now: float, fault: str | None = None) -> None:
        self.armed, self.fault = False, fault or self.fault
        with self._dropping_on_failure(now):
            if self._link:
                self._link.disarm()

    def command(self, tilt: Tilt, now: float) -> None:
        if not (self.armed and self._link):
            return
        if not all(abs(angle) <= WILD_TILTS * self._max_tilt for angle in tilt):
            self.disarm(now, f"a command was out of range: roll {tilt[0]:.3g}, pitch {tilt[1]:.3g} rad")
            return
        self._commanded = now
        with self._dropping_on_failure(now):
            self._link.send_pulses(*self._pulses(self._cap.shape(now, tilt)))

    def update(self, now: float) -> None:
        """Call often: this is what notices faults, and reconnects."""
        if not self._link:
            self._try_reconnecting(now)
            return
        with self._dropping_on_failure(now):
            for status in self._link.poll():
                self._take(status, now)
            if now - self._pinged > PING_S:
                self._pinged, self._replied = now, min(self._replied, now)
                self._link.ping()
        if not self._link:
            return
        if now - self._replied > REPLY_TIMEOUT_S:
            self._drop_link("the board stopped answering; it may have reset or lost its cable", now)
        elif self.armed and now - self._commanded > COMMAND_TIMEOUT_S:
            self.disarm(now, "commands stopped arriving from the controller")

    def close(self) -> None:
        self._threads.shutdown()
        if self._reconnecting and not self._reconnecting.exception():
            self._link = self._reconnecting.result()
        if self._link:
            self._link.close()

    def _connect(self) -> Link:
        """A calibrated rig's level and limits go into the firmware, which enforces them without the host."""
        link = Link(self._port or find_port())
        if drive := self._rig.file.drive:
            try:
                link.store(firmware_settings(drive, self._max_tilt))
            except LinkError:
                link.close()
                raise
        return link

    def _adopt(self, link: Link) -> None:
        file = self._rig.file
        self._pulses = PulseMap(file.drive or linear_drive(link.settings.trim_us, file.urdf.max_tilt_deg))
        self._link, self.status = link, None
        self._pinged, self._replied = -math.inf, math.inf

    def _take(self, status: Status, now: float) -> None:
        """`_replied` is when the oldest unanswered ping went out."""
        rebooted = self.status is not None and 0 < self.status.uptime_ms - status.uptime_ms < 2**31
        self.status, self._replied = status, math.inf
        if rebooted:
            self.disarm(now, RESET)
        elif self.armed and self._link and self._link.shows_disarming(status):
            self.disarm(now, _CAUSES.get(status.cause, RESET))

    @contextmanager
    def _dropping_on_failure(self, now: float) -> Iterator[None]:
        try:
            yield
        except LinkError as error:
            self._drop_link(f"the serial link failed: {error}", now)

    def _drop_link(self, fault: str, now: float) -> None:
        if self._link:
            self._link.close()
        self._link, self.armed, self.fault, self._retry_at = None, False, fault, now + RECONNECT_S

    def _try_reconnecting(self, now: float) -> None:
        """In a thread, since waiting out the bootloader takes seconds."""
        if self._reconnecting is None:
            if now >= self._retry_at:
                self._reconnecting = self._threads.submit(self._connect)
        elif self._reconnecting.done():
            attempt, self._reconnecting, self._retry_at = self._reconnecting, None, now + RECONNECT_S
            if not isinstance(attempt.exception(), LinkError):
                self._adopt(attempt.result())
