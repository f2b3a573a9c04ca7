"""Which pixels have the walls' colour, whatever that is."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.scanning.top_view import blurred, disc, magnitude, opened

MIN_CONTRAST = 0.14
THINNEST_M = 0.0014
HUE_NOISE, HUE_OF_SHADOWS = 0.06, 0.1
"""A hue counts when it differs by more than the first, plus the second for each unit of brightness."""
HUE_WEIGHT = 20
COLOURED_SHARE = 0.25
BROAD_SHADOW_M = 0.022
HIGHLIGHT_M = 0.0016


def wall_mask(contrast: Floats, usable: Mask, px_per_m: float) -> Mask:
    """`usable` leaves out the discs, which could outweigh the walls."""
    tones = blurred(contrast, 0.7)
    tones[..., 0] -= _broad_shadows(tones[..., 0], px_per_m)
    samples = tones[opened(usable & (magnitude(tones) > MIN_CONTRAST), 1.5 * THINNEST_M * px_per_m)][::3]
    if not len(samples):
        return np.zeros_like(usable)
    colour, weights = _wall_colour(samples)
    likeness = np.asarray(tones @ (colour * weights / (colour**2 @ weights)).astype(np.float32))
    foreign = magnitude(tones[..., 1:] - likeness[..., None] * colour[1:]) > 0.35 * np.linalg.norm(colour) + HUE_NOISE
    mask = ((likeness > 0.5) & ~foreign & usable).view(np.uint8)
    return np.asarray(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, disc(HIGHLIGHT_M * px_per_m)) > 0)


def has_hue(tones: Floats) -> Mask:
    """Where a difference in tone is more than shade."""
    return np.asarray(magnitude(tones[..., 1:]) > HUE_NOISE + HUE_OF_SHADOWS * np.abs(tones[..., 0]))


def _broad_shadows(brightness: Floats, px_per_m: float) -> Floats:
    element = np.ones((round(BROAD_SHADOW_M * px_per_m) | 1,) * 2, np.uint8)
    return np.asarray(np.minimum(cv2.morphologyEx(brightness, cv2.MORPH_CLOSE, element), 0))


def _wall_colour(samples: Floats) -> tuple[Floats, Floats]:
    """The colour, and the weight of each tone in telling it. A shadow is never lighter, and has no hue of its own."""
    lighter, tinted = samples[:, 0] > MIN_CONTRAST, has_hue(samples)
    if tinted.mean() > COLOURED_SHARE:
        return np.median(samples[tinted], axis=0).astype(np.float32), np.array([1, HUE_WEIGHT, HUE_WEIGHT])
    chosen = lighter if lighter.mean() > COLOURED_SHARE else samples[:, 0] <= np.median(samples[:, 0])
    return np.median(samples[chosen], axis=0).astype(np.float32), np.ones(3)
