"""PPO samples a second, learning included, against Stable-Baselines3 at its defaults stepping PyBullet."""

import time
from collections.abc import Iterator
from typing import cast

import torch
from stable_baselines3 import PPO

from maze_plate_ros.bench.timing import Row
from maze_plate_ros.learning.bullet_env import MazeBulletEnv
from maze_plate_ros.learning.model import FeedForwardLearner
from maze_plate_ros.learning.settings import Aided, read_training_file


def measure(effort: float) -> Iterator[Row]:
    """The baseline gets whichever suits it better: one torch thread or all."""
    threads, baselines = torch.get_num_threads(), []
    for count in (1, threads):
        torch.set_num_threads(count)
        environment = MazeBulletEnv()
        baselines.append(_sample_rate(PPO("MlpPolicy", environment, device="cpu", seed=0), 8 * effort))
        environment.close()
    for name in ("maze", "quick"):
        ours = _sample_rate(FeedForwardLearner(cast(Aided, read_training_file(name))).model, 8 * effort)
        yield Row(f"{name}.yaml", ours, max(baselines), "samples/s", "SB3 on PyBullet")


def _sample_rate(model: PPO, seconds: float) -> float:
    model.learn(1)
    began, before = time.perf_counter(), model.num_timesteps
    while model.num_timesteps == before or time.perf_counter() - began < seconds:
        model.learn(1, reset_num_timesteps=False)
    return (model.num_timesteps - before) / (time.perf_counter() - began)
