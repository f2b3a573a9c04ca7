"""Close-ups without a ball: the blobs that the search would pick out of carpets, print, markers and mazes."""

import math
import string

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.learning.recogniser.camera import GREY_SHARE, photograph
from maze_plate_ros.perception.candidates import likely_circles
from maze_plate_ros.perception.close_up import SIDE, cut_close_ups

TILE, TILES = 96, 3
PICKS = 100
LETTERS = list(3 * string.digits + string.ascii_letters + "*#+<>@")


def make_clutter(count: int, seed: int) -> Image:
    """(count, SIDE, SIDE, 3)."""
    rng, close_ups, made = np.random.default_rng([seed, 1]), np.empty((count + PICKS, SIDE, SIDE, 3), np.uint8), 0
    while made < count:
        photo, radius = photograph(_collage(rng), rng.random() < GREY_SHARE, rng), rng.uniform(5, 13)
        red, green, blue = photo[tuple(rng.integers(len(photo), size=2))].tolist()
        box = (20.0, 20.0, len(photo) - 20.0, len(photo) - 20.0)
        circles = likely_circles(photo, box, radius, (float(red), float(green), float(blue)), PICKS)
        circles += radius * rng.uniform(-0.3, 0.3, circles.shape)
        close_ups[made : made + len(circles)] = cut_close_ups(photo, circles)
        made += len(circles)
    return close_ups[:count]


def _collage(rng: np.random.Generator) -> Floats:
    picture = np.vstack([np.hstack([_tile(rng) for _ in range(TILES)]) for _ in range(TILES)])
    side = len(picture)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), rng.uniform(0.8, 1.4))
    turned = cv2.warpAffine(picture, turn, (side, side), borderMode=cv2.BORDER_REFLECT)
    return np.asarray(turned * np.float32(2 ** rng.uniform(-1, 0.2) / 255))


def _colour(rng: np.random.Generator) -> list[float]:
    value = rng.uniform(10, 250)
    return list(value * (1 - rng.random() ** 2 * rng.random(3)))


def _tile(rng: np.random.Generator) -> Image:
    tile = np.full((TILE, TILE, 3), _colour(rng), np.uint8)
    kinds = (_carpet, _writing, _marker, _maze, _shapes)
    kinds[rng.choice(len(kinds), p=[0.27, 0.18, 0.15, 0.2, 0.2])](tile, rng)
    if rng.random() < 0.4:
        _shapes(tile, rng)
    return tile


def _carpet(tile: Image, rng: np.random.Generator) -> None:
    rows, columns = np.maximum(TILE / 2 ** rng.uniform(1, 3.6) * rng.uniform(0.7, 1.4, 2), 2).astype(int).tolist()
    noise = rng.uniform(-1, 1, (rows, columns, 1)) + rng.random() ** 2 * rng.uniform(-1, 1, (rows, columns, 3))
    smooth = cv2.resize(noise, (TILE, TILE), interpolation=int(rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])))
    tile[:] = np.clip(tile * (1 + rng.uniform(0.1, 0.9) * smooth), 0, 255)


def _writing(tile: Image, rng: np.random.Generator) -> None:
    ink, scale, font = _colour(rng), rng.uniform(0.2, 0.75), int(rng.choice([0, 1, 2, 3]))
    for _ in range(6):
        text, corner = "".join(rng.choice(LETTERS, rng.integers(1, 4))), rng.integers(TILE, size=2).tolist()
        cv2.putText(tile, text, corner, font, scale, ink, 1 + int(scale > 0.5), cv2.LINE_AA)


def _marker(tile: Image, rng: np.random.Generator) -> None:
    cells, side = int(rng.integers(4, 7)), int(rng.integers(18, 46))
    for left, top in rng.integers(TILE - side, size=(2, 2)).tolist():
        code = np.pad(np.pad(rng.random((cells, cells)) < 0.5, 1), int(rng.integers(2)), constant_values=True)
        levels = np.where(code, rng.uniform(150, 250), rng.uniform(5, 60)).repeat(8, 0).repeat(8, 1)
        tile[top : top + side, left : left + side] = cv2.resize(levels, (side, side))[..., None]


def _maze(tile: Image, rng: np.random.Generator) -> None:
    """Walls with their shadows."""
    cell, ink, shade = int(rng.integers(14, 40)), _colour(rng), (tile[0, 0] * rng.uniform(0.5, 1)).tolist()
    width, lean = int(rng.integers(2, cell // 3 + 1)), rng.integers(-6, 7, 2)
    walls = [
        np.array([(x, y), (x + across, y + cell - across)])
        for x in range(0, TILE, cell)
        for y in range(0, TILE, cell)
        for across in (0, cell)
        if rng.random() < 0.55
    ]
    for shift, colour in ((lean, shade), (lean // 2, shade), (0, ink)):
        cv2.polylines(tile, [wall + shift for wall in walls], False, colour, width, cv2.LINE_AA)


def _shapes(tile: Image, rng: np.random.Generator) -> None:
    """Lines, triangles, squares and oblongs."""
    for _ in range(rng.integers(1, 6)):
        corners, reach = int(rng.choice([2, 3, 4, 4, 4])), rng.uniform(5, 20) * rng.choice([1, 1, 4])
        angles = rng.uniform(0, math.tau) + np.arange(corners) * math.tau / corners
        angles[::2] += rng.uniform(0, 1.2) * (rng.random() < 0.4)
        points = rng.uniform(0, TILE, 2) + reach * np.column_stack([np.cos(angles), np.sin(angles)])
        cv2.fillConvexPoly(tile, np.int32(16 * points), _colour(rng), cv2.LINE_AA, 4)  # type: ignore[call-overload]
