"""The most recent steps of a batch of games, to be learned from in random order."""

from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.dynamics import PLAYING
from maze_plate_ros.gridworld.games import STEP, Games


class Sample(NamedTuple):
    """Stretches of play. An action is worth its `rewards`, plus `discounts` times the value of `after`."""

    seen: Floats
    actions: Ints
    rewards: Floats
    discounts: Floats
    after: Floats


class Replay:
    def __init__(self, games: Games, capacity: int) -> None:
        self._games, self._stride = games, len(games.seen)
        size = capacity - capacity % self._stride
        self._seen, self._after = np.zeros((2, size, games.world.view_size), np.float32)
        self._actions, self._greedy, self._steps = np.zeros(size, int), np.zeros(size, bool), np.zeros(size, STEP)
        self.count = 0

    def step(self, actions: Ints, greedy: Mask) -> Record:
        """Step the games, and remember it."""
        first = self.count % len(self._steps)
        slots = slice(first, first + self._stride)
        self._seen[slots], self._actions[slots], self._greedy[slots] = self._games.seen, actions, greedy
        self._steps[slots] = steps = self._games.step(actions)
        self._after[slots] = self._games.after
        self.count += self._stride
        return steps

    def sample(self, draws: Floats, horizon: int, discount: float) -> Sample:
        """A stretch for each draw from 0 to 1. It runs for `horizon` steps, or to the game's end or a random action."""
        first, last, rewards, discounts = _stretch(
            self._steps, self._greedy, self.count, self._stride, draws, horizon, discount
        )
        return Sample(self._seen[first], self._actions[first], rewards, discounts, self._after[last])


@kernel
def _stretch(
    steps: Record, greedy: Mask, count: int, stride: int, draws: Floats, horizon: int, discount: float
) -> tuple[Ints, Ints, Floats, Floats]:
    size, wanted = len(steps), len(draws)
    first, last = np.empty(wanted, np.int64), np.empty(wanted, np.int64)
    rewards, discounts = np.empty(wanted), np.empty(wanted)
    for n in range(wanted):
        began = count - 1 - int(draws[n] * min(count, size))
        first[n], rewards[n], discounts[n] = began % size, 0.0, 1.0
        for index in range(began, min(began + horizon * stride, count), stride):
            if index > began and (steps[last[n]].outcome != PLAYING or not greedy[index % size]):
                break
            last[n] = index % size
            rewards[n] += discounts[n] * steps[last[n]].reward
            discounts[n] *= 0.0 if steps[last[n]].terminated else discount
    return first, last, rewards, discounts
