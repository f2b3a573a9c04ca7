"""Reading a grid with only a few solid cells. Their edges are too few to show its pitch, so their shapes must."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.scanning.floor import SAME_TONE, floor_contrast, same_tone
from maze_plate_ros.scanning.lattice import MAX_OBLONG
from maze_plate_ros.scanning.top_view import TopView, depth, grown, magnitude, opened

MIN_CELL_M = 0.014
MAX_SOLID_SHARE = 0.4
"""Beyond it, the commonest colour need not be the floor's."""
MATCH = 0.3
"""A pixel has the blocks' colour if it is this near, as a share of the way to the floor's."""
MIN_OVERLAP, MAX_MIXED = 0.8, 0.25
SHADOW_M, MAX_STRAY_M2 = 0.007, 1e-5
"""Further than a shadow from every block, the rim and the ball, the floor must be this bare."""


def read_few_blocks(top: TopView, ball: Mask) -> Grid | None:
    """`top` is at the height of the blocks, and `ball` marks what the ball hides in it."""
    contrast, scale = floor_contrast(top), top.px_per_m
    marked = ~same_tone(contrast) & ~ball
    cores = depth(np.pad(marked, 1))[1:-1, 1:-1] > 0.45 * MIN_CELL_M * scale
    if not cores.any() or (size := np.linalg.norm(colour := np.median(contrast[cores], axis=0))) < SAME_TONE:
        return None
    tops = opened((magnitude(contrast - colour) < MATCH * size) & ~ball, MIN_CELL_M / 2 * scale)
    near = grown(np.pad((tops | ball)[1:-1, 1:-1], 1, constant_values=True), SHADOW_M * scale)
    strays = (magnitude(contrast) > size / 2) & ~near
    if not 0 < tops.mean() < MAX_SOLID_SHARE or strays.sum() > MAX_STRAY_M2 * scale**2:
        return None
    (width, height), share = top.view.size, tops.astype(np.float32)
    for columns in range(2, int(width / MIN_CELL_M) + 1):
        rows = max(round(columns * height / width), 1)
        if abs(rows * width / (columns * height) - 1) <= MAX_OBLONG and _fits(cells := _shares(share, columns, rows)):
            return Grid.of_blocks(cells > 0.5, round((width + height) / (columns + rows), 6))
    return None


def _shares(tops: Floats, columns: int, rows: int) -> Floats:
    return np.asarray(cv2.resize(tops, (columns, rows), interpolation=cv2.INTER_AREA))


def _fits(cells: Floats) -> bool:
    solid = cells > 0.5
    overlap = cells[solid].sum() / (solid.sum() + cells[~solid].sum())
    return bool(overlap > MIN_OVERLAP and np.abs(cells - solid).max() < MAX_MIXED)
