"""Sees past the delay: where the ball and plate will be when the next command takes effect."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import roll_ball
from maze_plate_ros.rig.rolling import BALL
from maze_plate_ros.rig.servo import SERVO, rest_servo, step_servo

HISTORY = 64
MODEL_STEP_S = 0.0045
LONGEST_GAP_S = 1.0

FORESIGHT = np.dtype(
    [("servo", SERVO), ("ball", BALL), ("level", float, 2), ("count", np.int64), ("history", float, (HISTORY, 5))]
)
"""`servo` is a model that runs one lag ahead of the camera. `history` rings its time, tilt and rate.
`level` is the roll and pitch that the plate is thought to have when the servos are at zero."""


@kernel
def lag_of(rig: Record) -> float:
    """Mean time from an exposure until the servo acts on its answer."""
    return float(rig["delay"] + rig["servo_period"] / 2)


@kernel
def _note(sight: Record, time: float) -> None:
    slot = sight["count"] % HISTORY
    sight["history"][slot, 0] = time
    for axis in range(2):
        sight["history"][slot, 1 + axis] = sight["servo"]["plate"][axis]
        sight["history"][slot, 3 + axis] = sight["servo"]["rate"][axis]
    sight["count"] += 1


@kernel
def reset_foresight(sight: Record, time: float) -> None:
    """Begin with a level plate at rest."""
    rest_servo(sight["servo"])
    sight["count"] = 0
    _note(sight, time)


@kernel
def run_servo(sight: Record, rig: Record, horizon: float) -> None:
    """Carry the servo model on to `horizon`, under the last command."""
    gap = min(horizon - sight["history"][(sight["count"] - 1) % HISTORY, 0], LONGEST_GAP_S)
    if gap > 0:
        steps = math.ceil(gap / MODEL_STEP_S)
        for _ in range(steps):
            step_servo(sight["servo"], rig, gap / steps)
        _note(sight, horizon)


@kernel
def roll_through(
    ball: Record, sight: Record, rig: Record, tiles: Ints, capsules: Floats, since: float, until: float
) -> None:
    """Carry `ball` through the tilts that the servo model has between two times."""
    history, level, oldest = sight["history"], sight["level"], sight["count"] - 1
    while oldest > max(sight["count"] - HISTORY, 0) and history[oldest % HISTORY, 0] > since:
        oldest -= 1
    for index in range(oldest, sight["count"] - 1):
        a, b = index % HISTORY, (index + 1) % HISTORY
        begin, end = max(history[a, 0], since), min(history[b, 0], until)
        dt, span = end - begin, history[b, 0] - history[a, 0]
        if dt < 1e-6:
            continue
        rate = ((history[b, 1] - history[a, 1]) / span, (history[b, 2] - history[a, 2]) / span)
        sped = (dt / span * (history[b, 3] - history[a, 3]), dt / span * (history[b, 4] - history[a, 4]))
        middle = begin + dt / 2 - history[a, 0]
        tilt = (history[a, 1] + rate[0] * middle + level[0], history[a, 2] + rate[1] * middle + level[1])
        roll_ball(ball, rig, tiles, capsules, tilt, rate, sped, dt)
