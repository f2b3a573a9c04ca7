"""What a route follower sees. Training, evaluation and the rig all call `observe`."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.board.geometry import nearest_point, offset_from_segment
from maze_plate_ros.board.surroundings import lists_at
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.memory import describe_motion, lay_out, predict, put
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M, follow

OBSERVATION_VERSION = 1
"""Raise this with any change to the layout or meaning below: policies are tied to it."""

AHEAD = np.array([0, 3, 6, 10, 15, 21, 28, 37, 48])
"""The observed route points, in steps of `ROUTE_SPACING_M` from the nearest."""
RAYS, RANGE_M = 12, 0.03
_RAY_X = np.cos(np.arange(RAYS) * 2 * np.pi / RAYS).astype(np.float32)
_RAY_Y = np.sin(np.arange(RAYS) * 2 * np.pi / RAYS).astype(np.float32)

CENTRE, SPREAD, _STARTS = lay_out(
    [(0, 0.005 + 0.35 * ROUTE_SPACING_M * int(steps)) for steps in AHEAD for _ in "xy"],
    [(0.012, 0.012)] * RAYS,
    [(RANGE_M, 0.015)] * RAYS,
)
SIZE = len(CENTRE)
VELOCITY, MEASURED_VELOCITY, SLOPE, SLOPE_RATE, LAST_COMMAND, FROM_PIVOT, ROUTE, WALLS, HOLES, RIG = _STARTS


@kernel
def _choose_axes(axes: Floats, route: Floats, nearest: int) -> None:
    """Forward is the board axis along which the route runs next, and sideways is where it turns after that.

    The plate behaves the same under these quarter turns and mirrorings, so a policy learns each bend once.
    """
    soon, later = min(nearest + 4, len(route) - 1), min(nearest + 21, len(route) - 1)
    behind = max(soon - 4, 0)
    dx, dy = route[soon, 0] - route[behind, 0], route[soon, 1] - route[behind, 1]
    along_x = abs(dx) > abs(dy) + 1e-9
    axes[0], axes[1] = (math.copysign(1, dx), 0.0) if along_x else (0.0, math.copysign(1, dy))
    left = 0.0
    for point in range(behind, later + 1, 3):
        left += (route[point, 1] - route[behind, 1]) * axes[0] - (route[point, 0] - route[behind, 0]) * axes[1]
    side = -1.0 if left < -1e-9 else 1.0
    axes[2], axes[3] = -side * axes[1], side * axes[0]


@kernel
def observe(
    out: Floats,
    memory: Record,
    rig: Record,
    tiles: Ints,
    capsules: Floats,
    route: Floats,
    time: float,
    x: float,
    y: float,
    vx: float,
    vy: float,
) -> float:
    """Fill `out` from the estimated ball state, and return the ball's distance from the route.

    All but `measured_velocity` describes the moment when the next command will take effect.
    Vectors are (forward, sideways), slopes point downhill, and route points and ranges are relative to the ball.
    """
    memory["progress"], off_route = follow(route, memory["progress"], x, y)
    predict(memory, rig, tiles, capsules, time, x, y, vx, vy)
    ball = memory["sight"]["ball"]
    reach = int((abs(ball["x"] - x) + abs(ball["y"] - y)) / ROUTE_SPACING_M) + 6
    first, end = max(memory["progress"] - reach, 0), min(memory["progress"] + reach, len(route))
    nearest, _ = nearest_point(route, first, end, ball["x"], ball["y"])
    describe_route(out, memory, rig, tiles, capsules, route, nearest)
    describe_motion(out, memory, rig, vx, vy)
    return off_route


@kernel
def describe_route(
    out: Floats, memory: Record, rig: Record, tiles: Ints, capsules: Floats, route: Floats, nearest: int
) -> None:
    """Choose the axes, and fill in the route, walls and holes as the predicted ball will find them."""
    ahead_x, ahead_y, axes = memory["sight"]["ball"]["x"], memory["sight"]["ball"]["y"], memory["axes"]
    _choose_axes(axes, route, nearest)
    for k in range(len(AHEAD)):
        point = min(nearest + AHEAD[k], len(route) - 1)
        put(out, ROUTE + 2 * k, axes, route[point, 0] - ahead_x, route[point, 1] - ahead_y)

    walls, holes, end = lists_at(tiles, ahead_x, ahead_y)
    _cast_rays(out, WALLS, axes, capsules, walls, holes, ahead_x, ahead_y, rig["ball_radius"])
    _cast_rays(out, HOLES, axes, capsules, holes, end, ahead_x, ahead_y, 0.0)


@kernel
def _cast_rays(
    out: Floats, at: int, axes: Floats, capsules: Floats, first: int, end: int, x: float, y: float, margin: float
) -> None:
    """How far the point can travel along each ray before it comes within `margin` of a capsule."""
    for k in range(RAYS):
        out[at + k] = RANGE_M
    for i in range(first, end):
        x0, y0, x1, y1 = capsules[i, 0], capsules[i, 1], capsules[i, 2], capsules[i, 3]
        dx, dy = offset_from_segment(x, y, x0, y0, x1, y1)
        distance = math.sqrt(dx * dx + dy * dy)
        # A ball that seems to be in the wall is taken to be just touching it.
        radius = min(capsules[i, 4] + margin, distance - 1e-5)
        if distance - radius >= RANGE_M:
            continue
        length = math.sqrt((x1 - x0) ** 2 + (y1 - y0) ** 2)
        tx, ty = ((x1 - x0) / length, (y1 - y0) / length) if length > 0 else (1.0, 0.0)
        u, v = (x - x0) * tx + (y - y0) * ty, (y - y0) * tx - (x - x0) * ty
        forward_u, forward_v = axes[0] * tx + axes[1] * ty, axes[1] * tx - axes[0] * ty
        side_u, side_v = axes[2] * tx + axes[3] * ty, axes[3] * tx - axes[2] * ty
        for k in range(RAYS):
            du, dv = _RAY_X[k] * forward_u + _RAY_Y[k] * side_u, _RAY_X[k] * forward_v + _RAY_Y[k] * side_v
            # The nearest point of the segment to where the ray enters its strip is the one that it may hit.
            entry = max(abs(v) - radius, 0.0) / max(abs(dv), 1e-9)
            from_hit = u - min(max(u + du * entry, 0.0), length)
            toward = -(from_hit * du + v * dv)
            square = toward * toward - from_hit * from_hit - v * v + radius * radius
            if square > 0 and toward > 0:
                out[at + k] = min(out[at + k], toward - math.sqrt(square))
