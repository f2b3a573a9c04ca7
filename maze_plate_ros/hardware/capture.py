"""The newest frame from a camera, through OpenCV."""

import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Image
from maze_plate_ros.errors import InputError

REOPEN_S = 0.5
MANUAL_EXPOSURE = 1
MAX_STAMP_AGE_S = 0.5

os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "1")  # A frozen camera blocks for 10 s otherwise.


class Frame(NamedTuple):
    bgr: Image
    captured: float
    """Unix seconds: the driver's stamp where there is one, and otherwise when the frame arrived."""
    arrived: float

    @property
    def rgb(self) -> Image:
        return np.asarray(cv2.cvtColor(self.bgr, cv2.COLOR_BGR2RGB), np.uint8)


def camera_path(name: str) -> Path:
    """`name` is a camera's number, or the path of a device or a stream."""
    path = Path(f"/dev/video{name}" if name.isdigit() else name)
    if not path.exists():
        cameras = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
        raise InputError(f"there is no camera at {path}. Cameras found: {cameras}.")
    if not (path.is_char_device() or path.is_fifo()):
        raise InputError(f"{path} is a file, not a live camera.")
    if not os.access(path, os.R_OK):
        raise InputError(f"no permission to use {path}. Run `sudo usermod -aG video $USER`, then log in again.")
    return path


def flicker_free_exposure_s(frame_hz: float, mains_hz: float) -> float:
    """One period of the lamps' flicker, so that every frame gathers the same light, if a frame has room for it."""
    return min(1 / (2 * mains_hz), 1 / frame_hz)


class Capture:
    """A thread reads every frame and keeps only the newest. It reopens the camera when it fails or freezes."""

    def __init__(self, name: str, size: tuple[int, int], mains_hz: float = 50) -> None:
        self._path, self._size, self._mains_hz = camera_path(name), size, mains_hz
        self._frame: Frame | None = None
        self._ready, self._closing = threading.Condition(), threading.Event()
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def next_frame(self, timeout_s: float) -> Frame | None:
        """The newest frame that has not been taken, or None if none comes in time."""
        with self._ready:
            self._ready.wait_for(lambda: self._frame is not None, timeout_s)
            frame, self._frame = self._frame, None
        return frame

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2)

    def _read(self) -> None:
        while not self._closing.is_set():
            is_device = self._path.is_char_device()
            camera = self._open_device() if is_device else cv2.VideoCapture(str(self._path), cv2.CAP_FFMPEG)
            while not self._closing.is_set() and camera.grab():
                arrived = time.time()
                age = time.monotonic() - camera.get(cv2.CAP_PROP_POS_MSEC) / 1000  # V4L2 stamps on that clock.
                decoded, bgr = camera.retrieve()
                if decoded:
                    with self._ready:
                        captured = arrived - age if is_device and 0 <= age < MAX_STAMP_AGE_S else arrived
                        self._frame = Frame(bgr, captured, arrived)  # type: ignore[arg-type]
                        self._ready.notify()
            camera.release()
            self._closing.wait(REOPEN_S)

    def _open_device(self) -> cv2.VideoCapture:
        """Takes the faster pixel format, raw if they tie. A camera ignores the controls that it lacks."""
        camera = cv2.VideoCapture(str(self._path), cv2.CAP_V4L2)

        def rate_in(pixel_format: str) -> float:
            camera.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*pixel_format))
            camera.set(cv2.CAP_PROP_FRAME_WIDTH, self._size[0])
            camera.set(cv2.CAP_PROP_FRAME_HEIGHT, self._size[1])
            camera.set(cv2.CAP_PROP_FPS, 2 * self._mains_hz)  # The driver takes the nearest rate that it has.
            return camera.get(cv2.CAP_PROP_FPS)

        frame_hz = max(rate_in(max(("YUYV", "MJPG"), key=rate_in)), 1)
        camera.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # With one, the driver drops every other frame.
        camera.set(cv2.CAP_PROP_AUTOFOCUS, 0)
        camera.set(cv2.CAP_PROP_AUTO_WB, 0)
        camera.set(cv2.CAP_PROP_AUTO_EXPOSURE, MANUAL_EXPOSURE)
        camera.set(cv2.CAP_PROP_EXPOSURE, round(1e4 * flicker_free_exposure_s(frame_hz, self._mains_hz)))
        return camera
