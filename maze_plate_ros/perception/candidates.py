"""A quick, rough pick of the places in an image that are worth a closer look."""

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Vector
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.colour import colour_at, tone_and_chroma

CELL_RADII = 0.33
BORDER = 4
_TURNS = np.arange(16) * np.pi / 8
RING = np.rint(3 * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])).astype(np.int64)
"""The cells on a ball's outline."""
DOUBLED = np.column_stack([np.cos(2 * np.arctan2(*RING.T[::-1])), np.sin(2 * np.arctan2(*RING.T[::-1]))])
"""Their directions from its centre, with the angle doubled so that inward and outward are the same."""
FAINT = 0.07

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""


def likely_circles(image: Image, box: Box, radius: float, colour: Vector, count: int) -> Floats:
    """Up to `count` rows of u, v and `radius`: round things of about that size, in something like `colour`."""
    cell = CELL_RADII * radius
    peaks = _peaks(_rate_cells(_sample_grid(image, box, cell), colour))
    peaks = peaks[np.argsort(-peaks[:, 2])[:count]]
    return np.asarray(peaks * (cell, cell, 0) + (box[0], box[1], radius))


@kernel
def _sample_grid(image: Image, box: Box, cell: float) -> Floats:
    """Tone and chroma, as three planes."""
    rows, columns = int((box[3] - box[1]) / cell) + 1, int((box[2] - box[0]) / cell) + 1
    grid = np.empty((3, rows + 2 * BORDER, columns + 2 * BORDER), np.float32)
    for row in range(grid.shape[1]):
        for column in range(grid.shape[2]):
            red, green, blue = colour_at(image, box[0] + (column - BORDER) * cell, box[1] + (row - BORDER) * cell)
            grid[0, row, column], grid[1, row, column], grid[2, row, column] = tone_and_chroma(red, green, blue)
    return grid


@kernel
def _edge_directions(grid: Floats) -> Floats:
    """Two planes of a vector at twice each edge's angle. It is up to 1 long, however strong the edge."""
    edges = np.zeros((2, grid.shape[1], grid.shape[2]), np.float32)
    for row in range(1, grid.shape[1] - 1):
        for column in range(1, grid.shape[2] - 1):
            across = down = both = 0.0
            for plane in range(3):
                du = grid[plane, row, column + 1] - grid[plane, row, column - 1]
                dv = grid[plane, row + 1, column] - grid[plane, row - 1, column]
                across, down, both = across + du * du, down + dv * dv, both + 2 * du * dv
            strength = across + down + FAINT**2
            edges[0, row, column], edges[1, row, column] = (across - down) / strength, both / strength
    return edges


@kernel
def _rate_cells(grid: Floats, colour: Vector) -> Floats:
    """How well edges ring each cell, less for a colour unlike `colour`. The result has a border of zeros."""
    edges, rows, columns = _edge_directions(grid), grid.shape[1] - 2 * BORDER, grid.shape[2] - 2 * BORDER
    tone, a, b = tone_and_chroma(colour[0], colour[1], colour[2])
    leeway = 2 + 2 * (a * a + b * b)
    ratings = np.zeros((rows + 2, columns + 2), np.float32)
    for row in range(BORDER, BORDER + rows):
        for column in range(BORDER, BORDER + columns):
            ringed = 0.0
            for i in range(len(RING)):
                y, x = row + RING[i, 1], column + RING[i, 0]
                ringed += edges[0, y, x] * DOUBLED[i, 0] + edges[1, y, x] * DOUBLED[i, 1]
            unlike = (grid[0, row, column] - tone) ** 2 / 6
            unlike += ((grid[1, row, column] - a) ** 2 + (grid[2, row, column] - b) ** 2) / leeway
            ratings[row - BORDER + 1, column - BORDER + 1] = ringed / (1 + unlike)
    return ratings


@kernel
def _peaks(ratings: Floats) -> Floats:
    """Rows of column, row and rating."""
    peaks, count = np.empty((ratings.size // 2 + 1, 3)), 0
    for row in range(1, len(ratings) - 1):
        for column in range(1, ratings.shape[1] - 1):
            rating = ratings[row, column]
            if (
                rating > ratings[row, column - 1]
                and rating >= ratings[row - 1 : row + 2, column - 1 : column + 2].max()
            ):
                peaks[count, 0], peaks[count, 1], peaks[count, 2] = column - 1, row - 1, rating
                count += 1
    return peaks[:count]
