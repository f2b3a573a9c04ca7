"""Tracing the guide line that is printed on a labyrinth."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask
from maze_plate_ros.board.geometry import polyline_length, resample
from maze_plate_ros.compiled import kernel
from maze_plate_ros.scanning.top_view import blurred, disc, grown, narrow_rises

WIDEST_M = 0.005
MIN_CONTRAST = 0.1
WALL_MARGIN_M = 0.0012
SHORTEST_PIECE_M = 0.013
"""Numbers, arrows and stars are smaller."""
LONGEST_GAP_M = 0.026
"""The ball or a sticker may hide this much."""
MIN_LENGTH_SIDES = 0.5
MAX_LEFT_OVER_M = 0.04
"""With a longer piece of line unjoined, the ends that were found may not be the true ones."""
TOLERANCE_M = 0.0007


class Guide(NamedTuple):
    printed: bool
    line: Floats | None
    """(n, 2) its corners in pixels, if it shows from end to end."""


def trace_guide(contrast: Floats, walls: Mask, discs: Mask, px_per_m: float) -> Guide:
    """The ink may be darker or lighter than the floor."""
    brightness, printed = blurred(contrast[..., 0], 0.8), False
    for ink_sign in (-1, 1):
        pieces = sorted(_pieces(_ink(ink_sign * brightness, walls, discs, px_per_m), px_per_m), key=polyline_length)
        if not pieces:
            continue
        line = pieces.pop()
        for _ in range(2):
            line = _extend(line, pieces, walls, LONGEST_GAP_M * px_per_m)[::-1]
        if polyline_length(line) < MIN_LENGTH_SIDES * max(walls.shape):
            continue
        printed, lengths = True, np.array([*map(polyline_length, pieces)]) / px_per_m
        if lengths.max(initial=0) < MAX_LEFT_OVER_M:
            halves = np.array_split(line.astype(np.float32), 2)
            corners = [cv2.approxPolyDP(half, TOLERANCE_M * px_per_m, False)[:, 0] for half in halves]
            return Guide(True, np.vstack(corners, dtype=float))
    return Guide(printed, None)


def _ink(inkiness: Floats, walls: Mask, discs: Mask, px_per_m: float) -> Mask:
    thin = narrow_rises(inkiness, grown(walls, WALL_MARGIN_M * px_per_m), disc(WIDEST_M * px_per_m)) * ~discs
    marked = thin[thin > MIN_CONTRAST]
    limit = max(0.3 * float(np.quantile(marked, 0.8)), MIN_CONTRAST) if len(marked) else math.inf
    return np.asarray(thin > limit)


def _pieces(ink: Mask, px_per_m: float) -> list[Floats]:
    """The longest way through each stroke. A number that touches the line is a side branch, and is left out."""
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    pieces = []
    for label, (left, top, width, height, _) in enumerate(boxes.tolist()):
        if label and max(width, height) > SHORTEST_PIECE_M * px_per_m:
            stroke = np.pad(labels[top : top + height, left : left + width] == label, 1)
            far = _furthest_way(stroke, int(stroke.argmax()))[0]
            rows, columns = np.divmod(_furthest_way(stroke, far), stroke.shape[1])
            way = np.column_stack([columns + left - 1.0, rows + top - 1.0])
            pieces.append(_centred(way, ink, WIDEST_M * px_per_m / 2))
    return pieces


def _centred(way: Floats, ink: Mask, reach_px: float) -> Floats:
    """The shortest way hugs the inside of each bend, so move it to the middle of the ink about it."""
    offsets = np.argwhere(disc(2 * reach_px)) - int(reach_px)
    around = np.clip(way[:, None].astype(int) + offsets, 0, np.array(ink.shape[::-1]) - 1)
    weights = ink[around[..., 1], around[..., 0], None]
    return np.asarray((around * weights).sum(axis=1) / weights.sum(axis=1))


def _extend(line: Floats, pieces: list[Floats], walls: Mask, reach_px: float) -> Floats:
    """Join the nearest pieces onto the line's last point, and take them off the list."""
    while True:
        ends = [(math.dist(line[-1], p[end]), i, end) for i, p in enumerate(pieces) for end in (0, -1)]
        for gap, index, end in sorted(ends):
            columns, rows = np.rint(resample(np.array([line[-1], pieces[index][end]]), 1.0)).astype(int).T
            if gap < reach_px and not walls[rows, columns].any():
                line = np.vstack([line, pieces.pop(index)[:: -1 if end else 1]])
                break
        else:
            return line


@kernel
def _furthest_way(stroke: Mask, start: int) -> Ints:
    """Flat indices from the pixel that is furthest along the stroke back to `start`. The stroke has a clear border."""
    inside, width = stroke.ravel(), stroke.shape[1]
    parent, queue, end = np.full(len(inside), -1), np.empty(len(inside), np.int64), 1
    parent[start] = queue[0] = start
    for i in range(inside.sum()):
        for step in (1, -1, width, -width, width + 1, width - 1, 1 - width, -1 - width):
            if inside[queue[i] + step] and parent[queue[i] + step] < 0:
                parent[queue[i] + step], queue[end] = queue[i], queue[i] + step
                end += 1
    way = [queue[end - 1]]
    while way[-1] != start:
        way.append(parent[way[-1]])
    return np.array(way)
