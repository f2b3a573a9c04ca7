"""The forces on a ball that rolls on the plate, as accelerations in m/s² in the board frame."""

import math

import numpy as np

from maze_plate_ros.arrays import Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.rig.dynamics import GRAVITY, SOLID_SPHERE_FACTOR

ROLLING_GRAVITY = SOLID_SPHERE_FACTOR * GRAVITY
RESTING_MPS = 0.001

BALL = np.dtype([(name, float) for name in ("x", "y", "vx", "vy", "spin", "impact")])
"""`spin` is the equator's speed about the vertical. `impact` sums the squared speeds into walls."""


@kernel
def rolling_acceleration(roll: float, pitch: float) -> tuple[float, float]:
    """Of a solid ball on a still plate."""
    return ROLLING_GRAVITY * math.cos(roll) * math.sin(pitch), -ROLLING_GRAVITY * math.sin(roll)


@kernel
def resistance(rig: Record, vx: float, vy: float, ax: float, ay: float, dt: float) -> tuple[float, float]:
    """What the floor adds to the acceleration (ax, ay) over the next `dt`.

    It holds a resting ball up to the breakaway tilt, and brakes a rolling one without reversing it.
    """
    stop_x, stop_y = -ax - vx / dt, -ay - vy / dt
    if vx * vx + vy * vy < RESTING_MPS**2 and ax * ax + ay * ay < (ROLLING_GRAVITY * rig["breakaway"]) ** 2:
        return stop_x, stop_y
    share = min(ROLLING_GRAVITY * rig["rolling_resistance"] / (math.sqrt(stop_x**2 + stop_y**2) + 1e-12), 1.0)
    return share * stop_x, share * stop_y
