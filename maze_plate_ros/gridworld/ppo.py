"""Stable-Baselines3's PPO on a batch of games. This is the only part of the grid world that needs torch."""

from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.gridworld.dynamics import ACTIONS, PLAYING
from maze_plate_ros.gridworld.games import Games
from maze_plate_ros.gridworld.world import World
from maze_plate_ros.learning.array_env import ArrayVecEnv

GAMES = 256


class GamesVecEnv(ArrayVecEnv):
    def __init__(self, games: Games) -> None:
        self._games = games
        views = gymnasium.spaces.Box(-1, 1, (games.world.view_size,), np.float32)
        super().__init__(len(games.seen), views, gymnasium.spaces.Discrete(ACTIONS))

    def reset(self) -> Floats:
        return self._games.seen.copy()

    def step_wait(self) -> VecEnvStepReturn:
        steps = self._games.step(self._actions)
        ended = steps["outcome"] != PLAYING
        infos: list[dict[str, Any]] = [{}] * self.num_envs  # Running games share one empty dict.
        for i in np.flatnonzero(ended).tolist():
            after, cut_short = self._games.after[i].copy(), not steps["terminated"][i]
            infos[i] = {"terminal_observation": after, "TimeLimit.truncated": cut_short}
        return self._games.seen.copy(), steps["reward"].astype(np.float32), ended, infos


class Ppo:
    def __init__(self, world: World, discount: float, rng: np.random.Generator) -> None:
        torch.set_num_threads(1)
        self.games = Games(world, GAMES, rng)
        self._model = PPO(
            "MlpPolicy",
            GamesVecEnv(self.games),
            n_steps=32,
            batch_size=1024,
            n_epochs=3,
            gamma=discount,
            ent_coef=0.01,
            policy_kwargs={"activation_fn": torch.nn.PReLU},
            seed=int(rng.integers(2**31)),
            device="cpu",
        )
        self._model.set_logger(Logger(None, []))

    @property
    def steps(self) -> int:
        return self._model.num_timesteps

    def act(self, seen: Floats) -> Ints:
        return self._model.predict(seen, deterministic=True)[0]

    def roll_out(self, rate: float) -> None:
        """Play one rollout, and learn from it."""
        self._model.lr_schedule = lambda _: rate
        self._model.learn(1, reset_num_timesteps=False)
