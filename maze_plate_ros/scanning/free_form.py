"""Walls at any angle, told from the print beside them by their width and length."""

from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.guide import trace_guide
from maze_plate_ros.scanning.segments import fit_segments, spine
from maze_plate_ros.scanning.top_view import TopView, disc, grown, opened
from maze_plate_ros.scanning.wall_colour import THINNEST_M, wall_likeness

PRINT_WIDTH = 0.6
"""A stroke narrower than this share of the usual wall is print, unless it is built into the walls."""
JOINT_SPACING_M = 0.06
"""Thin strokes that meet a wall this often are walls seen edge on."""
STRAIGHT_M = 0.004
SHORTEST_M = 0.0115
"""From tip to tip. Arrows and stars are smaller."""
MIN_ELONGATION, BULK, SOLID_SHARE = 1.7, 1.5, 0.7
"""A solid patch that is less elongated, and this many walls wide, is a sticker or the ball."""
SHINE_LIKENESS = 0.12
"""A streak of shine splits a glossy wall into two thin strokes, but stays a little more like wall than floor."""
RIM_MARGIN_M = 0.002
"""The rim itself may show this far inside the corners that were given."""
RIM_SHADOW_M, RIM_SHADOW_SIDES = 0.007, 1 / 3
"""A stroke that keeps this near to the rim, along this much of a side, is the rim's inner face or its shadow."""
THICKEST_M, MAX_SPREAD_M = 0.012, 0.006
"""A board's walls have one thickness. Their sides add less than the second to it."""
SEEN_HEIGHT = 0.6
"""A wall shows its top and one side, which together appear at about this share of its height."""


class FreeForm(NamedTuple):
    walls: Floats
    thickness_m: float
    guide: Floats | None


def read_free_form(top: TopView, contrast: Floats, discs: Mask, wall_height_m: float) -> FreeForm:
    scale = top.px_per_m
    band = round(RIM_MARGIN_M * scale)
    rim = np.pad(np.zeros(np.subtract(discs.shape, 2 * band), bool), band, constant_values=True)
    likeness = wall_likeness(contrast, ~discs & ~rim, scale)
    strokes = likeness > 0.5
    widths = np.sort(spine(strokes)[1])
    usual = float(widths[np.searchsorted(widths.cumsum(), 0.6 * widths.sum())]) if len(widths) else 0.0
    least = max(PRINT_WIDTH * usual, THINNEST_M * scale)
    streaks = _gaps(strokes & ~opened(strokes, least), least) & ~strokes
    shine = _gaps(strokes, least) & grown(streaks, least) & (likeness > SHINE_LIKENESS)
    walls = _without_marks(opened(strokes | shine, least), usual, scale)
    guide = trace_guide(contrast, walls | rim, discs, scale)
    _check_widths(spine(walls)[1] / scale)
    if not guide.printed:
        walls |= _built_in(opened(strokes, THINNEST_M * scale) & ~walls, walls, scale)
    thickness = float(np.quantile(spine(walls)[1], 0.3)) if walls.any() else THINNEST_M * scale
    ends = top.points(fit_segments(walls, max(usual, thickness)), SEEN_HEIGHT * wall_height_m)
    ends = np.clip(ends, 0, top.view.size)
    near_rim = (np.minimum(ends, top.view.size - ends) < RIM_SHADOW_M).all(axis=1)
    extent = np.ptp(ends, axis=1) / top.view.size
    on_rim = (near_rim & (extent < RIM_SHADOW_SIDES) & (extent[:, ::-1] > RIM_SHADOW_SIDES)).any(axis=1)
    line = None if guide.line is None else top.points(guide.line, 0.0)
    return FreeForm(ends[~on_rim].reshape(-1, 4).round(4), round(thickness / scale, 4), line)


def _check_widths(widths_m: Floats) -> None:
    if not len(widths_m):
        return
    narrow, wide = np.quantile(widths_m, (0.15, 0.8))
    if narrow > THICKEST_M or wide - narrow > MAX_SPREAD_M:
        raise InputError(
            "the walls cannot be told from their shadows, or from solid areas that fit no grid. "
            "Light the board from above, clear the view, and check the corners."
        )


def _gaps(mask: Mask, width_px: float) -> Mask:
    return np.asarray(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_BLACKHAT, disc(width_px)) > 0)


def _without_marks(mask: Mask, usual_px: float, px_per_m: float) -> Mask:
    """Drop what stands alone and is too small or too squat for a wall."""
    labels, (width, length, area) = _parts(mask)
    squat = (width > np.maximum(length / MIN_ELONGATION, BULK * usual_px)) & (area > SOLID_SHARE * width * length)
    shortest = SHORTEST_M * px_per_m
    return np.asarray(((length > 2 * shortest) | (length > shortest) & ~squat)[labels])


def _built_in(thin: Mask, walls: Mask, px_per_m: float) -> Mask:
    """The thin strokes that are walls after all: they are joined to others, or are one straight piece."""
    labels, sizes = _parts(thin)
    width, length = sizes[:2] / px_per_m
    _, touches = cv2.connectedComponents((thin & grown(walls, 2)).view(np.uint8))
    joints = np.bincount(labels.ravel()[np.unique(touches, return_index=True)[1][1:]], minlength=len(width))
    joined = (length > SHORTEST_M / 2) & (length + width < joints * JOINT_SPACING_M)
    return np.asarray((joined | (length > SHORTEST_M) & (width < STRAIGHT_M))[labels])


def _parts(mask: Mask) -> tuple[Ints, Floats]:
    """A label for each pixel, and (3, labels) the width, length and area of each part. The background's are 0."""
    count, labels = cv2.connectedComponents(mask.view(np.uint8))
    sizes = np.zeros((3, count))
    for outline in cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        label = labels[outline[0, 0, 1], outline[0, 0, 0]]
        sizes[:2, label] = np.maximum(sizes[:2, label], np.sort(cv2.minAreaRect(outline)[1]) + 1)
    sizes[2, 1:] = np.bincount(labels[mask], minlength=count)[1:]
    return np.asarray(labels), sizes
