"""What every strategy carries from frame to frame, and the part of an observation that they all share."""

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.foresight import FORESIGHT, lag_of, reset_foresight, roll_through, run_servo
from maze_plate_ros.control.level import LEVEL, learn_level, reset_level

MEMORY = np.dtype([("sight", FORESIGHT), ("level", LEVEL), ("progress", np.int64), ("axes", float, 4)])
"""`axes` holds the forward and sideways directions of the last observation, in the board frame."""

Scales = list[tuple[float, float]]
"""The typical centre and spread of each value, in SI units."""

MOTION: dict[str, Scales] = {
    "velocity": [(0, 0.15)] * 2,
    "measured_velocity": [(0, 0.15)] * 2,
    "slope": [(0, 0.1)] * 2,
    "slope_rate": [(0, 1.0)] * 2,
    "last_command": [(0, 0.12)] * 2,
    "from_pivot": [(0, 0.25)] * 2,
}
"""Every observation begins with these."""

RIG_FIGURES: Scales = [
    *((0.1, 0.05), (0.025, 0.01), (0.16, 0.03), (1.4, 0.5), (25, 15), (38, 12), (0.007, 0.006), (0.02, 0.015))
]
"""And ends with these: lag, frame period, tilt, rate and acceleration limits, servo response, backlash, breakaway."""


def lay_out(*parts: Scales) -> tuple[Floats, Floats, list[int]]:
    """The centres and spreads of an observation with these parts of its own, and where each of all its parts begins."""
    parts = (*MOTION.values(), *parts, RIG_FIGURES)
    centre, spread = np.array([pair for part in parts for pair in part], np.float32).T.copy()
    return centre, spread, np.cumsum([0, *map(len, parts[:-1])]).tolist()


@kernel
def reset_memory(memory: Record, rig: Record, time: float, progress: int) -> None:
    """The level error that earlier runs found is kept, as a first guess."""
    reset_foresight(memory["sight"], time)
    reset_level(memory["level"], rig, time)
    memory["progress"] = progress


@kernel
def predict(
    memory: Record, rig: Record, tiles: Ints, capsules: Floats, time: float, x: float, y: float, vx: float, vy: float
) -> None:
    """Set `memory["sight"]` to the moment when the answer to the frame of `time` will take effect."""
    sight, horizon = memory["sight"], time + lag_of(rig)
    place_ball(sight["ball"], x, y, vx, vy)
    run_servo(sight, rig, horizon)
    learn_level(memory["level"], sight, rig, tiles, capsules, time, sight["ball"])
    roll_through(sight["ball"], sight, rig, tiles, capsules, time, horizon)


@kernel
def put(out: Floats, at: int, axes: Floats, x: float, y: float) -> None:
    """Write a vector of the board frame as (forward, sideways)."""
    out[at], out[at + 1] = x * axes[0] + y * axes[1], x * axes[2] + y * axes[3]


@kernel
def describe_motion(out: Floats, memory: Record, rig: Record, vx: float, vy: float) -> None:
    """Fill `MOTION` and `RIG_FIGURES`. Slopes point downhill, and include the level error."""
    sight, axes = memory["sight"], memory["axes"]
    ball, servo, level = sight["ball"], sight["servo"], sight["level"]
    put(out, 0, axes, ball["vx"], ball["vy"])
    put(out, 2, axes, vx, vy)
    put(out, 4, axes, servo["plate"][1] + level[1], -servo["plate"][0] - level[0])
    put(out, 6, axes, servo["rate"][1], -servo["rate"][0])
    put(out, 8, axes, servo["target"][1] + level[1], -servo["target"][0] - level[0])
    put(out, 10, axes, ball["x"] - rig["pivot_x"], ball["y"] - rig["pivot_y"])
    describe_rig(out, rig)


@kernel
def describe_rig(out: Floats, rig: Record) -> None:
    out[-8], out[-7], out[-6] = lag_of(rig), rig["frame_period"], rig["max_tilt"]
    out[-5], out[-4], out[-3] = rig["max_rate"], rig["max_acceleration"], rig["response"]
    out[-2], out[-1] = rig["backlash"], rig["breakaway"]


@kernel
def remember_action(memory: Record, rig: Record, forward: float, sideways: float) -> tuple[float, float]:
    """Turn an action into the roll and pitch to command, and note that they were sent.

    An action is the downhill slope in the last observation's frame, in shares of the tilt limit. The level error is
    taken off it, less so toward the limit, so that a full action is always the full tilt.
    """
    forward, sideways = min(max(forward, -1.0), 1.0), min(max(sideways, -1.0), 1.0)
    axes, target, limit = memory["axes"], memory["sight"]["servo"]["target"], rig["max_tilt"]
    shares = (-(forward * axes[1] + sideways * axes[3]), forward * axes[0] + sideways * axes[2])
    for axis in range(2):
        tilt = shares[axis] * limit - memory["sight"]["level"][axis] * (1 - shares[axis] ** 4)
        target[axis] = min(max(tilt, -limit), limit)
    return target[0], target[1]


@kernel
def remember_tilt(memory: Record, rig: Record, roll: float, pitch: float) -> tuple[float, float]:
    """The inverse of `remember_action`: note a tilt that someone else sent, and return the action that gives it."""
    axes, target, level = memory["axes"], memory["sight"]["servo"]["target"], memory["sight"]["level"]
    target[0], target[1] = roll, pitch
    of_roll = of_pitch = 0.0
    for _ in range(8):
        of_roll = min(max((roll + level[0] * (1 - of_roll**4)) / rig["max_tilt"], -1.0), 1.0)
        of_pitch = min(max((pitch + level[1] * (1 - of_pitch**4)) / rig["max_tilt"], -1.0), 1.0)
    return of_pitch * axes[0] - of_roll * axes[1], of_pitch * axes[2] - of_roll * axes[3]
