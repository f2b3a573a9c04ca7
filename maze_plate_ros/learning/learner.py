"""What the training loop asks of an algorithm."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from stable_baselines3.common.logger import Logger

from maze_plate_ros.arrays import Floats
from maze_plate_ros.learning.sections import Ppo

LEAST_RATE_SHARE = 0.02


class Learner(Protocol):
    @property
    def samples(self) -> int: ...

    def learn(self, done: float, logger: Logger) -> float:
        """One rollout and its update, in a run that is `done` (0 to 1) complete.

        Returns the recent success rate, or NaN if it played no episodes.
        """

    def actor(self) -> Callable[[Floats], Floats]:
        """The policy without noise, for one episode on each of a batch of plates."""

    def export(self, path: Path, notes: dict[str, str]) -> None: ...

    def parameters(self) -> dict[str, Any]:
        """Those of the networks and the optimiser."""

    def restore(self, parameters: dict[str, Any], samples: int, seed: int) -> None: ...


def schedule(ppo: Ppo, done: float) -> tuple[float, float]:
    """The learning rate and the exploration noise, which both fall over a run."""
    noise = ppo.first_noise + done * (ppo.last_noise - ppo.first_noise)
    return ppo.learning_rate * max(1 - done, LEAST_RATE_SHARE), noise
