"""Q-learning and SARSA, which keep a table of a value for each cell and action."""

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.dynamics import ACTIONS, PLAYING, begin, below, has_terminated, step
from maze_plate_ros.gridworld.games import Games
from maze_plate_ros.gridworld.world import World


class Tabular:
    def __init__(
        self, world: World, discount: float, rng: np.random.Generator, on_policy: bool, exploring_starts: bool = False
    ) -> None:
        """SARSA is on-policy: it learns from the action that it takes next, and Q-learning from the best.

        With `exploring_starts`, each episode's first action is random, so none is forgotten as epsilon falls.
        """
        self._exploring_starts = exploring_starts
        self._games, self._discount, self._on_policy = Games(world, 1, rng), discount, on_policy
        self._table = np.zeros((len(world.cells), ACTIONS))
        self.steps = 0

    def practise(self, episodes: int, epsilon: float, rate: float) -> Floats:
        games, totals = self._games, np.zeros(episodes)
        settings = (float(epsilon), float(rate), float(self._discount), self._on_policy, self._exploring_starts)
        self.steps += _practise(games.cells[0], games.rules, games.games[0], self._table, totals, *settings)
        return totals

    def action_values(self) -> Floats:
        return self._table


@kernel
def _best(table: Floats, cell: int) -> int:
    best, value = 0, table[cell, 0]
    for action in range(1, ACTIONS):
        best, value = action if table[cell, action] > value else best, max(table[cell, action], value)
    return best


@kernel
def _choose(table: Floats, game: Record, epsilon: float) -> int:
    best = _best(table, game.cell)
    return below(game, ACTIONS) if uniform(game) < epsilon else best


@kernel
def _practise(
    cells: Record,
    rules: Record,
    game: Record,
    table: Floats,
    totals: Floats,
    epsilon: float,
    rate: float,
    discount: float,
    on_policy: bool,
    exploring_starts: bool,
) -> int:
    """Fills `totals` with each episode's reward, and returns the number of steps."""
    steps = 0
    for episode in range(len(totals)):
        action = _choose(table, game, 1.0 if exploring_starts else epsilon)
        while game.outcome == PLAYING:
            cell = game.cell
            target = step(cells, rules, game, action)
            following = _choose(table, game, epsilon) if on_policy else _best(table, game.cell)
            if not has_terminated(rules, game):
                target += discount * table[game.cell, following]
            table[cell, action] += rate * (target - table[cell, action])
            action = following if on_policy else _choose(table, game, epsilon)
        totals[episode], steps = game.total, steps + game.steps
        begin(cells, rules, game, rules.start)
    return steps
