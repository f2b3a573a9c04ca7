"""Photographs and videos as files."""

import os
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from maze_plate_ros.arrays import Image
from maze_plate_ros.errors import InputError

FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm", ".y4m")
CODECS = {".mp4": "mp4v", ".avi": "MJPG"}
"""Of the videos that are written."""
MAX_PIXELS = 120_000_000
MIN_SIDE_PX = 5
DARK_LEVEL, BLANK_LEVELS = 40, 12
"""Of 255: the least that a picture's brightest part must reach, and the least spread that it must have."""


def read_image(path: Path) -> Image:
    """The picture upright, as its EXIF data says, with white behind anything transparent."""
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Pillow warns of large pictures and of odd EXIF data.
            PIL.Image.open(path, formats=FORMATS) as file,
        ):
            if file.width * file.height > MAX_PIXELS:
                raise PIL.Image.DecompressionBombError
            picture = PIL.ImageOps.exif_transpose(file)
    except PIL.Image.DecompressionBombError:
        raise InputError(f"{path}: the picture is too large; the limit is {MAX_PIXELS // 10**6} megapixels.") from None
    except PIL.UnidentifiedImageError:
        raise InputError(f"{path}: this is not a readable picture. Save it as PNG or JPEG.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "the picture is damaged or cut short"
        raise InputError(f"{path}: {cause}.") from None
    if min(picture.size) < MIN_SIDE_PX:
        raise InputError(f"{path}: the picture is only {picture.width}x{picture.height} pixels.")
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them.
        picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = PIL.Image.alpha_composite(PIL.Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return np.array(picture.convert("RGB"))


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


class Video:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path}: No such file or directory.")
        os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
        self._path, self._capture = path, cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        self.frame_hz = max(self._capture.get(cv2.CAP_PROP_FPS), 1.0)

    def __iter__(self) -> Iterator[Image]:
        count = 0
        while (frame := self._capture.read())[0]:
            count += 1
            yield np.asarray(cv2.cvtColor(frame[1], cv2.COLOR_BGR2RGB), np.uint8)
        if not count:
            raise InputError(f"{self._path}: this is not a readable video.")


class VideoWriter:
    def __init__(self, path: Path, frame_hz: float) -> None:
        check_video_name(path)
        self._path, self._frame_hz, self._writer = path, frame_hz, cv2.VideoWriter()

    def write(self, image: Image) -> None:
        if not self._writer.isOpened():
            codec = cv2.VideoWriter.fourcc(*CODECS[self._path.suffix.lower()])
            if not self._writer.open(str(self._path), codec, self._frame_hz, image.shape[1::-1]):
                raise InputError(f"cannot write {self._path}.")
        self._writer.write(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))

    def close(self) -> None:
        self._writer.release()


def check_video_name(path: Path) -> None:
    if path.suffix.lower() not in CODECS:
        raise InputError(f"{path}: a video's name must end in {' or '.join(CODECS)}.")


def check_exposure(image: Image) -> None:
    """Refuse a picture in which nothing could be made out."""
    step = max(max(image.shape[:2]) // 640, 1)
    darkest, brightest = np.percentile(image[::step, ::step].max(axis=2), (0.01, 99.5))
    if brightest < DARK_LEVEL:
        raise InputError("the picture is too dark. Add light, or lengthen the exposure.")
    if brightest - darkest < BLANK_LEVELS:
        raise InputError("the picture is blank or overexposed.")
