"""What all batch simulators share: thousands of plates at once, in compiled code.

They run the rig's own servo model, estimator and observation. Only the camera is replaced, by noise.
"""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.board.surroundings import hole_gap
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import roll_ball
from maze_plate_ros.control.estimator import FILTER, update_filter
from maze_plate_ros.control.memory import MEMORY, remember_action, reset_memory
from maze_plate_ros.rig.rolling import BALL
from maze_plate_ros.rig.servo import ACTUATOR, reset_actuator, send_command, step_actuator
from maze_plate_ros.sim.rig_pool import RIGS
from maze_plate_ros.tasks.following import Ending

PHYSICS_STEP_S = 0.0045
TILT_NOISE_RAD = 0.001

PLATE_FIELDS: list[Any] = [
    ("rig", RIGS),
    ("actuator", ACTUATOR),
    ("ball", BALL),
    ("filter", FILTER),
    ("memory", MEMORY),
    ("random", np.uint64),
    ("board", np.int64),
    ("ending", np.int64),
    ("ended_time", float),
    ("ended_length", float),
]


class Plates(ABC):
    """`count` plates, each of which begins a new episode by itself when one ends."""

    cut_short: tuple[Ending, ...] = ()
    """The endings after which the task could have gone on."""
    frames_per_step = 1

    def __init__(self, rigs: NDArray[np.void], count: int, plate: np.dtype[Any], seen: int, events: int) -> None:
        self.rigs, self.plates = rigs, np.zeros(count, plate)
        self.observations = np.zeros((count, seen), np.float32)
        self.last_observations = np.zeros((count, seen), np.float32)
        """For plates whose episode just ended, its final observation."""
        self.events = np.zeros((count, events), np.float32)
        self.open_boards = 1
        """Training draws from this many of the boards, the easiest first."""

    def reset(self, seed: int | None) -> None:
        self.plates["random"] = np.random.SeedSequence(seed).generate_state(len(self.plates), np.uint64)
        self.plates["ending"] = 0
        self.restart(np.ones(len(self.plates), bool))

    def step(self, actions: Floats) -> Ints:
        """Apply (count, 2) actions for one camera frame, and return each plate's `Ending`."""
        self._step(np.nan_to_num(np.asarray(actions, np.float32).reshape(len(self.plates), 2)))
        return self.plates["ending"].copy()

    @abstractmethod
    def restart(self, chosen: Mask) -> None:
        """Begin a new episode on these plates."""

    @abstractmethod
    def _step(self, actions: Floats) -> None: ...


@kernel
def noise(plate: Record) -> float:
    return (uniform(plate) - uniform(plate)) * math.sqrt(6.0)


@kernel
def mount(plate: Record, rigs: Record, size: Floats, progress: int) -> None:
    """Put a board of this size on a random rig, with the plate level and a controller that knows nothing yet."""
    plate["rig"] = rigs[int(uniform(plate) * len(rigs))]
    rig = plate["rig"]
    rig["true"]["pivot_x"] = rig["known"]["pivot_x"] = size[0] / 2 + rig["shift"][0]
    rig["true"]["pivot_y"] = rig["known"]["pivot_y"] = size[1] / 2 + rig["shift"][1]
    reset_actuator(plate["actuator"], uniform(plate) * rig["true"]["servo_period"])
    reset_memory(plate["memory"], rig["known"], 0.0, progress)
    plate["memory"]["sight"]["level"][:] = 0.0
    plate["filter"]["time"] = -np.inf


@kernel
def sense(plate: Record) -> tuple[float, float, float, float, float]:
    """The time, and the estimated position and velocity."""
    ball, state, rig = plate["ball"], plate["filter"], plate["rig"]
    time, tilt = plate["actuator"]["time"], plate["actuator"]["servo"]["plate"]
    x, y = ball["x"] + rig["noise"] * noise(plate), ball["y"] + rig["noise"] * noise(plate)
    update_filter(state, time, x, y, tilt[0] + TILT_NOISE_RAD * noise(plate), tilt[1] + TILT_NOISE_RAD * noise(plate))
    return time, state["x"], state["y"], state["vx"], state["vy"]


@kernel
def act(plate: Record, tiles: Ints, capsules: Floats, action: Floats) -> tuple[float, float, float]:
    """Send an action, and run the physics up to the next frame that is not lost.

    Returns the roll and pitch that were sent, in shares of the limit, and the least `hole_gap` on the way.
    """
    rig, level, actuator, ball = plate["rig"]["true"], plate["rig"]["level"], plate["actuator"], plate["ball"]
    known, tilt, rate = plate["rig"]["known"], actuator["servo"]["plate"], actuator["servo"]["rate"]
    sent = remember_action(plate["memory"], known, float(action[0]), float(action[1]))
    send_command(actuator, rig, actuator["time"], sent[0], sent[1])
    ball["impact"], duration = 0.0, rig["frame_period"]
    while uniform(plate) < rig["lost_frames"]:
        duration += rig["frame_period"]
    steps = math.ceil(duration / PHYSICS_STEP_S)
    dt, gap = duration / steps, math.inf
    for _ in range(steps):
        roll, pitch, roll_rate, pitch_rate = tilt[0], tilt[1], rate[0], rate[1]
        step_actuator(actuator, rig, dt)
        mean = ((roll + tilt[0]) / 2 + level[0], (pitch + tilt[1]) / 2 + level[1])
        turning = ((tilt[0] - roll) / dt, (tilt[1] - pitch) / dt)
        roll_ball(ball, rig, tiles, capsules, mean, turning, (rate[0] - roll_rate, rate[1] - pitch_rate), dt)
        gap = min(gap, hole_gap(tiles, capsules, ball["x"], ball["y"]))
    return sent[0] / known["max_tilt"], sent[1] / known["max_tilt"], gap
