"""The shipped policy against delay and backlash, each changed alone on the `reference` rig."""

import math

import numpy as np
from matplotlib.figure import Figure

from maze_plate_ros.board.generators import generate
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.control.suitability import trained_ranges
from maze_plate_ros.evaluation.findings import Findings, Row, column
from maze_plate_ros.evaluation.suites import MAX_EPISODES
from maze_plate_ros.learning.studies.study import trial_row
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.sim.batch import BatchSimulator
from maze_plate_ros.sim.board_pool import BoardPool
from maze_plate_ros.sim.rig_pool import Variation, draw_rigs
from maze_plate_ros.sim.trial import run_trial

EPISODES, MAX_STEPS = 300, 3600
KINDS = ("maze", "labyrinth")
SWEEPS = {
    "camera.delay_s": ("Delay, s", (0.02, 0.05, 0.09, 0.13, 0.165, 0.2, 0.25)),
    "servo.backlash_deg": ("Backlash at the plate, degrees", (0.0, 0.2, 0.5, 0.75, 1.2, 2.0, 3.0)),
}


def run(effort: float, seed: int) -> Findings:
    policy, reference, episodes = Policy(FOLLOWING.shipped), read_rig_file("reference"), math.ceil(EPISODES * effort)
    table: list[Row] = []
    for kind in KINDS:
        boards = (generate(kind, seed * MAX_EPISODES + index) for index in range(episodes))
        pool = BoardPool.of(boards, reference.ball.radius_m)
        for setting, (_, values) in SWEEPS.items():
            section, name = setting.split(".")
            for value in values:
                file = reference.changed(**{section: {name: value}})
                rigs = draw_rigs(np.random.default_rng(seed), [file], pool.typical_size, Variation(), 4 * episodes)
                trial = run_trial(BatchSimulator(pool, rigs, episodes, anywhere=False), policy, seed, MAX_STEPS)
                place: Row = {"case": f"{kind} {setting}={value:g}", "boards": kind, "setting": setting, "value": value}
                table.append(place | trial_row(trial))
    return Findings(table, table, _plot(table, trained_ranges(FOLLOWING.shipped, policy.metadata)))


def _plot(table: list[Row], trained: dict[str, tuple[float, float]]) -> Figure:
    figure = Figure((9, 5.6), layout="constrained")
    figure.suptitle("The shipped policy on unseen boards, in the batch simulator")
    grid = figure.subplots(2, len(SWEEPS), sharex="col", sharey="row")
    for (above, below), (setting, (label, values)) in zip(grid.T, SWEEPS.items(), strict=True):
        for kind in KINDS:
            rows = [row for row in table if (row["boards"], row["setting"]) == (kind, setting)]
            above.plot(values, column(rows, "success_rate", 100), "o-", label=kind)
            above.fill_between(values, column(rows, "low", 100), column(rows, "high", 100), alpha=0.2)
            below.plot(values, column(rows, "mean_time_s"), "o-")
        for axes in (above, below):
            axes.axvspan(trained[setting][1], values[-1], color="0.9", zorder=0, label="beyond its training")
            axes.grid(alpha=0.3)
        below.set_xlabel(label)
    grid[0, 0].set(ylabel="Solved, %", ylim=(0, 102))
    grid[1, 0].set(ylabel="Mean time, s", ylim=0)
    grid[0, 0].legend(loc="lower left")
    return figure
