"""Random close-ups of a board: a ball, or something that could be taken for one. Lengths are in ball radii."""

import math
from enum import IntEnum

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.board.geometry import offset_from_segment
from maze_plate_ros.compiled import kernel

MAX_WALLS, MAX_MARKS = 5, 10


class Subject(IntEnum):
    """What lies at the origin."""

    BALL = 0
    HOLE = 1
    ROUND_STICKER = 2
    SQUARE_STICKER = 3
    FINGER = 4
    GLARE = 5
    BOARD = 6


class Mark(IntEnum):
    STROKE = 0
    RING = 1
    SQUARE = 2
    HOLE = 3


def _numbers(*names: str) -> list[tuple[str, type]]:
    return [(name, float) for name in names]


BALL = np.dtype([("colour", float, 3), *_numbers("shading", "gloss", "sharpness", "metal", "room", "pattern")])
BOARD = np.dtype(
    [
        *((name, float, 3) for name in ("floor", "wall", "ink", "beneath")),
        *_numbers("wall_half", "wall_height", "wall_sheen", "grain", "hole_radius"),
    ]
)
SCENE = np.dtype(
    [
        ("ball", BALL),
        ("board", BOARD),
        *((name, np.int64) for name in ("subject", "wall_count", "mark_count")),
        ("walls", float, (MAX_WALLS, 5)),
        ("marks", float, (MAX_MARKS, 9)),
        ("finger", float, 8),
        ("lamps", float, (3, 4)),
        ("lamp", float, 3),
        ("gains", float, 3),
        ("cloud", float, (8, 8, 3)),
        ("glare", float, 4),
        ("dusk", float, 4),
        *((name, float, 2) for name in ("slant", "smear")),
        *_numbers("ambient", "shadow", "penumbra", "sunk"),
    ]
)
"""Walls and the finger begin with a capsule. A mark is a capsule, a colour and a `Mark`. `lamps` are those that a
steel ball mirrors. `cloud` is smooth noise. `glare` is a bright spot, and `dusk` the edge of a large shadow."""


@kernel
def between(low: float, high: float) -> float:
    return float(np.random.uniform(low, high))


@kernel
def chance(share: float) -> bool:
    return bool(np.random.random() < share)


@kernel
def _paint(colour: Floats, darkest: float, brightest: float, saturation: float) -> None:
    hue, value = between(0, math.tau), between(darkest, brightest)
    for channel in range(3):
        colour[channel] = value * (1 - saturation * min(max(0.5 + 0.9 * math.cos(hue + channel * math.tau / 3), 0), 1))


@kernel
def _paint_warm(colour: Floats, darkest: float, brightest: float) -> None:
    """Wood or skin."""
    value, warmth = between(darkest, brightest), between(0.12, 0.6)
    colour[0], colour[1], colour[2] = value, value * (1 - warmth * between(0.35, 0.85)), value * (1 - warmth)


@kernel
def draw_ball(ball: Record) -> None:
    ball["metal"] = (1.0 if chance(0.6) else between(0.4, 1)) if chance(0.3) else 0.0
    if ball["metal"]:
        _paint(ball["colour"], 0.45, 1, between(0, 0.5) if chance(0.15) else 0.03)
    elif chance(0.27):
        _paint(ball["colour"], 0.06, 1, between(0, 0.15))
    else:
        _paint(ball["colour"], 0.4, 1, between(0.4, 1))
    ball["shading"] = 0.0 if chance(0.3 if ball["metal"] else 0.05) else 1.0
    ball["gloss"] = between(0, 1) ** 2 if ball["shading"] and chance(0.7) else 0.0
    ball["sharpness"], ball["room"] = 2 ** between(2, 7), between(0.08, 0.7)
    ball["pattern"] = between(0, 0.7) if chance(0.1) else 0.0


@kernel
def draw_board(board: Record) -> None:
    floor = board["floor"]
    if chance(0.35):
        _paint_warm(floor, 0.5, 0.95)
    else:
        _paint(floor, 0.22 if chance(0.35) else 0.6, 0.97, between(0, 0.7) if chance(0.35) else between(0, 0.1))
    if chance(0.3):
        _paint_warm(board["wall"], 0.2, 0.95)
    else:
        _paint(board["wall"], 0.04, 0.3 if chance(0.4) else 1.0, between(0, 1) ** 2)
    _paint(board["ink"], 0.03 if floor.sum() > 1.3 else 0.6, 0.35 if floor.sum() > 1.3 else 0.95, between(0, 0.5))
    _paint(board["beneath"], 0.01, 0.15 if chance(0.65) else 0.85, between(0, 1))
    board["wall_half"], board["wall_height"] = between(0.1, 0.55), between(0.6, 2)
    board["wall_sheen"] = between(-0.3, 0.35) if chance(0.35) else 0.0
    board["grain"], board["hole_radius"] = between(0, 0.4) ** 2, between(1.05, 1.55)


@kernel
def _add_mark(scene: Record, style: int, x: float, y: float, half: float, length: float, colour: Floats) -> None:
    mark, heading = scene["marks"][scene["mark_count"]], between(0, math.tau)
    mark[0], mark[1], mark[2], mark[3] = x, y, x + length * math.cos(heading), y + length * math.sin(heading)
    mark[4], mark[5:8], mark[8] = half, colour, style
    scene["mark_count"] += 1


@kernel
def _furnish(scene: Record, room: float) -> None:
    """Walls, print and holes, leaving `room` around the origin."""
    board, turn = scene["board"], between(0, math.tau)
    scene["wall_count"] = scene["mark_count"] = 0
    for side in range(np.random.randint(0, MAX_WALLS + 1)):
        half = between(1.5, 3) if chance(0.12) else board["wall_half"]
        facing = between(0, math.tau) if chance(0.1) else turn + side * math.pi / 2
        away = half + room + (0.0 if chance(0.35) else between(0, 1.3)) if room else between(0, 2) + max(half - 1, 0)
        first, last = -6.0 if chance(0.6) else between(-2, 1), 6.0 if chance(0.6) else between(1, 2.5)
        cos, sin, wall = math.cos(facing), math.sin(facing), scene["walls"][scene["wall_count"]]
        wall[0], wall[1] = away * cos - first * sin, away * sin + first * cos
        wall[2], wall[3], wall[4] = away * cos - last * sin, away * sin + last * cos, half
        scene["wall_count"] += 1
    for _ in range(np.random.randint(0, 6) if chance(0.5) else 0):
        x, y = between(-2.5, 2.5), between(-2.5, 2.5)
        if chance(0.25):
            _add_mark(scene, Mark.RING.value, x, y, between(0.25, 0.6) if chance(0.6) else 2.5, 0.0, board["ink"])
        else:
            _add_mark(scene, Mark.STROKE.value, x, y, between(0.04, 0.17), 2 ** between(-1, 3), board["ink"])
    for _ in range(np.random.randint(1, 3) if chance(0.3) else 0):
        away, heading = board["hole_radius"] + between(0.0 if room == 1 else 1.3, 2), between(0, math.tau)
        x, y = away * math.cos(heading), away * math.sin(heading)
        _add_mark(scene, Mark.HOLE.value, x, y, board["hole_radius"], 0.0, board["beneath"])


@kernel
def _light(scene: Record) -> None:
    lean, heading, warmth = between(0, 1) ** 1.3, between(0, math.tau), between(-0.25, 0.25)
    scene["lamp"][:] = np.array([lean * math.cos(heading), lean * math.sin(heading), 1]) / math.hypot(lean, 1)
    scene["ambient"], scene["penumbra"] = between(0.25, 0.8), 2 ** between(-3.5, 0.3)
    scene["shadow"] = between(0.2, 1) * (1 - scene["ambient"]) if chance(0.8) else 0.0
    scene["gains"][:] = 2 ** between(-1.15, 0.25) * np.array([1 + warmth, between(0.93, 1.07), 1 - warmth])
    scene["cloud"][:] = np.random.uniform(-1, 1, (8, 8, 1)) + np.random.uniform(-1, 1, (8, 8, 3)) * between(0, 1) ** 2
    for lamp in scene["lamps"]:
        lamp[:] = np.array([between(-0.55, 0.55), between(-0.55, 0.55), between(0.06, 0.25), between(-1, 3)])
    heading = between(0, math.tau)
    softness, depth = 2 ** between(-2, 2), between(0, 0.45) * chance(0.2)
    scene["dusk"][:] = np.array([math.cos(heading) / softness, math.sin(heading) / softness, between(-1, 1), depth])
    scene["glare"][:] = np.array([between(-3, 3), between(-3, 3), between(0.5, 3), between(0, 0.3) * chance(0.1)])
    scene["slant"][:] = np.random.uniform(-1, 1, 2) * between(0, 0.45)
    scene["smear"][:] = np.random.uniform(-1, 1, 2) * between(0, 1.3) * chance(0.3)


@kernel
def _reach_in(scene: Record, away: float) -> None:
    """A finger whose tip is centred `away` from the origin, and points at it."""
    finger, heading = scene["finger"], between(0, math.tau)
    cos, sin = math.cos(heading), math.sin(heading)
    finger[0], finger[1], finger[2], finger[3] = away * cos, away * sin, 12 * cos, 12 * sin
    finger[4] = between(0.8, 1.6)
    _paint_warm(finger[5:], 0.3, 0.95)


@kernel
def compose(scene: Record, subject: int) -> float:
    """Light and furnish a scene whose ball and board are drawn. Returns the subject's radius."""
    ball, board, colour = scene["ball"], scene["board"], np.empty(3)
    radius = board["hole_radius"] if subject == Subject.HOLE.value else 1.0
    scene["subject"], scene["sunk"], scene["finger"][4] = subject, 0.0, 0.0
    _light(scene)
    _furnish(scene, radius if subject <= Subject.SQUARE_STICKER.value else 0.0)
    flat = not (ball["shading"] or ball["metal"])
    if chance(0.45) and not (flat and subject == Subject.ROUND_STICKER.value):
        colour[:] = ball["colour"] * between(0.7, 1) * (1 - 0.5 * ball["metal"])
    else:
        _paint(colour, 0.1, 1, between(0, 1))
    if subject == Subject.HOLE.value or (subject == Subject.BALL.value and chance(0.07)):
        _add_mark(scene, Mark.HOLE.value, 0.0, 0.0, board["hole_radius"], 0.0, board["beneath"])
        scene["sunk"] = between(0.1, 1.1)
    elif subject == Subject.ROUND_STICKER.value:
        _add_mark(scene, Mark.STROKE.value, 0.0, 0.0, 1.0, 0.0, colour)
    elif subject == Subject.SQUARE_STICKER.value:
        _add_mark(scene, Mark.SQUARE.value, 0.0, 0.0, between(0.75, 1.1), 1e-3, colour)
    elif subject == Subject.GLARE.value:
        scene["glare"][:] = np.array([0, 0, between(0.6, 1.3), between(0.1, 0.9)])
    if subject == Subject.FINGER.value:
        _reach_in(scene, 0.0)
    elif chance(0.04):
        _reach_in(scene, between(2.2, 3.5))
    return float(radius)


@kernel
def gap_to(capsule: Floats, x: float, y: float) -> float:
    dx, dy = offset_from_segment(x, y, capsule[0], capsule[1], capsule[2], capsule[3])
    return float(math.sqrt(dx * dx + dy * dy) - capsule[4])
