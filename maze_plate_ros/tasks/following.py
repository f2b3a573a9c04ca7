"""The training task: follow a route to its end. It measures each step, and training weighs the measures."""

import math
from enum import IntEnum

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M, follow

ARRIVED_M = 0.008
STRAYED_M = 0.0155
"""About where a real run would get a new route, and too near for a wall to lie between."""
STALLED_S = 2.0
NEAR_HOLE_M = 0.004
WAYPOINT_STEPS = 10
"""Every tenth route point is a waypoint, which on a grid is each cell's centre."""

EVENTS = (
    "progress",
    "time",
    "arrival",
    "arrival_speed",
    "fall",
    "stray",
    "off_route",
    "impact",
    "command_change",
    "near_hole",
    "stall",
    "waypoint_velocity",
    "route_time",
    "waypoint",
)

ATTEMPT = np.dtype(
    [
        *((name, np.int64) for name in ("began", "progress", "furthest")),
        *((name, float) for name in ("time", "furthest_time", "roll", "pitch")),
    ]
)
"""Places are indices of route points. `roll` and `pitch` are the last command, in shares of the limit."""


class Ending(IntEnum):
    RUNNING = 0
    ARRIVED = 1
    FELL = 2
    STRAYED = 3
    STALLED = 4
    TIMEOUT = 5
    CAUGHT = 6


@kernel
def begin_attempt(attempt: Record, progress: int) -> None:
    attempt["began"] = attempt["progress"] = attempt["furthest"] = progress
    attempt["time"] = attempt["furthest_time"] = attempt["roll"] = attempt["pitch"] = 0.0


@kernel
def measure_step(
    events: Floats,
    attempt: Record,
    route: Floats,
    ball: Record,
    hole_gap: float,
    time: float,
    roll: float,
    pitch: float,
) -> int:
    """Fill `events` for the step that ends at `time` with the true `ball`, and return its `Ending`."""
    progress, off_route = follow(route, attempt["progress"], ball["x"], ball["y"])
    reached = attempt["furthest"] // WAYPOINT_STEPS
    if progress > attempt["furthest"]:
        attempt["furthest"], attempt["furthest_time"] = progress, time
    ending = Ending.RUNNING
    if hole_gap < 0:
        ending = Ending.FELL
    elif (len(route) - 1 - progress) * ROUTE_SPACING_M <= ARRIVED_M and off_route < ARRIVED_M:
        ending = Ending.ARRIVED
    elif off_route > STRAYED_M:
        ending = Ending.STRAYED
    elif time - attempt["furthest_time"] > STALLED_S:
        ending = Ending.STALLED

    events[0] = (progress - attempt["progress"]) * ROUTE_SPACING_M
    events[1] = time - attempt["time"]
    events[2] = ending == Ending.ARRIVED
    events[3] = events[2] * math.sqrt(ball["vx"] ** 2 + ball["vy"] ** 2)
    events[4] = ending == Ending.FELL
    events[5] = ending == Ending.STRAYED
    events[6] = (off_route / STRAYED_M) ** 2 * events[1]
    events[7] = ball["impact"]
    events[8] = (roll - attempt["roll"]) ** 2 + (pitch - attempt["pitch"]) ** 2
    events[9] = min(max(1 - hole_gap / NEAR_HOLE_M, 0.0), 1.0) ** 2 * events[1]
    events[10] = ending == Ending.STALLED
    waypoint = min((progress // WAYPOINT_STEPS + 1) * WAYPOINT_STEPS, len(route) - 1)
    dx, dy = route[waypoint, 0] - ball["x"], route[waypoint, 1] - ball["y"]
    events[11] = (ball["vx"] * dx + ball["vy"] * dy) / (math.sqrt(dx * dx + dy * dy) + 1e-9) * events[1]
    events[12] = events[1] / (len(route) * ROUTE_SPACING_M)
    events[13] = attempt["furthest"] // WAYPOINT_STEPS - reached
    attempt["progress"], attempt["time"], attempt["roll"], attempt["pitch"] = progress, time, roll, pitch
    return ending.value
