"""What the `balance` and `target` policies see."""

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.memory import describe_motion, lay_out, predict

FAR_M, NEAR_M, SLOW_MPS = 0.16, 0.008, 0.03

CENTRE, SPREAD, _STARTS = lay_out([(0, 0.04)] * 2, [(0, NEAR_M / 2)] * 2, [(0, SLOW_MPS / 2)] * 2)
SIZE = len(CENTRE)
TO_TARGET, TO_TARGET_NEAR, VELOCITY_SLOW = _STARTS[-4:-1]

NO_TILES, NO_CAPSULES = np.zeros((1, 1, 3), np.int32), np.zeros((0, 6), np.float32)
"""The `Surroundings` of a bare plate."""


@kernel
def observe_hold(
    out: Floats,
    memory: Record,
    rig: Record,
    target: tuple[float, float],
    time: float,
    x: float,
    y: float,
    vx: float,
    vy: float,
) -> None:
    """Vectors are in the board frame. The offset and the velocity come twice, the second time magnified."""
    predict(memory, rig, NO_TILES, NO_CAPSULES, time, x, y, vx, vy)
    axes, ball = memory["axes"], memory["sight"]["ball"]
    axes[0], axes[1], axes[2], axes[3] = 1.0, 0.0, 0.0, 1.0
    describe_motion(out, memory, rig, vx, vy)
    offset, velocity = (target[0] - ball["x"], target[1] - ball["y"]), (ball["vx"], ball["vy"])
    for axis in range(2):
        out[TO_TARGET + axis] = min(max(offset[axis], -FAR_M), FAR_M)
        out[TO_TARGET_NEAR + axis] = min(max(offset[axis], -NEAR_M), NEAR_M)
        out[VELOCITY_SLOW + axis] = min(max(velocity[axis], -SLOW_MPS), SLOW_MPS)
