"""Policy evaluation and policy iteration. They know the board and the slip, but no obstacles or revisits."""

from collections.abc import Iterator

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.dynamics import ACTIONS, EDGE
from maze_plate_ros.gridworld.world import World

SETTLED = 1e-10
"""Evaluation ends with a sweep that changes no value by more than this."""
BETTER = 1e-6
"""An action must gain this much to replace another, or rounding could swap equals for ever."""


def evaluate_policy(world: World, policy: Ints, discount: float, guess: Floats | None = None) -> Floats:
    """Each cell's expected discounted reward. The first guess is that of an agent that wanders for ever."""
    values = np.where(world.distances > 0, world.rules.move / (1 - discount), 0.0) if guess is None else guess.copy()
    _evaluate(world.cells, world.packed, world.starts, policy, values, discount)
    return values


def iterate_policy(world: World, policy: Ints, discount: float) -> Iterator[tuple[Ints, Floats]]:
    """Each round's policy and its values, from `policy` to an optimal one."""
    values, changed = None, True
    while changed:
        values = evaluate_policy(world, policy, discount, values)
        yield policy, values
        policy = policy.copy()
        changed = _improve(world.cells, world.packed, world.starts, policy, values, discount)


@kernel
def _action_value(cells: Record, rules: Record, values: Floats, discount: float, cell: int, action: int) -> float:
    value = 0.0
    for turn in range(-1 if rules.slip else 0, 2 if rules.slip else 1):
        ahead = cells[cell].ahead[(action + turn) % ACTIONS]
        if ahead < 0:
            gain = (rules.edge if ahead == EDGE else rules.blocked) + discount * values[cell]
        else:
            gain = rules.move + discount * values[ahead] if cells[ahead].distance else rules.goal
        value += gain * (rules.slip / 2 if turn else 1 - rules.slip)
    return value


@kernel
def _evaluate(cells: Record, rules: Record, starts: Ints, policy: Ints, values: Floats, discount: float) -> None:
    change = np.inf
    while change > SETTLED:
        change = 0.0
        for cell in starts:
            value = _action_value(cells, rules, values, discount, cell, policy[cell])
            change, values[cell] = max(change, abs(value - values[cell])), value


@kernel
def _improve(cells: Record, rules: Record, starts: Ints, policy: Ints, values: Floats, discount: float) -> bool:
    changed = False
    for cell in starts:
        best = values[cell]
        for action in range(ACTIONS):
            value = _action_value(cells, rules, values, discount, cell, action)
            if value > best + BETTER:
                policy[cell], best, changed = action, value, True
    return changed
