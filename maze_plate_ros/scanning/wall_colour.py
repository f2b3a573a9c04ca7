"""Which pixels have the walls' colour, whatever that is."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.scanning.top_view import blurred, magnitude, opened

MIN_CONTRAST = 0.14
THINNEST_M = 0.0014
HUE_NOISE, HUE_OF_SHADOWS = 0.06, 0.1
"""A hue counts when it differs by more than the first, plus the second for each unit of brightness."""
FAINT_HUE_SHARE = 0.2
HUE_WEIGHT = 20
COLOURED_SHARE = 0.25
BROAD_SHADOW_M, DEEPEST_SHADOW = 0.026, -1.0
FOREIGN_HUE = 0.35
"""As a share of the walls' contrast. Stickers and balls differ by more."""


def wall_likeness(contrast: Floats, usable: Mask, px_per_m: float) -> Floats:
    """0 for the floor's colour and 1 for the walls'. `usable` leaves out the discs, which could outweigh the walls."""
    tones = blurred(contrast, 0.7)
    tones[..., 0] -= _broad_shadows(tones[..., 0], px_per_m)
    samples = tones[opened(usable & (magnitude(tones) > MIN_CONTRAST), 1.5 * THINNEST_M * px_per_m)][::3]
    if not len(samples):
        return np.zeros(usable.shape)
    colour, weights = _wall_colour(samples)
    likeness = np.asarray(tones @ (colour * weights / (colour**2 @ weights)).astype(np.float32))
    foreign = (
        magnitude(tones[..., 1:] - likeness[..., None] * colour[1:]) > FOREIGN_HUE * np.linalg.norm(colour) + HUE_NOISE
    )
    return np.asarray(likeness * (usable & ~foreign))


def has_hue(tones: Floats) -> Mask:
    """Where a difference in tone is more than shade."""
    return np.asarray(magnitude(tones[..., 1:]) > HUE_NOISE + HUE_OF_SHADOWS * np.abs(tones[..., 0]))


def _broad_shadows(brightness: Floats, px_per_m: float) -> Floats:
    element = np.ones((round(BROAD_SHADOW_M * px_per_m) | 1,) * 2, np.uint8)
    lit = cv2.dilate(brightness, element, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
    return np.asarray(np.clip(cv2.erode(lit, element), DEEPEST_SHADOW, 0))


def _wall_colour(samples: Floats) -> tuple[Floats, Floats]:
    """The colour, and the weight of each tone in telling it. A shadow is never lighter, and has no hue of its own."""
    lighter, tinted = samples[:, 0] > MIN_CONTRAST, has_hue(samples)
    if tinted.mean() <= COLOURED_SHARE and np.quantile(samples[:, 0], 0.25) > DEEPEST_SHADOW:
        # All else could be shadows, so a fainter tint will do, as of wooden walls on a wooden floor.
        tinted = magnitude(samples[:, 1:]) > FAINT_HUE_SHARE * np.abs(samples[:, 0]) + HUE_NOISE / 3
    if tinted.mean() > COLOURED_SHARE:
        return np.median(samples[tinted], axis=0).astype(np.float32), np.array([1, HUE_WEIGHT, HUE_WEIGHT])
    chosen = lighter if lighter.mean() > COLOURED_SHARE else samples[:, 0] <= np.median(samples[:, 0])
    return np.median(samples[chosen], axis=0).astype(np.float32), np.ones(3)
