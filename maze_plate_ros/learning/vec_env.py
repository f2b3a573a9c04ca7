"""The batch simulator as a Stable-Baselines3 vector environment."""

from typing import Any

import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from maze_plate_ros.arrays import Floats
from maze_plate_ros.control.policy import FOLLOWING, PolicyKind
from maze_plate_ros.learning.array_env import ArrayVecEnv
from maze_plate_ros.learning.spaces import action_space, observation_space
from maze_plate_ros.sim.plate import Plates
from maze_plate_ros.tasks.following import Ending


class BatchVecEnv(ArrayVecEnv):
    def __init__(self, simulator: Plates, reward_weights: Floats, kind: PolicyKind = FOLLOWING) -> None:
        self._simulator, self._weights = simulator, reward_weights
        super().__init__(len(simulator.plates), observation_space(kind), action_space())
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)

    def reset(self) -> Floats:
        self._simulator.reset(self._seeds[0])
        self._reset_seeds()
        self._returns[:] = self._lengths[:] = 0
        return self._simulator.observations.copy()

    def step_wait(self) -> VecEnvStepReturn:
        simulator = self._simulator
        endings = simulator.step(self._actions)
        rewards = np.einsum("ij,j->i", simulator.events, self._weights)
        self._returns += rewards
        self._lengths += 1
        done = endings != Ending.RUNNING
        infos: list[dict[str, Any]] = [{}] * self.num_envs  # Running plates share one empty dict.
        for i in np.flatnonzero(done).tolist():
            infos[i] = {
                "episode": {"r": self._returns[i], "l": self._lengths[i]},
                "is_success": endings[i] == Ending.ARRIVED,
                "TimeLimit.truncated": endings[i] in simulator.cut_short,
                "terminal_observation": simulator.last_observations[i].copy(),
            }
        self._returns[done] = self._lengths[done] = 0
        return simulator.observations.copy(), rewards, done, infos
