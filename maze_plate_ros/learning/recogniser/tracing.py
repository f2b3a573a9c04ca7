"""A small ray tracer for the close-ups. The floor is z = 0, and the view is parallel and may be slanted."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Record, Vector
from maze_plate_ros.compiled import kernel
from maze_plate_ros.learning.recogniser.scenes import Mark, Subject, gap_to


@kernel
def _times(colour: Floats, light: float, shine: float = 0.0) -> Vector:
    return colour[0] * light + shine, colour[1] * light + shine, colour[2] * light + shine


@kernel
def _ramp(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@kernel
def _cloud(scene: Record, x: float, y: float, channel: int) -> float:
    column, row, noise = math.floor(x), math.floor(y), scene["cloud"]
    right, down = x - column, y - row
    upper = noise[row & 7, column & 7, channel] * (1 - right) + noise[row & 7, (column + 1) & 7, channel] * right
    row += 1
    lower = noise[row & 7, column & 7, channel] * (1 - right) + noise[row & 7, (column + 1) & 7, channel] * right
    return float(upper * (1 - down) + lower * down)


@kernel
def _wall_gap(scene: Record, x: float, y: float) -> float:
    least = 9.0
    for i in range(scene["wall_count"]):
        least = min(least, gap_to(scene["walls"][i], x, y))
    return least


@kernel
def _floor(scene: Record, x: float, y: float, ball_x: float, ball_y: float) -> Vector:
    board, lamp = scene["board"], scene["lamp"]
    lean_x, lean_y, height = lamp[0] / lamp[2], lamp[1] / lamp[2], board["wall_height"]
    gap = 9.0
    for z in (0.3 * height, 0.65 * height, height):
        gap = min(gap, _wall_gap(scene, x + lean_x * z, y + lean_y * z) - 0.1 * math.hypot(lean_x, lean_y))
    if scene["subject"] == Subject.BALL.value and not scene["sunk"]:
        gap = min(gap, math.hypot(x + lean_x - ball_x, y + lean_y - ball_y) - 1.05)
    light = 1 - scene["shadow"] * _ramp(0.5 - gap / scene["penumbra"])
    for i in range(scene["mark_count"] - 1, -1, -1):
        mark = scene["marks"][i]
        gap = gap_to(mark, x, y)
        if mark[8] == Mark.SQUARE.value:
            along, across = (mark[2] * x + mark[3] * y) * 1e3, (mark[2] * y - mark[3] * x) * 1e3
            gap = max(abs(along), abs(across)) - mark[4]
        elif mark[8] == Mark.RING.value:
            gap = abs(gap) - 0.09
        if gap < 0 and mark[8] == Mark.HOLE.value:
            if gap_to(mark, x - scene["sunk"] * scene["slant"][0], y - scene["sunk"] * scene["slant"][1]) > 0:
                return _times(board["floor"], 0.7 * scene["ambient"])
            light -= scene["shadow"] * _ramp(0.5 + gap_to(mark, x + lean_x / 2, y + lean_y / 2) / scene["penumbra"]) / 2
        if gap < 0:
            return _times(mark[5:8], light)
    return _times(board["floor"], light * (1 + board["grain"] * _cloud(scene, 0.3 * x + y, 2 * y, 0)))


@kernel
def _board(scene: Record, x: float, y: float, ball_x: float, ball_y: float) -> tuple[Vector, float]:
    """The colour along the line of sight that meets the floor at (x, y), and the height of what has it."""
    board, (slant_x, slant_y) = scene["board"], scene["slant"]
    height = board["wall_height"]
    gap = _wall_gap(scene, x + slant_x * height, y + slant_y * height)
    if gap < 0:
        crest = _ramp(-gap / board["wall_half"]) ** 2 * board["wall_sheen"]
        return _times(board["wall"], 1 + min(crest, 0.0), max(crest, 0.0)), height
    for z in (0.66 * height, 0.33 * height, 0.0):
        if gap < height and _wall_gap(scene, x + slant_x * z, y + slant_y * z) < 0:
            return _times(board["wall"], scene["ambient"]), z
    return _floor(scene, x, y, ball_x, ball_y), 0.0


@kernel
def _lit(scene: Record, nx: float, ny: float, nz: float) -> float:
    lamp = scene["lamp"]
    return float(scene["ambient"] + (1 - scene["ambient"]) * _ramp(nx * lamp[0] + ny * lamp[1] + nz * lamp[2]))


@kernel
def _mirrored(scene: Record, x: float, y: float, normal: Vector, out: Vector) -> Vector:
    """What a metal ball at (x, y) mirrors: the board below it, and the room with its lamps above."""
    nx, ny, nz = normal
    if out[2] < 0:
        reach = (1 + nz) / (0.25 - out[2])
        return _board(scene, x + nx + reach * out[0], y + ny + reach * out[1], x, y)[0]
    room = scene["ball"]["room"] * (1 + 0.5 * _cloud(scene, 3 * nx, 3 * ny, 2))
    for spot in scene["lamps"]:
        room += max(spot[3], 0.0) * math.exp(-((nx - spot[0]) ** 2 + (ny - spot[1]) ** 2) / spot[2] ** 2)
    return room, room, room


@kernel
def _ball(scene: Record, x: float, y: float, normal: Vector, view: Vector) -> Vector:
    ball, lamp, (nx, ny, nz) = scene["ball"], scene["lamp"], normal
    twice = 2 * (nx * view[0] + ny * view[1] + nz * view[2])
    out_x, out_y, out_z = twice * nx - view[0], twice * ny - view[1], twice * nz - view[2]
    light = (_lit(scene, nx, ny, nz) if ball["shading"] else 1.0) * (1 - 0.4 * scene["sunk"] * (1 - nz))
    light *= 1 + ball["pattern"] * _cloud(scene, 2 * nx, 2 * ny, 1)
    shine = ball["gloss"] * _ramp(out_x * lamp[0] + out_y * lamp[1] + out_z * lamp[2]) ** ball["sharpness"]
    (red, green, blue), metal = _times(ball["colour"], light), ball["metal"]
    image = _mirrored(scene, x, y, normal, (out_x, out_y, out_z)) if metal else (1.0, 1.0, 1.0)
    return (
        red * (1 + metal * (image[0] - 1)) + shine,
        green * (1 + metal * (image[1] - 1)) + shine,
        blue * (1 + metal * (image[2] - 1)) + shine,
    )


@kernel
def _seen(scene: Record, x: float, y: float, when: float) -> Vector:
    """The colour at (x, y) in the plane of the ball's centre, at a moment of the exposure from -0.5 to 0.5."""
    finger, (slant_x, slant_y) = scene["finger"], scene["slant"]
    gap = gap_to(finger, x, y) if finger[4] else 1.0
    if gap < 0:
        nx, ny = (gap_to(finger, x + 0.01, y) - gap) * 100, (gap_to(finger, x, y + 0.01) - gap) * 100
        out = 1 + gap / finger[4]
        return _times(finger[5:], _lit(scene, nx * out, ny * out, math.sqrt(1 - out * out)))
    if scene["subject"] != Subject.BALL.value:
        return _board(scene, x, y, 0.0, 0.0)[0]
    ball_x, ball_y, ball_z = when * scene["smear"][0], when * scene["smear"][1], 1 - scene["sunk"]
    behind, height = _board(scene, x - slant_x * ball_z, y - slant_y * ball_z, ball_x, ball_y)
    length = math.sqrt(1 + slant_x**2 + slant_y**2)
    view, dx, dy = (slant_x / length, slant_y / length, 1 / length), x - ball_x, y - ball_y
    along = dx * view[0] + dy * view[1]
    depth = 1 + along * along - dx * dx - dy * dy
    if depth <= 0:
        return behind
    along = math.sqrt(depth) - along
    normal = dx + along * view[0], dy + along * view[1], along * view[2]
    return behind if height > max(ball_z + normal[2], 0.0) else _ball(scene, ball_x, ball_y, normal, view)


@kernel
def trace(scene: Record, x: float, y: float, half_width: float, out: Floats) -> None:
    """Fill the square picture `out`, centred on (x, y), with values that are 1 for white."""
    side, glare, dusk = len(out), scene["glare"], scene["dusk"]
    for row in range(side):
        for column in range(side):
            at_x, at_y = x + half_width * ((2 * column + 1) / side - 1), y + half_width * ((2 * row + 1) / side - 1)
            colour = _seen(scene, at_x, at_y, (2 * (row % 2) + column % 2 + np.random.random()) / 4 - 0.5)
            light = 1 - dusk[3] * _ramp(dusk[0] * at_x + dusk[1] * at_y + dusk[2])
            shine = glare[3] * _ramp(1.5 - ((at_x - glare[0]) ** 2 + (at_y - glare[1]) ** 2) / glare[2] ** 2)
            for channel in range(3):
                out[row, column, channel] = min((colour[channel] * light + shine) * scene["gains"][channel], 1.0)
