"""The strategies of `balance` and `target`: bring the ball to one point of a bare plate, and leave it there."""

import math
from abc import ABC, abstractmethod
from pathlib import Path

import numpy as np

from maze_plate_ros.arrays import Floats, Tilt, new_record
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.hold_observation import CENTRE, SIZE, SPREAD, TO_TARGET, observe_hold
from maze_plate_ros.control.memory import MEMORY, remember_action, reset_memory
from maze_plate_ros.control.nudge import Nudge
from maze_plate_ros.control.observation import SLOPE, VELOCITY
from maze_plate_ros.control.policy import Policy, PolicyKind
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rolling import ROLLING_GRAVITY
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.holding import BALANCE, HOLDING_TASKS, TARGET

HOLDING = {task: PolicyKind(task, f"--suite {task}", CENTRE, SPREAD) for task in HOLDING_TASKS}
REST_M = {BALANCE: (0.006, 0.012), TARGET: (0.0015, 0.0025)}
"""The servos stop when a slow ball is within the first of its target, and move again when it is beyond the second."""
REST_MPS = 0.006
STIFFNESS_HZ2, DAMPING_HZ, FASTEST_MPS = 25.0, 8.0, 0.15


class Holder(ABC):
    def __init__(self, board: BarePlate, rig: Rig) -> None:
        self.observation = np.zeros(SIZE, np.float32)
        self._board, self._rig, self._memory = board, rig.dynamics, new_record(MEMORY)
        self._rest_m, self._wake_m = REST_M[board.task]
        self._target = board.target_for((board.size[0] / 2, board.size[1] / 2))

    def set_route(self, points: Floats) -> None:
        """Only the end counts."""
        self._target = self._board.target_for((float(points[-1, 0]), float(points[-1, 1])))

    def begin(self, ball: BallState) -> None:
        reset_memory(self._memory, self._rig, ball.time, 0)
        self._nudge = Nudge()
        self._resting: Tilt | None = None

    def steer(self, ball: BallState) -> Tilt:
        seen = self.observation
        observe_hold(seen, self._memory, self._rig, self._target, ball.time, *ball.position, *ball.velocity)
        distance = math.dist(ball.position, self._target)
        if self._resting and distance < self._wake_m:
            return self._resting
        dx, dy = seen[TO_TARGET : TO_TARGET + 2].tolist()
        if max(distance, math.hypot(dx, dy)) < self._rest_m and math.hypot(*seen[VELOCITY : VELOCITY + 2]) < REST_MPS:
            self._nudge, self._resting = Nudge(), remember_action(self._memory, self._rig, 0.0, 0.0)
            return self._resting
        self._resting = None
        return remember_action(self._memory, self._rig, *self._nudge.added_to(self._action(), ball, (dx, dy)))

    @abstractmethod
    def _action(self) -> tuple[float, float]: ...


class PolicyHolder(Holder):
    def __init__(self, board: BarePlate, rig: Rig, policy: Path | None = None) -> None:
        super().__init__(board, rig)
        self._output = np.zeros(2, np.float32)
        self.file = policy or HOLDING[board.task].shipped
        self._policy = Policy.suited(policy, HOLDING[board.task], board, rig).bind(
            self.observation[None], self._output[None]
        )

    def _action(self) -> tuple[float, float]:
        self._policy.run()
        return float(self._output[0]), float(self._output[1])


class ClassicalHolder(Holder):
    """A PD controller on the state predicted past the delay. Its gains are fixed, not tuned."""

    def __init__(self, board: BarePlate, rig: Rig, policy: Path | None = None) -> None:
        if policy:
            raise InputError(f"{policy}: the classical strategy takes no file for the task {board.task}.")
        super().__init__(board, rig)

    def _action(self) -> tuple[float, float]:
        seen, lead_s = self.observation, 2 * self._rig["damping"] / self._rig["response"]
        wanted = np.clip(seen[TO_TARGET : TO_TARGET + 2] * STIFFNESS_HZ2 / DAMPING_HZ, -FASTEST_MPS, FASTEST_MPS)
        velocity = seen[VELOCITY : VELOCITY + 2] + lead_s * ROLLING_GRAVITY * seen[SLOPE : SLOPE + 2]
        x, y = (DAMPING_HZ * (wanted - velocity) / ROLLING_GRAVITY / self._rig["max_tilt"]).tolist()
        return x, y
