"""Deep Q-learning, with experience replay and a target network."""

import functools
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.gridworld.dynamics import ACTIONS, PLAYING
from maze_plate_ros.gridworld.games import Games
from maze_plate_ros.gridworld.network import Network
from maze_plate_ros.gridworld.replay import Replay
from maze_plate_ros.gridworld.world import World


class Recipe(NamedTuple):
    width: int = 64
    games: int = 16
    """Each makes one step between two updates."""
    batch: int = 64
    memory: int = 2**13
    """In steps."""
    target_every: int = 10
    """Updates between copies to the target network."""
    horizon: int = 1
    """The most steps of real reward in a target."""
    gap: float = 0.8
    """Advantage learning: a target falls by this share of what its action loses against the best.

    The best action and its value stay as they are, and the others sink clear of the network's errors.
    """


class Dqn:
    def __init__(self, world: World, discount: float, rng: np.random.Generator, recipe: Recipe) -> None:
        self.games, self._discount, self._rng, self._recipe = Games(world, recipe.games, rng), discount, rng, recipe
        self._network, self._target = (Network(self.games.seen, recipe.width, rng) for _ in range(2))
        self._replay = Replay(self.games, recipe.memory)
        self._totals: list[float] = []
        self._updates = 0

    @property
    def steps(self) -> int:
        return self._replay.count

    def act(self, seen: Floats) -> Ints:
        return np.asarray(self._network(seen).argmax(1))

    def practise(self, episodes: int, epsilon: float, rate: float) -> Floats:
        while len(self._totals) < episodes:
            self._explore(epsilon)
            self._update(rate)
        totals, self._totals = self._totals[:episodes], self._totals[episodes:]
        return np.array(totals)

    def action_values(self) -> Floats:
        world = self.games.world
        values = np.zeros((len(world.cells), ACTIONS))
        values[world.starts] = self._network(self._views)
        return values

    @functools.cached_property
    def _views(self) -> Floats:
        """From each start of the board, with no obstacle on it."""
        bare = self.games.world.under(self.games.world.rules.changed(movers=0, obstacles=0))
        return Games(bare, len(bare.starts), np.random.default_rng(0), bare.starts).seen

    def _explore(self, epsilon: float) -> None:
        best, (chance, choice) = self.act(self.games.seen), self._rng.random((2, self._recipe.games))
        actions = np.where(chance < epsilon, (ACTIONS * choice).astype(int), best)
        steps = self._replay.step(actions, actions == best)
        self._totals += steps["total"][steps["outcome"] != PLAYING].tolist()

    def _update(self, rate: float) -> None:
        recipe = self._recipe
        if self._updates % recipe.target_every == 0:
            self._target.weights[:] = self._network.weights
        self._updates += 1
        sample = self._replay.sample(self._rng.random(recipe.batch), recipe.horizon, self._discount)
        targets = sample.rewards + sample.discounts * self._target(sample.after).max(1)
        if recipe.gap:
            values = self._target(sample.seen)
            targets -= recipe.gap * (values.max(1) - values[np.arange(recipe.batch), sample.actions])
        self._network.find_gradient(sample.seen, sample.actions, targets)
        self._network.descend(rate)
