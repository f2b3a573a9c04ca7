"""Reading which borders between the cells of a straightened grid carry a wall."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask
from maze_plate_ros.compiled import kernel
from maze_plate_ros.scanning.lattice import Cells
from maze_plate_ros.scanning.top_view import magnitude
from maze_plate_ros.scanning.wall_colour import has_hue

PIECES = 5
"""A border is judged in this many pieces. A ball or a shadow's tip marks some of them, and a wall marks all."""
SPAN_CELLS = 0.7
EDGE_CELLS = 0.1
FLANKS_CELLS = (0.12, 0.24)
"""How far to either side a wall's colour is compared with the floor's."""
STEP_WEIGHT = 0.3
"""A straight edge with no second one beside it is more often a shadow's than a wall's."""
MAX_PATCH_EDGES = 8
"""So few steps to a cell of another colour are the edges of marks on the start and the goal."""
FAINTEST = 0.04
UNDER_DISC, BESIDE_DISC, BESIDE_DISC_SCORE = 0.5, 1.6, 0.38
"""In radii from a disc's centre: no wall lies within the first, nor within the second one that is this faint."""
UNEVEN_WEIGHT = 0.35
"""A wall's top keeps its colour from piece to piece. Near a ball's outline, the colour changes on both sides."""


class Borders(NamedTuple):
    east: Mask
    south: Mask
    gap: float
    """How many times as clear as any open border the faintest wall is."""
    evidence: float
    """The scores of all borders, weighted by their length. It is small on a lattice that misses walls."""
    scatter: float
    """How far the walls usually lie from their lines, in cells, beyond what they all share."""
    profile: Floats
    """(samples, 3) the tones across the usual wall, less those of the floor beside it. Its top is in the middle."""

    @property
    def walls(self) -> int:
        return int(self.east.sum() + self.south.sum())

    @property
    def share(self) -> float:
        return self.walls / (self.east.size + self.south.size)

    def thickness_cells(self) -> float:
        top = self.profile[len(self.profile) // 2]
        likeness = self.profile @ top / (top @ top + 1e-9)
        return float(np.clip(2 * likeness - 0.5, 0, 1).sum() / len(self.profile))


def read_borders(cells: Cells, discs: Floats) -> Borders:
    """Walls and open borders are parted at the widest gap between their scores, so no contrast is assumed.

    `discs` is (n, 3) for the ball and the holes: distances from the left and the top, and the radius, in cells.
    """
    strips = [_strips(tones, cells.samples) for tones in (cells.tones, cells.tones.transpose(1, 0, 2).copy())]
    both = np.concatenate([strip.reshape(-1, PIECES, cells.samples, 3) for strip in strips])
    edge, *flanks = (max(round(share * cells.samples), 1) for share in (EDGE_CELLS, *FLANKS_CELLS))
    straight, ridge, middles = _measure(both, cells.slack, edge, np.array(flanks))
    scores = np.clip(ridge, STEP_WEIGHT * straight, straight)
    evidence = float(np.maximum(scores - FAINTEST / 2, 0).sum() / len(strips[0]))
    patch_edges = _beside_patch(both, straight) & (scores > np.maximum(2 * ridge, FAINTEST))
    if patch_edges.sum() <= MAX_PATCH_EDGES:
        scores[patch_edges] = ridge[patch_edges]
    weak = scores < BESIDE_DISC_SCORE * np.quantile(scores, 0.8)
    for x, y, radius in discs.tolist():
        radii = _distances_from(x, y, len(strips[0]), len(strips[1])) / radius
        scores[(radii < UNDER_DISC) | (radii < BESIDE_DISC) & weak] = 0
    ranked = np.sort(np.r_[scores, 0.0]) + FAINTEST
    below, gaps = np.arange(1, len(ranked)), ranked[1:] / ranked[:-1]
    split = int((np.log(gaps) * np.sqrt(below * below[::-1])).argmax())
    walls = scores + FAINTEST > max(math.sqrt(ranked[split] * ranked[split + 1]), 1.5 * FAINTEST)
    east, south = np.split(walls, [math.prod(strips[0].shape[:2])])
    east, south = east.reshape(strips[0].shape[:2]), south.reshape(strips[1].shape[:2]).T
    offsets = np.split(middles[walls] / cells.samples, [east.sum()])
    scatter = float(np.median(np.concatenate([np.abs(o - np.median(o)) for o in offsets if len(o)] or [[0]])))
    return Borders(
        east, south, float(gaps[split]), evidence, scatter, _profile(both[walls], middles[walls].astype(int))
    )


def _beside_patch(strips: Floats, straight: Floats) -> Mask:
    """Where one cell has another colour right to its middle, and that is not a shadow that starts on the border."""
    across, samples = strips.mean(axis=1), strips.shape[2]
    first, last, reach = across[:, 0], across[:, -1], max(round(EDGE_CELLS * samples), 1)
    lit = across[:, samples // 2 - reach : samples // 2 + reach, 0].min(axis=1) > (first[:, 0] + last[:, 0]) / 2
    return np.asarray((magnitude(first - last) > straight / 2) & (lit | has_hue(first - last)))


def _distances_from(x: float, y: float, rows: int, columns: int) -> Floats:
    """To the middle part of each border, in the order of their scores."""
    distances = []
    for across, along, lines, cells in ((x, y, columns, rows), (y, x, rows, columns)):
        beyond = np.maximum(np.abs(np.arange(cells) + 0.5 - along) - SPAN_CELLS / PIECES, 0)
        distances.append(np.hypot(beyond[:, None], np.arange(1, lines) - across).ravel())
    return np.concatenate(distances)


def _strips(tones: Floats, samples: int) -> Floats:
    """(rows, columns - 1, pieces, samples, 3) across each upright border, from the middle of a cell to the next."""
    first, width = round(samples * (1 - SPAN_CELLS) / 2), tones.shape[1]
    middles = tones.reshape(-1, samples, width, 3)[:, first : samples - first]
    pieces = np.array([cv2.resize(row, (width, PIECES), interpolation=cv2.INTER_AREA) for row in middles])
    inner = pieces[:, :, samples // 2 : width - samples // 2]
    return inner.reshape(len(pieces), PIECES, width // samples - 1, samples, 3).swapaxes(1, 2)


def _profile(strips: Floats, middles: Floats) -> Floats:
    samples = strips.shape[2]
    if not len(strips):
        return np.zeros((samples, 3))
    spots = np.clip(middles[:, None] + np.arange(samples) - samples // 2, 0, samples - 1)
    centred = np.take_along_axis(strips.mean(axis=1), spots[..., None], axis=1)
    floor = (centred[:, samples // 8] + centred[:, -1 - samples // 8]) / 2
    return np.asarray(np.median(centred - floor[:, None], axis=0))


@kernel
def _measure(strips: Floats, slack: int, edge: int, flanks: Floats) -> Floats:
    """(3, n) for each strip, the contrast of its straight edge and of its ridge, and where across it the ridge is.

    A wall has an edge that runs straight through every piece, and it differs from both its flanks in two or more.
    """
    found, samples = np.zeros((3, len(strips))), strips.shape[2]
    for i, pieces in enumerate(strips):
        straight = ridge = 0.0
        middle = samples // 2
        for x in range(samples // 2 - slack, samples // 2 + slack):
            left, right = max(x - edge // 2, 0), min(x - edge // 2 + edge, samples - 1)
            weakest, left_change, right_change = math.inf, 0.0, 0.0
            for k in range(PIECES):
                weakest = min(weakest, _difference(pieces[k], left, right))
                left_change = max(left_change, _difference(pieces[:, left], k, PIECES // 2))
                right_change = max(right_change, _difference(pieces[:, right], k, PIECES // 2))
            straight = max(straight, weakest - UNEVEN_WEIGHT * min(left_change, right_change))
            for flank in flanks:
                best = second = 0.0
                for piece in pieces:
                    sides = _difference(piece, x, x - flank) + _difference(piece, x, x + flank)
                    both = (sides - _difference(piece, x - flank, x + flank)) / 2
                    best, second = max(best, both), max(second, min(best, both))
                if second > ridge:
                    ridge, middle = second, x
        found[0, i], found[1, i], found[2, i] = straight, ridge, middle
    return found


@kernel
def _difference(tones: Floats, first: int, second: int) -> float:
    a, b = max(min(first, len(tones) - 1), 0), max(min(second, len(tones) - 1), 0)
    return math.sqrt(
        (tones[a, 0] - tones[b, 0]) ** 2 + (tones[a, 1] - tones[b, 1]) ** 2 + (tones[a, 2] - tones[b, 2]) ** 2
    )
