"""Our DQN against Stable-Baselines3's, with the same games, network, batch and rates, on the 10x10 of `study qmaze`."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.logger import Logger

from maze_plate_ros.arrays import Ints
from maze_plate_ros.bench.timing import Row
from maze_plate_ros.gridworld.boards import find_board
from maze_plate_ros.gridworld.dqn import Dqn, Recipe
from maze_plate_ros.gridworld.games import Games
from maze_plate_ros.gridworld.ppo import GamesVecEnv
from maze_plate_ros.gridworld.studies.qmaze import COURSE, DISCOUNT, prepare
from maze_plate_ros.gridworld.world import World

PATIENCE_S, ROUND_STEPS = 30, 1600

Round = Callable[[float], tuple[int, Ints]]
"""Practises at a learning rate, and gives the steps so far and the greedy policy."""


def measure(effort: float) -> Iterator[Row]:
    """In CPU time, on one thread. A learner that has not won when patience ends is given that time."""
    threads, world = torch.get_num_threads(), prepare(find_board("10x10"))
    torch.set_num_threads(1)
    ours, theirs = (_time_to_win(world, make(world, Recipe()), PATIENCE_S * effort) for make in (_ours, _theirs))
    torch.set_num_threads(threads)
    yield Row("steps", ours[0], theirs[0], "steps/s", "SB3's DQN")
    yield Row("to 100%", ours[1], theirs[1], "s", "SB3's DQN")


def _time_to_win(world: World, practise: Round, patience_s: float) -> tuple[float, float]:
    """Steps a second, and seconds. The first round, which loads code, is free."""
    (first, _), began = practise(COURSE.rate), time.process_time()
    steps, won, spent = first, False, 0.0
    while not won and spent < patience_s:
        steps, policy = practise(COURSE.rate_at(steps / len(world.starts)))
        won, spent = bool(world.arrives(policy).all()), time.process_time() - began
    return (steps - first) / spent, spent


def _ours(world: World, recipe: Recipe) -> Round:
    learner = Dqn(world, DISCOUNT, np.random.default_rng(0), recipe)

    def practise(rate: float) -> tuple[int, Ints]:
        learner.practise(COURSE.round_episodes, COURSE.epsilon, rate)
        return learner.steps, learner.action_values().argmax(1)

    return practise


def _theirs(world: World, recipe: Recipe) -> Round:
    rng = np.random.default_rng(0)
    views, policy = Games(world, len(world.starts), rng, world.starts).seen, np.zeros(len(world.cells), int)
    model = DQN(
        "MlpPolicy",
        GamesVecEnv(Games(world, recipe.games, rng)),
        buffer_size=recipe.memory,
        batch_size=recipe.batch,
        gamma=DISCOUNT,
        train_freq=1,
        target_update_interval=recipe.target_every * recipe.games,
        exploration_initial_eps=COURSE.epsilon,
        exploration_final_eps=COURSE.epsilon,
        policy_kwargs={"net_arch": [recipe.width] * 2, "activation_fn": torch.nn.PReLU},
        seed=0,
        device="cpu",
    )
    model.set_logger(Logger(None, []))

    def practise(rate: float) -> tuple[int, Ints]:
        model.lr_schedule = lambda _: rate
        model.learn(ROUND_STEPS, reset_num_timesteps=False)
        policy[world.starts] = model.predict(views, deterministic=True)[0]
        return model.num_timesteps, policy

    return practise
