"""Q-learning steps a second on the fences board, against a Python loop over the Gymnasium environment."""

import random
import time
from collections.abc import Callable, Iterator

import gymnasium
import numpy as np

from maze_plate_ros.bench.timing import Row
from maze_plate_ros.gridworld.env import GridEnv
from maze_plate_ros.gridworld.tabular import Tabular

EPSILON, RATE, DISCOUNT = 0.1, 0.2, 0.99


def measure(effort: float) -> Iterator[Row]:
    """The loop keeps its table in lists, which is faster than NumPy for four values at a time."""
    learner = Tabular(GridEnv().world, DISCOUNT, np.random.default_rng(0), on_policy=False)

    def compiled() -> int:
        before = learner.steps
        learner.practise(5000, EPSILON, RATE)
        return learner.steps - before

    environment = gymnasium.make("MazePlate/Grid-v0")
    environment.reset(seed=0)
    table = [[0.0] * 4 for _ in learner.action_values()]

    def plain() -> int:
        (cell, _), steps, terminated, truncated = environment.reset(), 0, False, False
        while not (terminated or truncated):
            values = table[cell]
            action = random.randrange(4) if random.random() < EPSILON else values.index(max(values))
            cell, reward, terminated, truncated, _ = environment.step(action)
            future = 0.0 if terminated else DISCOUNT * max(table[cell])
            values[action] += RATE * (float(reward) + future - values[action])
            steps += 1
        return steps

    yield Row("q_learning", _rate(compiled, 2 * effort), _rate(plain, 2 * effort), "steps/s", "a Python loop")


def _rate(work: Callable[[], int], seconds: float) -> float:
    work()
    began, steps = time.process_time(), 0
    while (spent := time.process_time() - began) < seconds:
        steps += work()
    return steps / spent
