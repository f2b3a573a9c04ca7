"""`study fences`: dynamic programming, and then Q-learning against SARSA, on one board."""

import itertools
import math

import numpy as np
from pydantic import Field

from maze_plate_ros.board.board import Board
from maze_plate_ros.evaluation.findings import Findings, Progress, Row
from maze_plate_ros.files import Settings
from maze_plate_ros.gridworld.planners import MAX_NETWORK_CELLS
from maze_plate_ros.gridworld.rules import FENCES
from maze_plate_ros.gridworld.studies import comparison
from maze_plate_ros.gridworld.studies.animation import Stage, animate
from maze_plate_ros.gridworld.studies.comparison import BLOCKS, NAMES, SWEEPS, Habits, Runs
from maze_plate_ros.gridworld.studies.known_model import KnownModel
from maze_plate_ros.gridworld.world import World, grid_of

MAX_CELLS = 32 * 32
EPISODES_A_START = (50, 200)
"""Within this range, two for each move of the longest route."""
MAX_SEEDS = 100


class Options(Settings):
    seeds: int = Field(30, ge=2, le=MAX_SEEDS)
    epsilon: float = Field(0.1, ge=0, le=1)
    decay: bool = False
    rate: float = Field(0.2, gt=0, le=1)
    discount: float | None = Field(None, gt=0, le=0.999)
    slip: float = 0.0
    movers: int = 0
    dqn: bool = False
    sweep: bool = False
    animate: bool = False

    def charts(self) -> list[str]:
        return ["improvement", "rounds", "trajectories", "learned", *(["sweep"] if self.sweep else [])]


def prepare(board: Board, options: Options) -> World:
    world = World.of(board, FENCES.changed(slip=options.slip, movers=options.movers), "study fences", MAX_CELLS)
    if options.dqn:
        grid_of(board, "dqn", MAX_NETWORK_CELLS, "Leave out --dqn; q_learning and sarsa can learn it.")
    return world


def run(world: World, options: Options, effort: float, seed: int, progress: Progress) -> Findings:
    longest = int(world.distances.max())
    discount = options.discount or round(1 - 1 / max(2 * longest, 100), 4)
    block = max(math.ceil(effort * np.clip(2 * longest, *EPISODES_A_START) * len(world.starts) / BLOCKS), 2)
    habits = Habits(block, options.epsilon, options.decay, options.rate, discount)
    seeds, names = range(seed * MAX_SEEDS, seed * MAX_SEEDS + options.seeds), list(NAMES)[: 2 + options.dqn]
    swept = 2 * sum(len(values) for _, values in SWEEPS.values()) if options.sweep else 0
    done = itertools.count(1)

    def tick(name: str) -> None:
        progress(next(done) / (len(seeds) * (len(names) + swept)), name)

    rng = np.random.default_rng([seed, MAX_SEEDS])
    model = KnownModel(world, discount, rng)
    learners = {case: comparison.run_learner(case, world, habits, seeds, tick) for case in names}
    cases = model.cases() | {case: comparison.summarise(runs, habits) for case, runs in learners.items()}
    charts = [model.improvement_chart(), model.rounds_chart(), model.trajectories_chart()]
    charts.append(comparison.learned_chart(world, learners))
    if options.sweep:
        charts.append(comparison.sweep_chart(world, habits, seeds, tick))
    progress(1, "drawing")
    unconverged = [NAMES[case] for case in learners if cases[case]["success_rate"] != 1]
    return Findings(
        [{"case": case} | row for case, row in cases.items()],
        *comparison.curves_chart(learners, habits, _title(world, habits, options.seeds)),
        charts=dict(zip(options.charts(), charts, strict=True)),
        frames=animate(world, _stages(model, learners, block), rng) if options.animate else (),
        remarks={case: _remark(row, len(world.starts)) for case, row in cases.items()},
        failure=_failure(unconverged),
    )


def _title(world: World, habits: Habits, seeds: int) -> str:
    settings = [f"epsilon {habits.epsilon:g}" + (", decaying" if habits.decay else "")]
    settings += [f"learning rate {habits.rate:g}", f"discount {habits.discount:g}"]
    settings += [f"slip {world.rules.slip:g}"] if world.rules.slip else []
    settings += [f"{world.rules.movers} moving obstacles"] if world.rules.movers else []
    return f"Learning by playing: means of {seeds} seeds, with 95% bands\n{'; '.join(settings)}"


def _stages(model: KnownModel, learners: dict[str, Runs], block: int) -> dict[str, list[Stage]]:
    stages = {"Policy iteration": [(f"round {number}", *each) for number, each in enumerate(model.rounds)]}
    for case, runs in learners.items():
        tables = enumerate(runs.history, 1)
        stages[NAMES[case]] = [(f"episode {n * block}", table.argmax(1), table.max(1)) for n, table in tables]
    return stages


def _remark(row: Row, starts: int) -> str:
    phrases = {
        "mean_value": "mean value {mean_value:.1f}",
        "cells_gained": "{cells_gained} of {starts} cells gain, none over {farthest_gain_moves} moves from the goal",
        "rounds": "{rounds} rounds",
        "accumulated_reward": "accumulated reward {accumulated_reward:,.0f}, final variance {final_variance:.1f}",
        "converged_episode": "{converged_seeds} seeds converge, after {converged_episode:,.0f} episodes on average",
    }
    return "; ".join(phrase.format(starts=starts, **row) for key, phrase in phrases.items() if key in row)


def _failure(unconverged: list[str]) -> str:
    if not unconverged:
        return ""
    advice = "Try more --effort, --decay, or a lower --rate."
    return f"not converged: with some seed, {' and '.join(unconverged)} missed the goal from some start. {advice}"
