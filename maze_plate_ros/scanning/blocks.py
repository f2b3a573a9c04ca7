"""Reading which cells of a straightened grid are solid."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.scanning.floor import fit_light, light_terms
from maze_plate_ros.scanning.lattice import Cells
from maze_plate_ros.scanning.top_view import magnitude
from maze_plate_ros.scanning.wall_colour import has_hue

PATCH_CELLS = 0.7
PATCH_SAMPLES = 6
LIT_RANKS = slice(24, 33)
"""Of a patch's samples from dark to bright: those that are clear of shadows but not a highlight."""
SHADOW_DISCOUNT = np.array([0.5, 1.0, 1.0])
MIN_CONTRAST = 0.08
MATCH = 0.45
"""A sample has a solid cell's colour if it is this near, as a share of the way to the floor's."""
SOLID_SHARE, OPEN_SHARE = 0.8, 0.65
"""A solid cell has that colour nearly all over. Less than the second is the ball, a shadow or a wall's side."""
MAX_STRANGE = 4
"""Two marked cells and two under the ball may have other colours."""
CLEAR_MAJORITY = 2 / 3


def read_blocks(cells: Cells) -> Mask | None:
    """(rows, columns), true where solid; None unless the cells are clearly of two kinds."""
    patches = _patches(cells) * SHADOW_DISCOUNT
    shape, patches = patches.shape[:2], patches.reshape(-1, PATCH_SAMPLES**2, 3)
    order = patches[..., 0].argsort(axis=1)[:, LIT_RANKS, None]
    lit = np.take_along_axis(patches, order, axis=1).mean(axis=1)
    if not (split := _two_kinds(lit, shape)):
        return None
    second, first_colour, step = split
    second_is_solid = _is_solid(second.reshape(shape))
    misses = magnitude(patches - (first_colour + second_is_solid * step)[:, None])
    share = (misses < MATCH * np.linalg.norm(step)).mean(axis=1)
    misfit = lit - first_colour - second[:, None] * step
    strange = (magnitude(misfit) > MATCH * np.linalg.norm(step)) | has_hue(misfit / SHADOW_DISCOUNT)
    doubtful = (share > OPEN_SHARE) & (share < SOLID_SHARE)
    if doubtful.any() or strange.sum() > MAX_STRANGE or not (share >= SOLID_SHARE).any():
        return None
    return np.asarray(share >= SOLID_SHARE).reshape(shape)


def _patches(cells: Cells) -> Floats:
    samples = cells.samples
    spots = (samples * (0.5 + PATCH_CELLS * ((np.arange(PATCH_SAMPLES) + 0.5) / PATCH_SAMPLES - 0.5))).astype(int)
    split = cv2.blur(cells.tones, (samples // 10 | 1,) * 2).reshape(
        len(cells.tones) // samples, samples, -1, samples, 3
    )
    return np.asarray(split[:, spots][:, :, :, spots].transpose(0, 2, 1, 3, 4))


def _two_kinds(lit: Floats, shape: tuple[int, ...]) -> tuple[Mask, Floats, Floats] | None:
    """Which cells are of the second kind, the first kind's colour at each cell, and the step to the second's."""
    table = lit.reshape(*shape, 3)
    jumps = np.vstack([np.diff(table, axis=axis).reshape(-1, 3) for axis in (0, 1)])
    # The ball makes up to eight large jumps between neighbours.
    step = jumps[np.argsort(-magnitude(jumps))[min(max(9, len(jumps) // 12), len(jumps) // 4)]]
    if np.linalg.norm(step) < MIN_CONTRAST:
        return None
    along = (lit - np.median(lit, axis=0)) @ step / (step @ step)
    if (along < -0.5).sum() > (along > 0.5).sum():
        step, along = -step, -along
    terms, usual = light_terms(*shape), np.ones(len(lit), bool)
    for _ in range(4):
        second = along > 0.5
        first_colour = fit_light(terms, lit - second[:, None] * step, usual)
        if not second.any() or np.linalg.norm(step := np.median((lit - first_colour)[second], axis=0)) < MIN_CONTRAST:
            return None
        along = (lit - first_colour) @ step / (step @ step)
        usual = magnitude(lit - first_colour - (along > 0.5)[:, None] * step) < np.linalg.norm(step) / 2
    return along > 0.5, first_colour, step


def _is_solid(kind: Mask) -> bool:
    """Whether the marked cells are the solid ones: a frame with posts, the clear minority, or the more scattered."""
    for marked in (True, False):
        cells = kind == marked
        framed = cells.size - cells[1:-1, 1:-1].size - (cells.sum() - cells[1:-1, 1:-1].sum()) <= 4
        if framed and cells[::2, ::2].all():
            return marked
    if max(kind.mean(), 1 - kind.mean()) > CLEAR_MAJORITY:
        return bool(kind.mean() < 0.5)
    marked_pieces, other_pieces = (cv2.connectedComponents(k.view(np.uint8), connectivity=4)[0] for k in (kind, ~kind))
    return bool((marked_pieces, -kind.mean()) > (other_pieces, -0.5))
