"""The rules of `balance` and `target`, on a bare plate with no rim."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.tasks.following import Ending

BALANCE, TARGET = HOLDING_TASKS = ("balance", "target")
PLATE_M = 0.2
START_M, START_MPS = 0.05, 0.1
"""The ball starts within this of the centre, at up to this speed."""
BALANCE_S = 20.0
TARGET_M, TARGET_HOLD_S, TARGET_LIMIT_S = 0.003, 1.0, 10.0
EDGE_M = 0.02
"""No target is nearer than this to the edge."""
HALF_REWARD_M = 0.01

EVENTS = ("survival", "fall", "inverse_distance", "distance", "on_target", "command_change")

HOLD = np.dtype(
    [("balance", np.int64), *((name, float) for name in ("x", "y", "time", "outside_time", "roll", "pitch"))]
)
"""`x` and `y` are the target. `roll` and `pitch` are the last command, in shares of the limit."""


@kernel
def begin_hold(hold: Record, ball: Record, balance: bool, size: Floats, draws: Floats) -> None:
    """Set the target and the ball's start from six numbers that are uniform from 0 to 1."""
    distance, bearing = START_M * math.sqrt(draws[0]), math.tau * draws[1]
    speed, heading = START_MPS * draws[2], math.tau * draws[3]
    ball["x"], ball["y"] = size[0] / 2 + distance * math.cos(bearing), size[1] / 2 + distance * math.sin(bearing)
    ball["vx"], ball["vy"] = speed * math.cos(heading), speed * math.sin(heading)
    hold["x"] = size[0] / 2 if balance else EDGE_M + draws[4] * (size[0] - 2 * EDGE_M)
    hold["y"] = size[1] / 2 if balance else EDGE_M + draws[5] * (size[1] - 2 * EDGE_M)
    hold["balance"] = balance
    hold["time"] = hold["outside_time"] = hold["roll"] = hold["pitch"] = 0.0


@kernel
def judge_hold(hold: Record, size: Floats, time: float, x: float, y: float, timed: bool) -> int:
    """The `Ending` of a run whose ball is truly here."""
    if not (0 <= x <= size[0] and 0 <= y <= size[1]):
        return Ending.FELL.value
    if hold["balance"]:
        return Ending.ARRIVED.value if time >= BALANCE_S else Ending.RUNNING.value
    if math.hypot(x - hold["x"], y - hold["y"]) > TARGET_M:
        hold["outside_time"] = time
    if timed and time > TARGET_LIMIT_S:
        return Ending.TIMEOUT.value
    return Ending.ARRIVED.value if time - hold["outside_time"] >= TARGET_HOLD_S else Ending.RUNNING.value


@kernel
def measure_hold(
    events: Floats, hold: Record, size: Floats, ball: Record, time: float, roll: float, pitch: float
) -> int:
    """Fill `events` for the step that ends at `time` with the true `ball`, and return its `Ending`."""
    ending = judge_hold(hold, size, time, ball["x"], ball["y"], True)
    dt, distance = time - hold["time"], math.hypot(ball["x"] - hold["x"], ball["y"] - hold["y"])
    events[1] = ending == Ending.FELL.value
    events[0] = dt * (1 - events[1])
    events[2] = dt / (1 + distance / HALF_REWARD_M)
    events[3] = dt * distance
    events[4] = dt * max(1 - (distance / TARGET_M) ** 2, 0.0)
    events[5] = (roll - hold["roll"]) ** 2 + (pitch - hold["pitch"]) ** 2
    hold["time"], hold["roll"], hold["pitch"] = time, roll, pitch
    return ending
