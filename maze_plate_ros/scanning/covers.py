"""Refusing pictures in which something lies over the board."""

from typing import NoReturn

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.floor import HUE_EMPHASIS
from maze_plate_ros.scanning.top_view import TopView, blurred, depth, grown, magnitude, opened
from maze_plate_ros.scanning.wall_colour import DEEPEST_SHADOW, has_hue

FINGER_M = 0.014
MIN_COVER_M2 = 0.0006
"""Larger than a sticker, and smaller than a finger that reaches past the first wall."""
MIN_CONTRAST = 0.08
FLAT_SLOPE = 0.02
"""Change of tone in a pixel."""
WALL_REACH_M = 0.006
MAX_BARE_DETAIL = 0.02
NEIGHBOURS, NEIGHBOUR_CELLS = 7, 3.0
"""A post is compared with this many cells, no further off than this."""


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
        tone, beyond = np.median(tones[patch], axis=0), tones[grown(patch, 5) & ~grown(patch, 3), 0]
        # In a broad shadow, the floor between walls is bare too, but the shade goes on beyond them.
        shade = DEEPEST_SHADOW < tone[0] < 0 and (beyond < tone[0] / 2).mean() > 0.45
        if has_hue(tone) or (bare and not shade):
            _refuse(top, 2 * centres[label])


def check_posts(top: TopView, grid: Grid) -> None:
    """Whatever its colour, a cover leaves corners of cells that no wall meets and that differ from the floor nearby."""
    bare = ~(grid.east_wall[1:] | grid.east_wall[:-1] | grid.south_wall[:, 1:] | grid.south_wall[:, :-1])
    around = np.pad(bare, 1)
    sound = np.argwhere(~(around[1:, 1:] | around[1:, :-1] | around[:-1, 1:] | around[:-1, :-1])) + 0.5
    if bare.sum() < 2 or len(sound) < NEIGHBOURS:
        return
    cell_px, posts = len(top.tones) / grid.rows, np.argwhere(bare) + 1.0
    lit, odd = _lit_tones(top, cell_px * sound, 0.25 * cell_px), []
    for post, tone in zip(posts, _lit_tones(top, cell_px * posts, 0.1 * cell_px), strict=True):
        distances = magnitude(sound - post)
        nearest = np.argsort(distances)[:NEIGHBOURS]
        # Most of the cells must differ the same way, as some of them lie in the shade of their walls.
        low, high = np.quantile(lit[nearest] - tone, (0.35, 0.85), axis=0)
        if distances[nearest[-1]] < NEIGHBOUR_CELLS and magnitude(np.clip(0, low, high) * HUE_EMPHASIS) > MIN_CONTRAST:
            odd.append(post)
    if len(odd) > 1:  # The ball may lie on one.
        _refuse(top, cell_px * odd[len(odd) // 2][::-1])


def _lit_tones(top: TopView, places: Floats, reach_px: float) -> Floats:
    """About each row and column, the tone of the brighter part."""
    offsets = reach_px * (np.argwhere(np.ones((5, 5))) / 2 - 1)
    rows, columns = np.minimum(places[:, None] + offsets, np.subtract(top.tones.shape[:2], 1)).astype(int).T
    tones = top.tones[rows.T, columns.T]
    return np.asarray(np.take_along_axis(tones, tones[..., :1].argsort(axis=1)[:, 12:22], axis=1).mean(axis=1))


def _refuse(top: TopView, pixel: Floats) -> NoReturn:
    u, v = top.view.pixels(top.points(pixel, 0.0))
    raise InputError(
        f"something covers the board near pixel {u:.0f},{v:.0f}: a hand, glare or a deep shadow? "
        "Clear the view and take the picture again."
    )
