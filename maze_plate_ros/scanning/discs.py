"""Round things on the floor: holes, the ball and round stickers."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Mask, Point
from maze_plate_ros.compiled import kernel
from maze_plate_ros.scanning.top_view import TopView, blurred, magnitude

RADII_M = (0.004, 0.016)
EDGE_SLOPES = (0.02, 0.04)
"""Change of tone in a pixel at which an edge goes on, and at which one starts."""
SECTORS = 24
MIN_OUTLINE = 0.7
"""The share of a disc's outline that must show."""
MIN_VOTES = 0.3
MAX_CANDIDATES = 400
RADIAL = math.cos(math.radians(16))
HOLE_OVER_BALL = 1.12
"""A hole is wider than the ball by more than the error of measuring it."""
DARK = -1.0
"""Brightness against the floor's, as a logarithm."""
ALIKE_TONE, ALIKE_RADIUS = 0.35, 0.08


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
    circles = _circles(top)
    radii, ball_px = circles[:, 2], ball_radius_m * top.px_per_m
    is_hole = _holes(circles, contrast, radii > HOLE_OVER_BALL * ball_px)
    balls = circles[~is_hole & (np.abs(np.log(radii / ball_px)) < math.log(HOLE_OVER_BALL))]
    x, y = top.points(balls[0, :2], ball_radius_m).tolist() if len(balls) == 1 else (None, None)
    return Discs(circles, is_hole, None if x is None or y is None else (x, y))


def _holes(circles: Floats, contrast: Floats, wide: Mask) -> Mask:
    """Holes are dark or have the commonest colour. One of their size with another colour inside holds the ball."""
    if not len(circles):
        return wide
    turns = np.linspace(0, 2 * np.pi, SECTORS, endpoint=False)
    rings = np.array([0.3, 0.6, 0.85])[:, None, None] * np.column_stack([np.cos(turns), np.sin(turns)])
    spots = (circles[:, None, :2] + circles[:, None, 2:] * rings.reshape(-1, 2)).astype(np.float32)
    tones = cv2.remap(contrast, spots[..., 0], spots[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colour, radii = np.median(tones, axis=1), circles[:, 2]
    same_size = np.abs(np.log(radii / radii[:, None])) < ALIKE_RADIUS
    alike = same_size & (magnitude(colour - colour[:, None]) < ALIKE_TONE)
    dark = (colour[:, 0] < DARK) & (magnitude(colour[:, 1:]) < ALIKE_TONE)
    peers = (alike & wide).sum(axis=1)
    holes = wide & (dark | (peers >= min(peers.max(), 3)) & (peers >= min(wide.sum(), 2)))
    shaded = np.quantile(tones[:, -SECTORS:, 0], 0.25, axis=1) < np.minimum(colour[:, 0] - ALIKE_TONE / 2, DARK / 2)
    return np.asarray(holes | alike[:, holes].any(axis=1) | shaded & same_size[:, holes].any(axis=1))


def _circles(top: TopView) -> Floats:
    smooth, scale = blurred(top.tones, 1.0), 1000
    dx, dy = (cv2.Sobel(smooth, -1, *order, scale=scale / 8).astype(np.int16) for order in ((1, 0), (0, 1)))
    rows, columns = np.nonzero(cv2.Canny(dx, dy, *(scale * slope for slope in EDGE_SLOPES), L2gradient=True))
    slopes = np.stack([dx[rows, columns], dy[rows, columns]], 1).astype(float)
    normals = slopes[np.arange(len(rows)), :, (slopes**2).sum(axis=1).argmax(axis=1)]
    edges = np.column_stack([columns, rows, normals / magnitude(normals)[:, None]])
    least, most = (radius * top.px_per_m for radius in RADII_M)
    votes = blurred(_votes(edges, *smooth.shape[:2], least, most), 1.0)
    peaks = np.argwhere((votes > MIN_VOTES / 6) & (votes == cv2.dilate(votes, np.ones((5, 5), np.uint8))))
    found: list[tuple[float, float, float]] = []
    for y, x in peaks[np.argsort(-votes[*peaks.T])][:MAX_CANDIDATES].tolist():
        first, end = np.searchsorted(rows, (y - most - 2, y + most + 2))
        *circle, outline = _fit(edges[first:end], float(x), float(y), least, most)
        if outline >= MIN_OUTLINE:
            found.append((circle[0], circle[1], circle[2]))
    circles: list[tuple[float, float, float]] = []
    for each in sorted(found, key=lambda c: -c[2]):
        if all(math.dist(each[:2], other[:2]) > other[2] for other in circles):
            circles.append(each)
    return np.reshape(circles, (-1, 3))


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
    """The best circle near a centre, the widest if several are good, and the share of its outline that shows."""
    seen = np.zeros((int(most) + 3, SECTORS), np.bool_)
    near = edges[np.abs(edges[:, 0] - x) < most + 2]
    for ex, ey, nx, ny in near:
        reach = math.hypot(ex - x, ey - y)
        if least <= reach <= most and abs((ex - x) * nx + (ey - y) * ny) > RADIAL * reach:
            seen[round(reach) - 1 : round(reach) + 2, _sector(ex - x, ey - y)] = True
    shares = seen.sum(axis=1) / SECTORS
    if shares.max() < 0.7 * MIN_OUTLINE:
        return x, y, 0.0, 0.0
    radius = float(np.nonzero(shares >= min(shares.max(), MIN_OUTLINE))[0][-1]) - 0.5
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
