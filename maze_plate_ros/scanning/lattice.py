"""Finding the rows and columns of a grid maze, and pulling the picture straight along them."""

from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.scanning.top_view import PX_PER_M, TopView, blurred, magnitude

MIN_CELL_PX = 6
MAX_OBLONG = 0.03
"""How far from square a cell may be."""
MIN_RHYTHM = 0.15
BEST_RHYTHMS = 3
BANDS = 4
STRAIGHT_PX = 9
NOISE_MEDIANS = 3
SWAY_CELLS = 1.5
"""The lattice bends no more sharply than over this distance."""
STIFFNESS = 0.15
SLACK_CELLS, SLACK_M = 0.22, 0.0045
"""The lattice moves by the lesser of these at most, and a wall may lie as far again from its line."""
THICK_WALL_CELLS = 0.16
"""The faces of a thick wall are this far from its line, however large the cell."""


class Cells(NamedTuple):
    """The tones with every cell the same whole number of pixels, whatever the lens and the corners' errors."""

    tones: Floats
    samples: int
    slack: int
    """How many pixels a wall may lie from its line."""


class Lattice:
    """Straight edges along x and along y, which on a grid repeat at the pitch of its cells."""

    def __init__(self, top: TopView) -> None:
        self._tones, self._slack_px = top.tones, SLACK_M * max(top.px_per_m, PX_PER_M)
        self._edges = _upright_edges(top.tones), _upright_edges(np.asarray(cv2.transpose(top.tones)))

    def shapes(self) -> list[tuple[int, int]]:
        """The columns and rows that the board may have, coarsest first."""
        height, width = self._tones.shape[:2]
        columns = np.arange(2, width // MIN_CELL_PX + 1)
        rows = np.rint(columns * height / width).astype(int)
        square = (rows > 0) & (np.abs(rows * width / (columns * height) - 1) <= MAX_OBLONG)
        columns, rows = columns[square], rows[square]
        rhythm = (_rhythms(self._edges[0])[columns] + _rhythms(self._edges[1])[rows]) / 2
        best = [i for i in np.argsort(-rhythm)[:BEST_RHYTHMS] if rhythm[i] > max(MIN_RHYTHM, rhythm.max() / 2)]
        # The two faces of a wall, a wall and its shadow, or a hairline can beat at a multiple of the true pitch.
        shapes = list(zip(columns.tolist(), rows.tolist(), strict=True))
        return [
            (c, r)
            for (c, r), own in zip(shapes, rhythm.tolist(), strict=True)
            if any(shapes[i] == (2 * c, 2 * r) or (own > MIN_RHYTHM and shapes[i][0] % c == 0) for i in best)
        ]

    def straightened(self, columns: int, rows: int) -> Cells:
        cell_px = self._tones.shape[1] / columns
        samples, slack = 4 * round(cell_px / 4), min(SLACK_CELLS, self._slack_px / cell_px)
        across = _sources(self._edges[0], columns, rows, samples, slack)
        down = np.asarray(cv2.transpose(_sources(self._edges[1], rows, columns, samples, slack)))
        tones = cv2.remap(self._tones, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return Cells(np.asarray(tones), samples, max(round(max(slack, THICK_WALL_CELLS) * samples), 2))


def _upright_edges(tones: Floats) -> Floats:
    slope = magnitude(np.asarray(cv2.blur(cv2.Sobel(tones, -1, 1, 0), (1, STRAIGHT_PX))[:: STRAIGHT_PX // 2]))
    return np.asarray(np.maximum(slope - NOISE_MEDIANS * np.median(slope[::2, ::3]), 0))


def _rhythms(edges: Floats) -> Floats:
    """For each count of cells, how well the edges keep step with it, from 0 to 1. Each band has its own phase."""
    bands = cv2.resize(edges, (edges.shape[1], BANDS), interpolation=cv2.INTER_AREA)
    position = np.linspace(0, 1, edges.shape[1])
    off_the_rim = np.clip(12 * np.minimum(position, 1 - position) - 0.3, 0, 1)
    spectrum = np.abs(np.fft.rfft(bands * off_the_rim)).sum(axis=0)
    return np.asarray(spectrum / (spectrum[0] + 1e-9))


def _sources(edges: Floats, columns: int, rows: int, samples: int, slack: float) -> Floats:
    """The x in the top view of each straightened pixel, from the local phase of the edges."""
    width = edges.shape[1]
    phase = (2 * np.pi * columns * (np.arange(width) + 0.5) / width).astype(np.float32)
    waves = np.dstack([edges * np.sin(phase), edges * (np.cos(phase) + STIFFNESS) + 0.02 * edges.mean()])
    waves = blurred(np.asarray(cv2.resize(waves, (columns, rows), interpolation=cv2.INTER_AREA)), SWAY_CELLS)
    shift = np.clip(np.arctan2(waves[..., 0], waves[..., 1]) / (2 * np.pi), -slack, slack)
    cells = cv2.resize(shift, (columns * samples, rows * samples)) + (np.arange(columns * samples) + 0.5) / samples
    return np.asarray(cells * width / columns - 0.5, np.float32)
