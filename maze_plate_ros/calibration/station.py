"""The rig as calibration sees it: pulses go out, and each camera frame comes back as a sample."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Protocol

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.board.reading import read_or_generate
from maze_plate_ros.hardware.capture import Capture, Frame
from maze_plate_ros.hardware.link import Cause, FirmwareSettings, Link, LinkError
from maze_plate_ros.perception.tracker import Sighting, Tracker
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import hardware_rig, read_rig_file

SAFE_PULSES_US = (600, 2400)
BLIND_S = 0.3
FIRST_FRAME_S = 5.0
MOVE_US_S = 400.0


class CalibrationError(Exception):
    """A step could not measure what it needs. The message says what to mend."""


class Dialogue(Protocol):
    attended: bool

    def say(self, text: str) -> None: ...

    def confirm(self, text: str) -> None:
        """Returns once the user agrees to what is about to happen."""

    def ask(self, text: str) -> str:
        """The user's answer."""

    def pick_ball(self, image: Image, found: Point | None) -> Point | None:
        """A pixel on the ball: the user's, or else `found`."""


class Sample(NamedTuple):
    time: float
    tilt_deg: Floats
    ball: Floats
    """NaN where it is not seen."""


def mounted_rig(name: str | None, board: str | None) -> Rig:
    """The rig to measure or check. Without a board, the whole of a fixed plate, or else one for 10x10 cells."""
    file = read_rig_file(hardware_rig(name))
    mounted = read_or_generate(board or "maze", 0)
    rig = Rig(file, mounted.size if board else file.urdf.fixed_area or mounted.size)
    rig.check_drivable(mounted.name)
    return rig


def awaited_frame(capture: Capture) -> Frame:
    if not (frame := capture.next_frame(FIRST_FRAME_S)):
        raise CalibrationError("the camera is sending no frames. Is another program using it?")
    return frame


class Station:
    def __init__(self, link: Link, capture: Capture, rig: Rig, lens: Lens) -> None:
        self.link, self._capture, self.lens = link, capture, lens
        self.pulses: Floats = np.array(link.settings.trim_us, float)
        self.use(rig)

    def use(self, rig: Rig) -> None:
        self.rig = rig
        self._tracker: Tracker | None = None

    def frame(self) -> Frame:
        self.link.ping()
        if any(status.button_down for status in self.link.poll()):
            raise CalibrationError("the stop button was pressed.")
        return awaited_frame(self._capture)

    def sight(self, frame: Frame) -> Sighting | None:
        lens = self.lens.for_image(*frame.bgr.shape[1::-1])
        if not self._tracker or self._tracker.lens != lens:
            self._tracker = Tracker(self.rig, lens)
        return self._tracker.track(frame.rgb)

    def ball_pixel(self) -> Point | None:
        seen = self.sight(self.frame())
        return self._tracker.pixel_of(seen, seen.ball) if self._tracker and seen and seen.ball else None

    def allow(self, centre_us: Floats, reach_us: Floats) -> None:
        """Level the plate at `centre_us`, and have the firmware refuse pulses further from it than `reach_us`."""
        pairs = np.clip(np.rint([centre_us, centre_us - reach_us, centre_us + reach_us]), *SAFE_PULSES_US)
        self.link.store(FirmwareSettings(*(tuple(pair) for pair in pairs.astype(int).tolist())))  # type: ignore[arg-type]

    @contextmanager
    def moving(self) -> Iterator[None]:
        """Armed for the length of the block, and level again after it, however it ends."""
        self.sight(self.frame())  # Loading the tracker's kernels takes longer than the firmware waits.
        self.pulses = np.array(self.link.settings.trim_us, float)
        self.link.arm()
        try:
            yield
            self.glide(np.array(self.link.settings.trim_us, float))
        finally:
            with suppress(LinkError):
                self.link.disarm()

    def step(self, pulses: Floats) -> Sample:
        """Send `pulses`, and return the next frame that shows the plate."""
        self.pulses, deadline = pulses.copy(), time.monotonic() + BLIND_S
        while time.monotonic() < deadline:
            self.link.send_pulses(*np.rint(pulses).astype(int).tolist())
            frame = self._capture.next_frame(0.1)
            for status in self.link.poll():
                if self.link.shows_disarming(status):
                    causes = {Cause.STOP_BUTTON: "the stop button was pressed", Cause.SILENCE: "this computer stalled"}
                    raise CalibrationError(causes.get(status.cause, "the board reset; run `maze-plate doctor`") + ".")
            if frame and (seen := self.sight(frame)):
                return Sample(frame.arrived, np.degrees(seen.tilt), np.array(seen.ball or (math.nan, math.nan)))
        raise CalibrationError("the plate's markers went out of view. Clear the view, or move the camera back.")

    def hold(self, seconds: float) -> list[Sample]:
        samples = [self.step(self.pulses)]
        while samples[-1].time - samples[0].time < seconds:
            samples.append(self.step(self.pulses))
        return samples

    def glide(self, pulses: Floats) -> None:
        """Move there gently."""
        start, began = self.pulses, time.monotonic()
        duration = float(np.abs(pulses - start).max()) / MOVE_US_S
        while (elapsed := time.monotonic() - began) < duration:
            self.step(start + (pulses - start) * elapsed / duration)
        self.pulses = pulses.copy()

    def settled_tilt(self) -> Floats:
        """In degrees, once the slowest rig's delay and response have passed."""
        samples = self.hold(0.7)
        return np.asarray(np.mean([s.tilt_deg for s in samples if s.time > samples[-1].time - 0.15], axis=0))
