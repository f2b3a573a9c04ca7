"""Reading which borders between the cells of a straightened grid carry a wall."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.compiled import kernel

PIECES = 5
"""A border is judged in this many pieces. A ball or a shadow's tip marks some of them, and a wall marks all."""
SPAN_CELLS = 0.7
SEARCH_CELLS = 0.2
FLANKS_CELLS = (0.12, 0.24)
"""How far to either side a wall's colour is compared with the floor's."""
STEP_WEIGHT = 0.3
"""A mere step in colour is more often a shadow's edge than a wall."""
FAINTEST = 0.03
MIN_GAP = 1.5
"""The faintest wall must be this many times as clear as the clearest open border."""


class Borders(NamedTuple):
    east: Mask
    south: Mask
    gap: float
    """How many times as clear as any open border the faintest wall is."""
    astray: float
    """Walls through the middle of cells, as a share of those on borders."""


def read_borders(cells: Floats, columns: int) -> Borders:
    samples = cells.shape[1] // columns
    (east, east_inside), (south, south_inside) = (_scores(c, samples) for c in (cells, cv2.transpose(cells)))
    ranked = np.sort(np.r_[east.ravel(), south.ravel()]) + FAINTEST
    if len(ranked) < 2:
        return Borders(east > 0, south.T > 0, 1.0, 0.0)
    below = np.arange(1, len(ranked))
    gaps = ranked[1:] / ranked[:-1]
    split = int((np.log(gaps) * np.sqrt(below * below[::-1])).argmax())
    limit = math.sqrt(ranked[split] * ranked[split + 1]) - FAINTEST
    walls = ranked[split + 1 :] - FAINTEST
    inside = np.r_[east_inside.ravel(), south_inside.ravel()] > max(limit, 0.6 * np.median(walls))
    return Borders(east > limit, south.T > limit, float(gaps[split]), inside.sum() / len(walls))


def _scores(cells: Floats, samples: int) -> tuple[Floats, Floats]:
    """How clearly an upright wall shows on each inner border, and through the middle of each cell."""
    first = round(samples * (1 - SPAN_CELLS) / 2)
    middles = cells.reshape(-1, samples, *cells.shape[1:])[:, first : samples - first]
    size = (cells.shape[1], PIECES)
    pieces = np.array([cv2.resize(row, size, interpolation=cv2.INTER_AREA) for row in middles])
    ridges = np.max([_ridges(pieces, max(round(flank * samples), 1)) for flank in FLANKS_CELLS], axis=0)
    nearby = cv2.dilate(ridges, np.ones((1, 2 * round(SEARCH_CELLS * samples)), np.uint8))
    return nearby[:, samples::samples], nearby[:, samples // 2 :: samples]


@kernel
def _ridges(pieces: Floats, flank: int) -> Floats:
    """A wall differs from one of its flanks in every piece, and from both in two pieces or more."""
    ridges = np.zeros((len(pieces), pieces.shape[2]), np.float32)
    for row in range(len(pieces)):
        for x in range(flank, pieces.shape[2] - flank):
            everywhere, best, second = math.inf, 0.0, 0.0
            for piece in pieces[row]:
                left = right = across = 0.0
                for tone in range(3):
                    left += (piece[x, tone] - piece[x - flank, tone]) ** 2
                    right += (piece[x, tone] - piece[x + flank, tone]) ** 2
                    across += (piece[x + flank, tone] - piece[x - flank, tone]) ** 2
                left, right = math.sqrt(left), math.sqrt(right)
                both = (left + right - math.sqrt(across)) / 2
                everywhere, best, second = min(everywhere, max(left, right)), max(best, both), max(second, min(best, both))
            ridges[row, x] = max(min(everywhere, second), STEP_WEIGHT * everywhere)
    return ridges
