"""The second half of `study fences`: learners that find the rules out by playing, each over many seeds."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from maze_plate_ros.arrays import Floats
from maze_plate_ros.evaluation.findings import Chart, Row, column
from maze_plate_ros.gridworld.dqn import Dqn, Recipe
from maze_plate_ros.gridworld.games import play_policy
from maze_plate_ros.gridworld.studies.drawing import draw_band, draw_policy, draw_values, draw_world, scale_of
from maze_plate_ros.gridworld.studies.known_model import ARROWS
from maze_plate_ros.gridworld.studies.tables import cell_rows, mean_row
from maze_plate_ros.gridworld.tabular import Tabular
from maze_plate_ros.gridworld.teaching import Learner
from maze_plate_ros.gridworld.world import World

NAMES = {"q_learning": "Q-learning", "sarsa": "SARSA", "dqn": "DQN"}
BLOCKS = 50
"""A run is measured after each of this many equal blocks of episodes."""
FINAL_EPSILON_SHARE = 0.01
FINAL_RATE_SHARE = 0.05
"""The learning rate falls over the second half, or the last few games would leave their mark on the policy."""
NETWORK_RATE_SHARE = 0.01
"""A network's step moves every value at once, so it is this much smaller than a table's."""
SWEEPS = {
    "rate": ("Learning rate", (0.02, 0.05, 0.1, 0.2, 0.5, 0.9)),
    "discount": ("Discount", (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)),
}
MEASURES = {
    "reward": "Reward of an episode",
    "accumulated_reward": "Accumulated reward",
    "variance": "Variance of an episode's reward",
    "arriving": "Convergence: starts from which the\ngreedy policy reaches the goal, %",
}


class Habits(NamedTuple):
    block_episodes: int
    epsilon: float
    decay: bool
    rate: float
    discount: float


class Runs(NamedTuple):
    """One learner's, with a first axis of seeds."""

    curves: dict[str, Floats]
    """(seeds, blocks) for each of `MEASURES`."""
    success: Floats
    """Of the final greedy policy, in one game from every start."""
    history: Floats
    """(blocks, cells, 4) the first seed's action values."""


def run_learner(case: str, world: World, habits: Habits, seeds: range, tick: Callable[[str], None]) -> Runs:
    totals, arriving, success, history = [], [], [], list[Floats]()
    for seed in seeds:
        rng = np.random.default_rng(seed)
        rewards, tables = zip(*_blocks(case, world, habits, rng), strict=True)
        totals.append(rewards)
        arriving.append([100 * world.arrives(table.argmax(1)).mean() for table in tables])
        success.append(play_policy(world, tables[-1].argmax(1), rng).won.mean())
        history = history or list(tables)
        tick(NAMES[case])
    by_block = np.array(totals)
    measures = (by_block.mean(2), by_block.sum(2).cumsum(1), by_block.var(2, ddof=1), np.array(arriving))
    return Runs(dict(zip(MEASURES, measures, strict=True)), np.array(success), np.array(history))


def _blocks(case: str, world: World, habits: Habits, rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    """Each block's rewards, and the action values after it."""
    learner: Learner
    if case == "dqn":
        learner = Dqn(world.under(world.rules.changed(view="maze")), habits.discount, rng, Recipe())
    else:
        learner = Tabular(world, habits.discount, rng, on_policy=case == "sarsa")
    first_rate = habits.rate * (NETWORK_RATE_SHARE if case == "dqn" else 1)
    for done in np.linspace(0, 1, BLOCKS).tolist():
        rate = first_rate * float(np.interp(done, (0.5, 1), (1, FINAL_RATE_SHARE)))
        epsilon = habits.epsilon * (FINAL_EPSILON_SHARE**done if habits.decay else 1)
        yield learner.practise(habits.block_episodes, epsilon, rate), learner.action_values().copy()


def summarise(runs: Runs, habits: Habits) -> Row:
    """A seed has converged when its greedy policy first reaches the goal from every start."""
    complete, accumulated = runs.curves["arriving"] == 100, runs.curves["accumulated_reward"][:, -1]
    episodes = habits.block_episodes * (1 + complete.argmax(1)[complete.any(1)])
    return {
        "success_rate": float(runs.success.mean()),
        "seeds": len(runs.success),
        "episodes": BLOCKS * habits.block_episodes,
        **mean_row("accumulated_reward", accumulated),
        "accumulated_reward_variance": round(float(accumulated.var(ddof=1)), 4),
        **mean_row("final_reward", runs.curves["reward"][:, -1]),
        **mean_row("final_variance", runs.curves["variance"][:, -1]),
        "converged_seeds": len(episodes),
        **(mean_row("converged_episode", episodes) if len(episodes) > 1 else {}),
    }


def curves_chart(learners: Mapping[str, Runs], habits: Habits, title: str) -> Chart:
    figure, table = Figure((10, 6.6), layout="constrained"), []
    figure.suptitle(title)
    panels = figure.subplots(2, 2, sharex=True)
    for case, runs in learners.items():
        rows: list[Row] = [{"case": case, "episode": (block + 1) * habits.block_episodes} for block in range(BLOCKS)]
        for axes, (name, label) in zip(panels.flat, MEASURES.items(), strict=True):
            rows = [row | mean_row(name, samples) for row, samples in zip(rows, runs.curves[name].T, strict=True)]
            draw_band(axes, column(rows, "episode"), *_band(rows, name), NAMES[case])
            axes.set_ylabel(label)
        table += rows
    if min(column(table, "variance")) > 0:
        panels[1, 0].set_yscale("log")
    panels[0, 0].legend(loc="lower right")
    for axes in panels[1]:
        axes.set(xlabel="Episodes", xscale="log")
    panels[1, 1].set_ylim(0, 102)
    return Chart(table, figure)


def learned_chart(world: World, learners: Mapping[str, Runs]) -> Chart:
    figure, table = Figure((1 + 4 * len(learners), 4.4), layout="constrained"), []
    figure.suptitle(f"What the first seed learned. {ARROWS}")
    scale = scale_of(world, *(runs.history[-1].max(1) for runs in learners.values()))
    for axes, (case, runs) in zip(figure.subplots(1, len(learners)), learners.items(), strict=True):
        policy, values = runs.history[-1].argmax(1), runs.history[-1].max(1)
        image = draw_values(axes, world, values, scale)
        draw_world(axes, world, NAMES[case])
        draw_policy(axes, world, policy)
        table += cell_rows({"case": case}, world, policy, values)
    figure.colorbar(image, ax=figure.axes, label="Value of the best action", shrink=0.8)
    return Chart(table, figure)


def sweep_chart(world: World, habits: Habits, seeds: range, tick: Callable[[str], None]) -> Chart:
    """Q-learning and SARSA, with one setting changed at a time."""
    figure, table = Figure((10, 6.6), layout="constrained"), []
    figure.suptitle(f"One setting changed at a time: means of {len(seeds)} seeds, with 95% bands")
    panels = figure.subplots(2, len(SWEEPS), sharex="col")
    for (above, below), (setting, (label, values)) in zip(panels.T, SWEEPS.items(), strict=True):
        for case in ("q_learning", "sarsa"):
            rows: list[Row] = []
            for value in values:
                runs = run_learner(case, world, habits._replace(**{setting: value}), seeds, tick)  # type: ignore[arg-type]
                reward, success = runs.curves["reward"].mean(1), 100 * runs.success
                place: Row = {"case": case, "setting": setting, "value": value}
                rows.append(place | mean_row("reward", reward) | mean_row("solved", success))
            draw_band(above, list(values), *_band(rows, "reward"), NAMES[case])
            draw_band(below, list(values), *_band(rows, "solved"), NAMES[case])
            table += rows
        above.set_ylabel("Mean reward while learning")
        below.set(xlabel=label, ylabel="Starts solved at the end, %", ylim=(0, 102))
    panels[0, 0].legend()
    return Chart(table, figure)


def _band(rows: list[Row], name: str) -> tuple[list[float], list[float], list[float]]:
    return column(rows, name), column(rows, f"{name}_low"), column(rows, f"{name}_high")
