"""Refusing pictures in which walls could be missed: blurred, cut off, or showing no floor."""

import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.floor import SAME_TONE
from maze_plate_ros.scanning.top_view import BLACK_LEVEL, TopView, blurred, magnitude
from maze_plate_ros.scanning.view import View

MAX_BLUR_PX = 3.0
"""The standard deviation of the blur, in pixels of the top view."""
PROBE_BLURS_PX = (1.0, 3.0)
FAINT_EDGES = 1.0
SHAKEN_SLOPE = 0.35
"""Shake flattens the steepest edges in one direction to less than this share of those in another."""
STEEPEST = 20
EDGE_PX = 2
MIN_FLOOR_SHARE = 0.2
BURNT_LEVEL, WASHED_LEVEL = 253, 60
GLARE_M, GLARE_SHARE = 0.016, 0.8
"""Glare is a pure white patch this wide, on a floor that has less than this share of its brightness."""


def check_sharp(top: TopView) -> None:
    """Blurring a sharp edge flattens it greatly, and a blurred one hardly at all."""
    light = np.exp(top.tones[..., 0])
    fine, coarse = (_slopes(blurred(light, sigma)) for sigma in PROBE_BLURS_PX)
    sharp, soft = (np.square(np.square(slopes)).mean(axis=1) + FAINT_EDGES for slopes in (fine, coarse))
    # Across an edge, the fourth power of the slope sums to the inverse cube of the edge's width.
    widening = math.hypot(MAX_BLUR_PX, PROBE_BLURS_PX[1]) / math.hypot(MAX_BLUR_PX, PROBE_BLURS_PX[0])
    unfocused = (soft > 2 * FAINT_EDGES) & (np.cbrt(sharp / soft) < widening)
    steepest = np.partition(np.abs(fine), -STEEPEST)[:, -STEEPEST]
    if unfocused.any() or steepest.min() < SHAKEN_SLOPE * steepest.max():
        raise InputError(
            "the picture is too blurred to show the walls. Focus the camera, hold it still, or move it closer."
        )


def check_framed(view: View) -> None:
    """A side that runs along the picture's edge was probably cut there, unless the picture is trimmed to all four."""
    u, v = view.corners.T
    margins = np.array([u, v, view.lens.width - 1 - u, view.lens.height - 1 - v])
    if 0 < ((margins < EDGE_PX).sum(axis=1) > 1).sum() < 4:
        raise InputError("the board runs off the edge of the picture. Is it cropped? It must show the whole rim.")


def check_not_burnt(top: TopView) -> None:
    """Where the floor is pure white and nothing is dark, glossy walls and pale holes have gone the floor's way."""
    levels, side = np.exp(top.tones[::2, ::2, 0]) - BLACK_LEVEL, round(GLARE_M * top.px_per_m / 2)
    darkest, usual = np.quantile(levels, (0.02, 0.5))
    if usual > BURNT_LEVEL and darkest > WASHED_LEVEL:
        raise InputError("the picture is overexposed, so walls and holes could be missed. Shorten the exposure.")
    if usual < GLARE_SHARE * BURNT_LEVEL and cv2.erode(levels, np.ones((side, side), np.uint8)).max() > BURNT_LEVEL:
        raise InputError("glare hides a part of the board. Move the lamp, or shade the board.")


def check_floor(contrast: Floats) -> None:
    if (magnitude(contrast[::4, ::4]) < SAME_TONE).mean() < MIN_FLOOR_SHARE:
        raise InputError("no plain floor shows between the corners. Are they the corners of the playing area?")


def _slopes(light: Floats) -> Floats:
    """(4, n) along both axes and both diagonals."""
    x, y = (cv2.Sobel(light, -1, *order)[::2, ::2].ravel() for order in ((1, 0), (0, 1)))
    return np.array([x, y, (x + y) * 0.5**0.5, (x - y) * 0.5**0.5])
