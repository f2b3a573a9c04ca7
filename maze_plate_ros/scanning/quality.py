"""Refusing pictures in which walls could be missed: blurred ones, and those with something in the way."""

import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.top_view import TopView, blurred, depth, grown, magnitude, opened
from maze_plate_ros.scanning.wall_colour import has_hue

MAX_BLUR_PX = 3.0
"""The standard deviation of the blur, in pixels of the top view."""
PROBE_BLURS_PX = (1.0, 3.0)
STRONGEST_SHARE = 0.02
FINGER_M = 0.014
MIN_COVER_M2 = 0.0006
"""Larger than a sticker, and smaller than a finger that reaches past the first wall."""
MIN_CONTRAST = 0.08
FLAT_SLOPE = 0.02
"""Change of tone in a pixel."""
WALL_REACH_M = 0.006
MAX_BARE_DETAIL = 0.02


def check_sharp(top: TopView) -> None:
    """Blurring a sharp edge flattens it greatly, and a blurred one hardly at all. Shake blurs only one way."""
    light = np.exp(top.tones[..., 0])
    fine, coarse = (blurred(light, sigma) for sigma in PROBE_BLURS_PX)
    for order in ((1, 0), (0, 1)):
        sharp, soft = (np.abs(cv2.Sobel(each, -1, *order))[::2, ::2] for each in (fine, coarse))
        ratio = (np.quantile(sharp, 1 - STRONGEST_SHARE / 2) + 1) / (np.quantile(soft, 1 - STRONGEST_SHARE / 2) + 1)
        if ratio < math.hypot(MAX_BLUR_PX, PROBE_BLURS_PX[1]) / math.hypot(MAX_BLUR_PX, PROBE_BLURS_PX[0]) < soft.max():
            raise InputError(
                "the picture is too blurred to show the walls. Focus the camera, hold it still, or move it closer."
            )


def check_uncovered(top: TopView, contrast: Floats, discs: Mask) -> None:
    """A broad patch that is not floor is in the way, unless it is mere shade with the board showing through."""
    tones, scale = blurred(contrast, 1.5)[::2, ::2], top.px_per_m / 2
    patches = (magnitude(tones) > MIN_CONTRAST) & ~discs[::2, ::2]
    slope = np.hypot(*(magnitude(np.asarray(cv2.Sobel(tones, -1, *order, scale=1 / 16))) for order in ((1, 0), (0, 1))))
    flat = slope < max(FLAT_SLOPE, 2 * np.quantile(slope, 0.25))
    broad = opened(patches & flat, 0.7 * FINGER_M * scale)
    closed = depth(grown(broad, WALL_REACH_M * scale)) > WALL_REACH_M * scale
    count, labels, boxes, centres = cv2.connectedComponentsWithStats(closed.view(np.uint8))
    for label in range(1, count):
        if boxes[label, cv2.CC_STAT_AREA] < MIN_COVER_M2 * scale**2:
            continue
        patch = labels == label
        if depth(patch).max() < FINGER_M * scale / 2:
            continue
        outline = grown(patch, 2) & ~patch
        bare = (~flat[patch]).mean() < MAX_BARE_DETAIL and (~flat[outline]).mean() > 0.8
        if bare or has_hue(np.median(tones[patch], axis=0)):
            u, v = top.view.pixels(top.points(2 * centres[label], 0.0))
            raise InputError(
                f"something covers the board near pixel {u:.0f},{v:.0f}: a hand, glare or a deep shadow? "
                "Clear the view and take the picture again."
            )
