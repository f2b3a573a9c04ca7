"""Many games of one world, played side by side."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.dynamics import GAME, PLAYING, WON, begin, has_terminated, step
from maze_plate_ros.gridworld.views import look
from maze_plate_ros.gridworld.world import World

STEP = np.dtype([("reward", "f8"), ("total", "f8"), ("cell", "i4"), ("outcome", "i4"), ("terminated", "?")], align=True)


class Games:
    """A game that ends begins again at once."""

    def __init__(self, world: World, count: int, rng: np.random.Generator, starts: Ints | None = None) -> None:
        if not len(world.starts):
            raise ValueError("no game can begin: no cell has a way to the goal")
        self.world, self.rules = world, world.packed.copy()
        self.cells, self.games = np.tile(world.cells, (count, 1)), np.zeros(count, GAME)
        self.games["random"] = rng.integers(2**63, size=count)
        self.seen: Floats = np.zeros((count, world.view_size), np.float32)
        """What each agent must act on next."""
        self.after: Floats = self.seen.copy()
        """What each saw after the last step, before its game could begin again."""
        self._steps = np.zeros(count, STEP)
        for index, start in enumerate([int(self.rules["start"])] * count if starts is None else starts.tolist()):
            begin(self.cells[index], self.rules, self.games[index], start)
            look(self.cells[index], self.rules, self.games[index], self.seen[index])

    def set_difficulty(self, share: float) -> None:
        """New games get this share of the rules' obstacles, and of their farthest start."""
        farthest = min(self.world.packed["reach"], 2 * self.world.distances.max())
        self.rules["reach"] = self.world.packed["reach"] if share >= 1 else max(round(share * farthest), 1)
        self.rules["obstacles"] = self.world.rules.obstacles * min(share, 1)

    def step(self, actions: Ints) -> Record:
        """A `STEP` for each game, which the next call overwrites."""
        _step_all(self.cells, self.rules, self.games, actions, self._steps, self.after, self.seen)
        return self._steps


@kernel
def _step_all(
    cells: Record, rules: Record, games: Record, actions: Ints, steps: Record, after: Floats, seen: Floats
) -> None:
    for index in range(len(games)):
        game, result = games[index], steps[index]
        result.reward = step(cells[index], rules, game, actions[index])
        result.total, result.cell, result.outcome = game.total, game.cell, game.outcome
        result.terminated = has_terminated(rules, game)
        look(cells[index], rules, game, after[index])
        if game.outcome != PLAYING:
            begin(cells[index], rules, game, rules.start)
        look(cells[index], rules, game, seen[index])


class Played(NamedTuple):
    """One whole game in each of a batch."""

    outcomes: Ints
    totals: Floats
    paths: list[Ints]
    """The cells that each agent stood in, from its start."""
    obstacles: Mask
    """(games, cells) at the start."""

    @property
    def won(self) -> Mask:
        return np.asarray(self.outcomes == WON)


def play(games: Games, act: Callable[[Floats], Ints]) -> Played:
    """`act` turns the batch's views into its actions."""
    count, obstacles, trail = len(games.games), games.cells["obstacles"] > 0, [games.games["cell"].copy()]
    last, lengths = np.zeros(count, STEP), np.zeros(count, int)
    while (playing := last["outcome"] == PLAYING).any():
        steps = games.step(act(games.seen))
        last[playing], lengths[playing] = steps[playing], len(trail)
        trail.append(steps["cell"].copy())
    paths = [path[: length + 1] for path, length in zip(np.transpose(trail), lengths, strict=True)]
    return Played(last["outcome"], last["total"], paths, obstacles)


def play_policy(world: World, policy: Ints, rng: np.random.Generator, starts: Ints | None = None) -> Played:
    """From each of `starts`; by default from every cell that can reach the goal."""
    starts = world.starts if starts is None else starts
    games = Games(world.under(world.rules.changed(view="cell")), len(starts), rng, starts)
    return play(games, lambda seen: policy[seen[:, 0].astype(int)])
