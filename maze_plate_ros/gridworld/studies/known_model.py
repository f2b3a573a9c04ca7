"""The first half of `study fences`: what can be computed when the rules are known."""

import math

import numpy as np
from matplotlib.figure import Figure

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.evaluation.findings import Chart, Row
from maze_plate_ros.gridworld.dynamic_programming import evaluate_policy, iterate_policy
from maze_plate_ros.gridworld.dynamics import ACTIONS
from maze_plate_ros.gridworld.games import play_policy
from maze_plate_ros.gridworld.studies.drawing import draw_paths, draw_policy, draw_values, draw_world, scale_of
from maze_plate_ros.gridworld.studies.tables import cell_rows, path_rows
from maze_plate_ros.gridworld.world import World

NEAR_MOVES = 2
NOTABLE_SHARE = 0.05
"""Of the largest gain. On a slippery board a trace of it reaches almost every cell."""
TRAJECTORIES, MAX_PANELS, PANELS_ACROSS = 10, 20, 5
VALUE = "Value: expected discounted reward"
ARROWS = "White arrows lead to the goal (star); red ones never do"


class KnownModel:
    """A random policy, the same with the best actions near the goal, and policy iteration from it."""

    def __init__(self, world: World, discount: float, rng: np.random.Generator) -> None:
        self._world, self._rng = world, rng
        self.rounds = list(iterate_policy(world, rng.integers(ACTIONS, size=len(world.cells)), discount))
        patched = np.where(world.distances <= NEAR_MOVES, self.rounds[-1][0], self.rounds[0][0])
        self.policies: dict[str, tuple[Ints, Floats]] = {
            "random_policy": self.rounds[0],
            "local_improvement": (patched, evaluate_policy(world, patched, discount)),
            "policy_iteration": self.rounds[-1],
        }
        self._gain = self.policies["local_improvement"][1] - self.rounds[0][1]
        self._gained = self._gain > max(NOTABLE_SHARE * self._gain.max(), 1e-6)

    def cases(self) -> dict[str, Row]:
        """Each policy plays one game from every cell that can reach the goal."""
        world, gained = self._world, self._gained
        cases: dict[str, Row] = {
            case: {
                "success_rate": float(play_policy(world, policy, self._rng).won.mean()),
                "mean_value": round(float(values[world.starts].mean()), 4),
            }
            for case, (policy, values) in self.policies.items()
        }
        cases["local_improvement"] |= {
            "cells_gained": int(gained.sum()),
            "farthest_gain_moves": int(world.distances[gained].max(initial=0)),
        }
        cases["policy_iteration"]["rounds"] = len(self.rounds) - 1
        return cases

    def improvement_chart(self) -> Chart:
        world, figure = self._world, Figure((12, 4.3), layout="constrained")
        figure.suptitle(f"Better actions near the goal help only the cells that lead there. {ARROWS}")
        titles = {
            "random_policy": "A random policy",
            "local_improvement": f"With the best actions within {NEAR_MOVES} moves of the goal",
        }
        panels, table = figure.subplots(1, 3), []
        scale = scale_of(world, *(self.policies[case][1] for case in titles))
        for axes, (case, title) in zip(panels[:2], titles.items(), strict=True):
            policy, values = self.policies[case]
            image = draw_values(axes, world, values, scale)
            draw_world(axes, world, title)
            draw_policy(axes, world, policy)
            table += cell_rows({"case": case}, world, policy, values)
        figure.colorbar(image, ax=panels[:2], label=VALUE, shrink=0.8)
        image = draw_values(panels[2], world, self._gain, scale_of(world, self._gain), "Greens")
        draw_world(panels[2], world, f"The gain: {self._gained.sum()} of {len(world.starts)} cells")
        figure.colorbar(image, label="Gain in value", shrink=0.8)
        return Chart(table, figure)

    def rounds_chart(self) -> Chart:
        world, last = self._world, len(self.rounds) - 1
        shown = np.unique(np.linspace(0, last, MAX_PANELS).round().astype(int)).tolist()
        rows = math.ceil(len(shown) / PANELS_ACROSS)
        figure, table = Figure((12, 0.5 + 2.3 * rows), layout="constrained"), []
        figure.suptitle(f"Policy iteration: the values at each round. {ARROWS}")
        scale = scale_of(world, self.rounds[-1][1], room_below=0.5)
        for place, number in enumerate(shown, 1):
            axes, (policy, values) = figure.add_subplot(rows, PANELS_ACROSS, place), self.rounds[number]
            image = draw_values(axes, world, values, scale)
            draw_world(axes, world, f"Round {number}" + {0: ": random", last: ": optimal"}.get(number, ""))
            draw_policy(axes, world, policy)
            table += cell_rows({"round": number}, world, policy, values)
        figure.colorbar(image, ax=figure.axes, label=VALUE, shrink=0.8, aspect=12 * rows, extend="min")
        return Chart(table, figure)

    def trajectories_chart(self) -> Chart:
        world, figure, table = self._world, Figure((9, 4.9), layout="constrained"), []
        figure.suptitle(f"{TRAJECTORIES} games from the same starts (dots). A cross marks one that ran out of steps")
        starts = self._rng.choice(world.starts, TRAJECTORIES, replace=len(world.starts) < TRAJECTORIES)
        titles = {"random_policy": "The random policy", "policy_iteration": "The optimal policy"}
        for axes, (case, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
            played = play_policy(world, self.policies[case][0], self._rng, starts)
            draw_world(axes, world, f"{title}: {played.won.sum()} reach the goal")
            draw_paths(axes, world, played.paths, played.won)
            for game, path in enumerate(played.paths):
                table += path_rows({"case": case, "game": game}, world, path)
        return Chart(table, figure)
