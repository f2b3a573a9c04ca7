"""Steps a second of each Gymnasium environment under random actions, resets included, against the one in PyBullet."""

import importlib
import time
from collections.abc import Iterator

import gymnasium

from maze_plate_ros.bench.timing import Row

BASELINE = "MazePlate/MazeBullet-v0"


def measure(effort: float) -> Iterator[Row]:
    for package in ("learning", "gridworld"):
        importlib.import_module(f"maze_plate_ros.{package}")
    rates = {name: _rate(name, 2 * effort) for name in list(gymnasium.registry) if name.startswith("MazePlate/")}
    baseline = rates.pop(BASELINE)
    for name, rate in rates.items():
        yield Row(name.partition("/")[2], rate, baseline, "steps/s", BASELINE)


def _rate(name: str, seconds: float) -> float:
    with gymnasium.make(name) as environment:
        environment.action_space.seed(0)
        actions = [environment.action_space.sample() for _ in range(1000)]
        environment.reset(seed=0)
        environment.step(actions[0])
        began, steps = time.perf_counter(), 0
        while (spent := time.perf_counter() - began) < seconds:
            steps += 1
            if any(environment.step(actions[steps % len(actions)])[2:4]):
                environment.reset()
    return steps / spent
