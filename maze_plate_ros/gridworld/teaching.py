"""Practice on one board, in rounds, until the caller is content or the budget is spent."""

import math
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from maze_plate_ros.arrays import Floats
from maze_plate_ros.gridworld.world import World


class Learner(Protocol):
    @property
    def steps(self) -> int: ...

    def practise(self, episodes: int, epsilon: float, rate: float) -> Floats:
        """Play and learn, with a random action at the chance `epsilon`. Returns each episode's reward."""

    def action_values(self) -> Floats:
        """(cells, 4)."""


class Course(NamedTuple):
    """Steps are counted for each cell that can reach the goal, so one course serves boards of any size."""

    epsilon: float
    rate: float
    round_episodes: int
    budget_steps: float
    epsilon_half_life: float = math.inf
    rate_halved_at: float = math.inf
    """The rate falls as one over the steps, which calms a network without ever stopping it."""

    def rate_at(self, steps: float) -> float:
        return self.rate / (1 + steps / self.rate_halved_at)


def teach(learner: Learner, world: World, course: Course) -> Iterator[Floats]:
    """The action values after each round."""
    while (steps := learner.steps / len(world.starts)) < course.budget_steps:
        epsilon = course.epsilon * 0.5 ** (steps / course.epsilon_half_life)
        learner.practise(course.round_episodes, epsilon, course.rate_at(steps))
        yield learner.action_values()
