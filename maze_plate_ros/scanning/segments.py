"""Straight walls at any angle, fitted to a mask of strokes."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.scanning.top_view import depth

SQUARE_RAD = np.radians(2.5)
"""A wall this near to an axis is taken to run along it."""


def spine(mask: Mask) -> tuple[Floats, Floats]:
    """(n, 2) the pixels along the middle of the strokes, and the stroke's width at each."""
    deep = depth(mask)
    rows, columns = np.nonzero(mask & (deep >= cv2.dilate(deep, np.ones((3, 3), np.uint8)) - 0.45))
    return np.column_stack([columns, rows]).astype(float), 2 * deep[rows, columns] - 0.5


def fit_segments(mask: Mask, thickness_px: float) -> Floats:
    """(n, 2 ends, 2) in pixels. Each grows from the straightest stretch of spine that none explains yet."""
    points, _ = spine(mask)
    heading, straightness = _headings(points, mask.shape, thickness_px)
    unexplained, segments = np.ones(len(points), bool), []
    while unexplained.any():
        seed = int(np.argmax(np.where(unexplained, straightness, -1)))
        centre, direction, members = _grow(points, points[seed], heading[seed], thickness_px)
        along, across = _coordinates(points, centre, direction)
        first, last = along[members].min(), along[members].max()
        fresh = along[members & unexplained]
        unexplained &= np.hypot(across, along - np.clip(along, first, last)) > 0.7 * thickness_px
        unexplained[seed] = False
        if len(fresh) and np.ptp(fresh) > 0.4 * thickness_px:
            segments.append(centre + np.outer([first, last], direction))
    return np.reshape(segments, (-1, 2, 2))


def _headings(points: Floats, shape: tuple[int, ...], thickness_px: float) -> tuple[Floats, Floats]:
    """The direction of the spine about each point, and how nearly it lies on one line, from local moments."""
    columns, rows = points.astype(int).T
    drawn = np.zeros(shape, np.float32)
    drawn[rows, columns] = 1
    reach = max(round(thickness_px), 4)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(drawn, reach), (2 * reach + 1,) * 2)[rows, columns]
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.arange(-reach, reach + 1, dtype=np.float32)] * 2))
    moments = np.column_stack([x * x - y * y, 2 * x * y, x * x + y * y]) * (np.hypot(x, y) <= reach)[:, None]
    cosine, sine, spread = (windows.reshape(len(points), len(x)) @ moments).T
    angle = np.arctan2(sine, cosine) / 2
    return np.column_stack([np.cos(angle), np.sin(angle)]), np.hypot(cosine, sine) / (spread + reach**2)


def _grow(points: Floats, seed: Floats, direction: Floats, thickness_px: float) -> tuple[Floats, Floats, Mask]:
    """Fit a line to the unbroken run of points beside it, again and again as the run lengthens."""
    centre = seed
    for _ in range(4):
        along, across = _coordinates(points, centre, direction)
        beside = np.abs(across) <= max(0.25 * thickness_px, 1.5)
        if not beside.any():
            break
        steps = np.sort(along[beside])
        run = np.r_[0, np.cumsum(np.diff(steps) > max(thickness_px, 4))]
        steps = steps[run == run[np.abs(steps - (seed - centre) @ direction).argmin()]]
        members = beside & (along >= steps[0]) & (along <= steps[-1])
        centre = points[members].mean(axis=0)
        x, y = (points[members] - centre).T
        angle = np.arctan2(2 * x @ y, x @ x - y @ y) / 2
        square = np.rint(angle / (np.pi / 2)) * np.pi / 2
        if abs(angle - square) < min(SQUARE_RAD, 2 / (np.ptp(steps) + 1)):
            angle = square
        direction = np.array([np.cos(angle), np.sin(angle)])
    return centre, direction, members


def _coordinates(points: Floats, centre: Floats, direction: Floats) -> tuple[Floats, Floats]:
    offsets = points - centre
    return offsets @ direction, offsets @ (-direction[1], direction[0])
