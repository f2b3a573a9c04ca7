"""Drawings of mazes: telling one from a photograph, and finding its outline."""

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Mask

SAME_LEVELS = 4
FLAT_SHARE = 0.6
"""Of a drawing, at least this much has one of its two commonest colours exactly. Light varies too much for that."""
INK_LEVELS = 64
OUTLINE_SHARE = 0.6
"""The outline is inked along at least this share of a side, whatever its entrances."""
LINE_ART_INK = 0.4
"""With less ink than this the walls are lines, and the outline is a rim. With more it is a ring of solid cells."""


def is_drawing(image: Image, corners: Floats) -> bool:
    """Whether the picture is in flat colours between these corners."""
    (left, top), (right, bottom) = np.maximum(corners.min(axis=0), 0).astype(int), corners.max(axis=0).astype(int)
    pixels, flat = _some(image[top : bottom + 1, left : right + 1]), 0
    total = len(pixels)
    for _ in range(2):
        if len(pixels):
            same = _distance(pixels, _commonest(pixels)) <= SAME_LEVELS
            pixels, flat = pixels[~same], flat + same.sum()
    return bool(flat > FLAT_SHARE * total)


def drawing_corners(image: Image) -> Floats | None:
    """(4, 2) the corners of an upright drawing's playing area, or None if the picture is no such drawing."""
    pixels = _some(image)
    paper = _commonest(pixels)
    if len(rest := pixels[_distance(pixels, paper) > INK_LEVELS]) > (1 - LINE_ART_INK) / 2 * len(pixels):
        paper = max(paper, _commonest(rest), key=lambda colour: colour.sum(dtype=int))
    ink = _distance(image, paper) > INK_LEVELS
    (left, right), (top, bottom) = _outermost(ink.sum(axis=0)), _outermost(ink.sum(axis=1))
    # A screenshot may have lost a side of its outline, so that the maze runs on to the picture's edge.
    inside = ink[top:bottom], ink[:, left:right]
    (left, right), (top, bottom) = (
        _run_on(np.asarray(inside[0].any(axis=0)), left, right),
        _run_on(np.asarray(inside[1].any(axis=1)), top, bottom),
    )
    boxed = ink[top:bottom, left:right]
    if min(boxed.shape) < 3 or not boxed.any():
        return None
    sides = [_outline_width(lines) for lines in (boxed.T, boxed.T[::-1], boxed, boxed[::-1])]
    if np.count_nonzero(sides) < 2:
        return None
    inset = np.zeros(4)
    if boxed.mean() < LINE_ART_INK:
        # On a page the outline is drawn along the lattice like any wall. Around a bare board it is the rim.
        inset = np.array(sides) * (0.5 if boxed.shape != ink.shape else 1.0)
    x0, x1, y0, y1 = (left, right, top, bottom) + inset * (1, -1, 1, -1) - 0.5
    corners = np.array([[x0, y1], [x1, y1], [x1, y0], [x0, y0]])
    return corners if is_drawing(image, corners) else None


def _some(image: Image) -> Image:
    step = max(image.shape) // 300 | 1
    return image[::step, ::step].reshape(-1, 3)


def _commonest(pixels: Image) -> Image:
    _, first, counts = np.unique(pixels @ np.array([1, 2**8, 2**16]), return_index=True, return_counts=True)
    return np.asarray(pixels[first[counts.argmax()]])


def _distance(pixels: Image, colour: Image) -> Image:
    return np.asarray((np.maximum(pixels, colour) - np.minimum(pixels, colour)).max(axis=-1))


def _outermost(inked: Floats) -> tuple[int, int]:
    """The first long line, and one past the last. A caption in the margin makes none."""
    lines = np.flatnonzero(inked >= OUTLINE_SHARE * inked.max())
    return int(lines[0]), int(lines[-1]) + 1


def _run_on(inked: Mask, first: int, end: int) -> tuple[int, int]:
    return 0 if inked[:first].all() else first, len(inked) if inked[end:].all() else end


def _outline_width(lines: Mask) -> int:
    return int((lines.mean(axis=1) < OUTLINE_SHARE).argmax())
