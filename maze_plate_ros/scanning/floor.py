"""The floor's own colour under uneven light, and how everything else differs from it."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.scanning.top_view import TopView, blurred, magnitude

SAMPLES_A_SIDE = 64
SAME_TONE = 0.15
HUE_EMPHASIS = np.array([1, 2, 2], np.float32)
"""Light changes a surface's hue less than its brightness."""
LOCAL_SAMPLES = 3.0
"""Soft shadows and glare are followed over this distance."""


def same_tone(difference: Floats) -> Mask:
    return np.asarray(magnitude(difference * HUE_EMPHASIS) < SAME_TONE)


def light_terms(rows: int, columns: int) -> Floats:
    """(rows * columns, 6) the terms of a quadratic, which describes a lamp and a lens's dark corners."""
    x, y = (axis.ravel() for axis in np.meshgrid(np.linspace(-1, 1, columns), np.linspace(-1, 1, rows)))
    return np.column_stack([np.ones_like(x), x, y, x * x, x * y, y * y])


def fit_light(terms: Floats, tones: Floats, chosen: Mask) -> Floats:
    """The smooth field that best fits the chosen tones. Where they say nothing, it stays level."""
    known, level = terms[chosen], np.diag(np.r_[1e-9, np.full(terms.shape[1] - 1, 0.002 * chosen.sum() + 1e-9)])
    return np.asarray(terms @ np.linalg.solve(known.T @ known + level, known.T @ tones[chosen]))


def floor_contrast(top: TopView) -> Floats:
    """The tones less those of the bare floor at the same place. The floor is the commonest colour."""
    step = max(top.tones.shape) // SAMPLES_A_SIDE
    small: Floats = np.asarray(cv2.blur(top.tones, (3, 3)), np.float32)[step // 2 :: step, step // 2 :: step]
    tones, terms = small.reshape(-1, 3), light_terms(*small.shape[:2])
    few = tones[::13]
    floor = few[same_tone(few - few[:, None]).sum(axis=1).argmax()]
    for _ in range(5):
        floor = fit_light(terms, tones, same_tone(tones - floor))
    field = floor.reshape(small.shape).astype(np.float32)
    for _ in range(3):
        weight = same_tone(small - field).astype(np.float32)
        total = blurred(weight, LOCAL_SAMPLES)[..., None] + 0.02
        field += blurred((small - field) * weight[..., None], LOCAL_SAMPLES) / total
    return np.asarray(top.tones - cv2.resize(field, top.tones.shape[1::-1]))
