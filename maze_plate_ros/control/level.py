"""Learns how far the plate is off level, from how the ball rolls between walls.

A Kalman filter compares the ball's path with the model's. A steady difference in acceleration is the level error.
"""

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.board.surroundings import near_wall
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.estimator import FORGET_S, MEASUREMENT_M
from maze_plate_ros.control.foresight import roll_through
from maze_plate_ros.rig.rolling import BALL, ROLLING_GRAVITY

MODEL_NOISE_M2_S3 = 3e-4
"""How fast the variance of the modelled velocity grows, mostly from the timing of the servo's frames."""
DOUBT_MPS = 0.05
WALL_MARGIN_M, ROLLING_MPS = 0.0006, 0.008
"""Nearer to a wall or slower than these, the ball feels forces that would pass for a slope."""
OUTLIER_VARIANCES = 16.0
DRIFT_S = 600.0
"""The error is expected to change by its own size in this time."""
MOST = 4.0
"""Times the rig file's level error."""

LEVEL = np.dtype(
    [("ball", BALL), ("rolling", np.int64), *((n, float) for n in ("time", "pp", "pv", "pa", "vv", "va", "aa"))]
)
"""Both axes share the covariance of position, velocity and the acceleration that the error causes."""


@kernel
def _prior(rig: Record) -> float:
    return float((ROLLING_GRAVITY * rig["level_error"]) ** 2 / 3)


@kernel
def reset_level(level: Record, rig: Record, time: float) -> None:
    """Doubt the estimate afresh."""
    level["time"], level["rolling"], level["aa"] = time, False, _prior(rig)


@kernel
def learn_level(
    level: Record, sight: Record, rig: Record, tiles: Ints, capsules: Floats, time: float, seen: Record
) -> None:
    """Improve `sight["level"]` from the ball as it was `seen` at `time`."""
    ball, since, was_rolling = level["ball"], level["time"], level["rolling"]
    fast = seen["vx"] ** 2 + seen["vy"] ** 2 > ROLLING_MPS**2
    level["time"] = time
    level["rolling"] = fast and not near_wall(tiles, capsules, seen["x"], seen["y"], rig["ball_radius"] + WALL_MARGIN_M)
    if was_rolling and level["rolling"] and 0 < time - since < FORGET_S:
        roll_through(ball, sight, rig, tiles, capsules, since, time)
        _widen(level, rig, time - since)
        miss_x, miss_y = seen["x"] - ball["x"], seen["y"] - ball["y"]
        if not ball["impact"] and miss_x**2 + miss_y**2 < OUTLIER_VARIANCES * (level["pp"] + MEASUREMENT_M**2):
            _correct(level, sight["level"], MOST * rig["level_error"], miss_x, miss_y)
            return
    place_ball(ball, seen["x"], seen["y"], seen["vx"], seen["vy"])
    level["pp"], level["vv"] = MEASUREMENT_M**2, DOUBT_MPS**2
    level["pv"] = level["pa"] = level["va"] = 0.0


@kernel
def _widen(level: Record, rig: Record, dt: float) -> None:
    pv, pa, vv, va, aa = level["pv"], level["pa"], level["vv"], level["va"], level["aa"]
    half, noise = dt * dt / 2, MODEL_NOISE_M2_S3 * dt
    level["pp"] += dt * (2 * pv + dt * vv + noise * dt / 3) + half * (2 * pa + 2 * dt * va + half * aa)
    level["pv"] += dt * (vv + pa + noise / 2) + half * (3 * va + dt * aa)
    level["pa"] += dt * va + half * aa
    level["vv"] += dt * (2 * va + dt * aa) + noise
    level["va"] += dt * aa
    level["aa"] += _prior(rig) * dt / DRIFT_S


@kernel
def _correct(level: Record, error: Floats, most: float, miss_x: float, miss_y: float) -> None:
    ball, pp, pv, pa = level["ball"], level["pp"], level["pv"], level["pa"]
    total = pp + MEASUREMENT_M**2
    ball["x"] += pp / total * miss_x
    ball["y"] += pp / total * miss_y
    ball["vx"] += pv / total * miss_x
    ball["vy"] += pv / total * miss_y
    error[0] = min(max(error[0] - pa / total * miss_y / ROLLING_GRAVITY, -most), most)
    error[1] = min(max(error[1] + pa / total * miss_x / ROLLING_GRAVITY, -most), most)
    level["pp"] -= pp * pp / total
    level["pv"] -= pp * pv / total
    level["pa"] -= pp * pa / total
    level["vv"] -= pv * pv / total
    level["va"] -= pv * pa / total
    level["aa"] -= pa * pa / total
