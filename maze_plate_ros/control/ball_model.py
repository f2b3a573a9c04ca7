"""A fast planar model of the ball among walls. It predicts on the rig and is the batch simulator's physics."""

import math

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.board.geometry import offset_from_segment
from maze_plate_ros.board.surroundings import lists_at
from maze_plate_ros.compiled import kernel
from maze_plate_ros.rig.dynamics import SOLID_SPHERE_FACTOR
from maze_plate_ros.rig.rolling import resistance, rolling_acceleration

SPIN_SHARE = 1 - SOLID_SPHERE_FACTOR
MAX_PIECES = 64


@kernel
def place_ball(ball: Record, x: float, y: float, vx: float, vy: float) -> None:
    ball["x"], ball["y"], ball["vx"], ball["vy"] = x, y, vx, vy
    ball["spin"] = ball["impact"] = 0.0


@kernel
def roll_ball(
    ball: Record,
    rig: Record,
    tiles: Ints,
    capsules: Floats,
    tilt: tuple[float, float],
    rate: tuple[float, float],
    rate_change: tuple[float, float],
    dt: float,
) -> None:
    """Advance by `dt`, over which the plate has this mean tilt, mean rate and change of rate."""
    ax, ay = rolling_acceleration(tilt[0], tilt[1])
    across = rate[0] * (ball["y"] - rig["pivot_y"]) - rate[1] * (ball["x"] - rig["pivot_x"])
    lever = (rig["ball_radius"] - SOLID_SPHERE_FACTOR * rig["pivot_z"]) / dt
    ax += -SOLID_SPHERE_FACTOR * rate[1] * across - lever * rate_change[1]  # Centrifugal, then Euler force.
    ay += SOLID_SPHERE_FACTOR * rate[0] * across + lever * rate_change[0]

    travel = math.sqrt(ball["vx"] ** 2 + ball["vy"] ** 2) * dt
    pieces = min(1 + int(2 * travel / rig["ball_radius"]), MAX_PIECES)
    dt /= pieces
    for _ in range(pieces):
        fx, fy = resistance(rig, ball["vx"], ball["vy"], ax, ay, dt)
        ball["x"] += (ball["vx"] + (ax + fx) * dt / 2) * dt
        ball["y"] += (ball["vy"] + (ay + fy) * dt / 2) * dt
        ball["vx"] += (ax + fx) * dt
        ball["vy"] += (ay + fy) * dt
        first, end, _ = lists_at(tiles, ball["x"], ball["y"])
        for i in range(first, end):
            if capsules[i, 5] > rig["ball_radius"]:
                break
            x0, y0, x1, y1 = capsules[i, 0], capsules[i, 1], capsules[i, 2], capsules[i, 3]
            dx, dy = offset_from_segment(ball["x"], ball["y"], x0, y0, x1, y1)
            touching = capsules[i, 4] + rig["ball_radius"]
            if 0 < dx * dx + dy * dy < touching * touching:
                distance = math.sqrt(dx * dx + dy * dy)
                _bounce(ball, rig, dx / distance, dy / distance, touching - distance)


@kernel
def _bounce(ball: Record, rig: Record, nx: float, ny: float, depth: float) -> None:
    """Hit a wall with normal (nx, ny). What spin survives the wall's friction eats into the rebound."""
    ball["x"] += nx * depth
    ball["y"] += ny * depth
    into = -(ball["vx"] * nx + ball["vy"] * ny)
    if into <= 0:
        return
    along = ball["vy"] * nx - ball["vx"] * ny
    slip = along - ball["spin"]
    available = rig["wall_friction"] * (1 + rig["restitution"]) * into
    grip = min(SPIN_SHARE, available / math.sqrt(into * into + slip * slip))
    away = max(SOLID_SPHERE_FACTOR * (rig["restitution"] + grip) - SPIN_SHARE, 0.0) * into
    along -= SOLID_SPHERE_FACTOR * grip * slip
    ball["spin"] += 2.5 * grip * slip
    ball["vx"], ball["vy"] = away * nx - along * ny, away * ny + along * nx
    ball["impact"] += into * into
