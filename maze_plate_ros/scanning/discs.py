"""Round things on the floor: holes, the ball and round stickers."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask, Point
from maze_plate_ros.compiled import kernel
from maze_plate_ros.scanning.top_view import TopView, blurred, light_ratios, magnitude

RADII_M = (0.004, 0.016)
EDGE_SLOPES = (0.015, 0.03)
"""Change of tone in a pixel at which an edge goes on, and at which one starts."""
SECTORS = 36
WHOLE_OUTLINE, MIN_OUTLINE = 0.66, 0.5
"""The share of a disc's outline that must show, and that which will do for one that looks like the holes."""
MIN_VOTES = 0.3
MAX_CANDIDATES = 400
RADIAL = math.cos(math.radians(14))
HOLE_OVER_BALL = 1.12
"""A hole is wider than the ball by more than the error of measuring it."""
BALL_RANGE = (0.8, 1.2)
"""How large a shaded ball may seem, in its own radii."""
MIN_COLOURED_HOLES = 2
"""A lone disc of its colour is a sticker."""
DARK = -0.7
"""Brightness against the floor's, as a logarithm."""
ALIKE_TONE, ALIKE_SHARE, ALIKE_RADIUS = 0.25, 0.25, 0.09
RINGS = (0.3, 0.6, 0.88, 1.2)
"""In radii: two that sample a disc's colour, one just inside its edge and one just outside."""
SUNKEN_TONE, RINGED_SHARE = 0.15, 0.85


class Discs(NamedTuple):
    circles: Floats
    """(n, 3) column, row and radius in the top view."""
    is_hole: Mask
    ball: Point | None
    """Where the ball is, if just one disc could be it."""

    def covering(self, shape: tuple[int, ...], margin_px: float) -> Mask:
        mask = np.zeros(shape[:2], np.uint8)
        for x, y, radius in self.circles.tolist():
            cv2.circle(mask, (round(x), round(y)), round(radius + margin_px), (1,), -1)
        return mask > 0


def find_discs(top: TopView, contrast: Floats, ball_radius_m: float) -> Discs:
    found, ball_px = _circles(light_ratios(contrast), top.px_per_m), ball_radius_m * top.px_per_m
    whole = found[:, 3] >= WHOLE_OUTLINE
    is_hole = _holes(found[:, :3], whole, contrast, ball_px) if len(found) else whole
    circles, is_hole = found[whole | is_hole, :3], is_hole[whole | is_hole]
    radii = circles[:, 2]
    balls = circles[~is_hole & (radii > BALL_RANGE[0] * ball_px) & (radii < BALL_RANGE[1] * ball_px)]
    spots = [(x, y) for x, y in top.points(balls[:, :2], ball_radius_m).tolist()]
    return Discs(circles, is_hole, spots[0] if len(spots) == 1 else None)


def _holes(circles: Floats, whole: Mask, contrast: Floats, ball_px: float) -> Mask:
    """Holes are dark, or several share a colour. One of their size with a dark gap all round holds the ball."""
    turns = np.linspace(0, 2 * np.pi, SECTORS, endpoint=False)
    rings = np.array(RINGS)[:, None, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    spots = (circles[:, None, :2] + circles[:, None, 2:] * rings.reshape(-1, 2)).astype(np.float32)
    tones = cv2.remap(contrast, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colour, radii = np.median(tones[:, : 2 * SECTORS], axis=1), circles[:, 2]
    gap, around = tones[:, 2 * SECTORS : 3 * SECTORS, 0], tones[:, 3 * SECTORS :, 0]
    same_size = np.abs(np.log(radii / radii[:, None])) < ALIKE_RADIUS
    same_colour = magnitude(colour - colour[:, None]) < ALIKE_TONE + ALIKE_SHARE * magnitude(colour)
    sunken = (gap < around - SUNKEN_TONE).mean(axis=1)
    wide = whole & (radii > HOLE_OVER_BALL * ball_px) & (sunken > MIN_OUTLINE)
    peers = (same_size & same_colour & wide).sum(axis=1)
    black = (colour[:, 0] < DARK) & (magnitude(colour[:, 1:]) < ALIKE_TONE)
    ball_sized = whole & (radii > BALL_RANGE[0] * ball_px) & (radii < BALL_RANGE[1] * ball_px)
    could_be_the_ball = ball_sized & (ball_sized.sum() == 1)
    holes = wide & ((peers >= MIN_COLOURED_HOLES) | black & ~could_be_the_ball)
    ringed = whole & (sunken > RINGED_SHARE) & (np.median(gap, axis=1) < colour[:, 0] - SUNKEN_TONE)
    return np.asarray((same_size & (same_colour | ringed))[holes].any(axis=0))


def _circles(light: Floats, px_per_m: float) -> Floats:
    """(n, 4) column, row, radius and the share of the outline that shows."""
    smooth, scale = blurred(light, 1.0), 1000
    dx, dy = (cv2.Sobel(smooth, -1, *order, scale=scale / 8).astype(np.int16) for order in ((1, 0), (0, 1)))
    rows, columns = np.nonzero(cv2.Canny(dx, dy, scale * EDGE_SLOPES[0], scale * EDGE_SLOPES[1], L2gradient=True))
    slopes = np.stack([dx[rows, columns], dy[rows, columns]], 1).astype(float)
    normals = slopes[np.arange(len(rows)), :, (slopes**2).sum(axis=1).argmax(axis=1)]
    edges = np.column_stack([columns, rows, normals / magnitude(normals)[:, None]])
    least, most = (radius * px_per_m for radius in RADII_M)
    votes = blurred(_votes(edges, len(smooth), smooth.shape[1], least, most), 1.0)
    peaks = np.argwhere((votes > MIN_VOTES / 6) & (votes == cv2.dilate(votes, np.ones((5, 5), np.uint8))))
    found: list[tuple[float, ...]] = []
    for y, x in peaks[np.argsort(-votes[*peaks.T])][:MAX_CANDIDATES].tolist():
        first, end = np.searchsorted(rows, (y - most - 2, y + most + 2))
        if (circle := _fit(edges[first:end], float(x), float(y), least, most))[3] >= MIN_OUTLINE:
            found.append(circle)
    circles: list[tuple[float, ...]] = []
    for each in sorted(found, key=lambda c: (c[3] < WHOLE_OUTLINE, -c[2])):
        if all(math.dist(each[:2], other[:2]) > other[2] for other in circles):
            circles.append(each)
    return np.reshape(circles, (-1, 4))


@kernel
def _votes(edges: Floats, rows: int, columns: int, least: float, most: float) -> Floats:
    """Each edge pixel votes along its normal. A whole circle gives its centre one vote in all."""
    votes = np.zeros((rows, columns), np.float32)
    for x, y, nx, ny in edges:
        for radius in range(int(least), int(most) + 1):
            for sign in (-1, 1):
                column, row = round(x + sign * radius * nx), round(y + sign * radius * ny)
                if 0 <= column < columns and 0 <= row < rows:
                    votes[row, column] += 1 / (2 * math.pi * radius)
    return votes


@kernel
def _fit(edges: Floats, x: float, y: float, least: float, most: float) -> tuple[float, float, float, float]:
    """The best circle near a centre, the widest of equals, and the share of its outline that shows."""
    seen = np.zeros((int(most) + 3, SECTORS), np.bool_)
    near = edges[np.abs(edges[:, 0] - x) < most + 2]
    for ex, ey, nx, ny in near:
        reach = math.hypot(ex - x, ey - y)
        if least <= reach <= most and abs((ex - x) * nx + (ey - y) * ny) > RADIAL * reach:
            seen[round(reach) - 1 : round(reach) + 2, _sector(ex - x, ey - y)] = True
    shares = seen.sum(axis=1) / SECTORS
    if shares.max() < 0.8 * MIN_OUTLINE:
        return x, y, 0.0, 0.0
    radius = float(np.nonzero(shares >= shares.max() - 0.1)[0][-1]) - 0.5
    for slack in (2.0, 1.5, 1.5, 1.2, 1.0):
        seen[0], count, grow, right, down = False, 1e-9, 0.0, 0.0, 0.0
        for ex, ey, nx, ny in near:
            reach = math.hypot(ex - x, ey - y)
            miss = reach - radius
            if abs(miss) < slack and abs((ex - x) * nx + (ey - y) * ny) > RADIAL * reach:
                seen[0, _sector(ex - x, ey - y)] = True
                count, grow = count + 1, grow + miss
                right, down = right + miss * (ex - x) / reach, down + miss * (ey - y) / reach
        x, y, radius = x + 1.5 * right / count, y + 1.5 * down / count, radius + grow / count
    return x, y, radius, seen[0].sum() / SECTORS


@kernel
def _sector(dx: float, dy: float) -> int:
    return int((math.atan2(dy, dx) / (2 * math.pi) + 1) * SECTORS) % SECTORS
