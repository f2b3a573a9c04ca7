"""The two maze strategies, trained from scratch on their published rewards for the same time."""

import time
from collections.abc import Iterator

from matplotlib.figure import Figure
from stable_baselines3.common.logger import Logger

from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.evaluation.findings import Findings, Row, column
from maze_plate_ros.learning.settings import Training, read_training_file
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.learning.studies.study import trial_row
from maze_plate_ros.learning.training import VALIDATION_STEPS, make_learner
from maze_plate_ros.sim.trial import run_trial

CASES = ("hierarchical", "end_to_end")
POINTS = 8


def run(effort: float, seed: int) -> Findings:
    files = {case: read_training_file(f"published_{case}").with_options(None, seed) for case in CASES}
    seconds = 60 * effort * min(settings.minutes for settings in files.values())
    curves = {case: [{"case": case} | row for row in _curve(files[case], seconds)] for case in CASES}

    figure = Figure((9, 3.6), layout="constrained")
    figure.suptitle("Training on the published rewards: unseen `blocks` boards in the batch simulator")
    for axes, name, scale, label in zip(
        figure.subplots(1, 2), ("seconds", "samples"), (1, 1e-6), ("Training time, s", "Samples, millions"), strict=True
    ):
        for case, rows in curves.items():
            spent = column(rows, name, scale)
            axes.plot(spent, column(rows, "success_rate", 100), "o-", label=case)
            axes.fill_between(spent, column(rows, "low", 100), column(rows, "high", 100), alpha=0.2)
        axes.set(xlabel=label, ylabel="Solved, %", xlim=0, ylim=(0, 102))
        axes.grid(alpha=0.3)
        axes.legend()
    return Findings([rows[-1] for rows in curves.values()], [row for rows in curves.values() for row in rows], figure)


def _curve(settings: Training, seconds: float) -> Iterator[Row]:
    """The budget leaves out set-up, validation and the first rollout, which loads the kernels."""
    learner, validation, logger = make_learner(settings), make_simulator(settings, Purpose.VALIDATION), Logger(None, [])
    learner.learn(0.0, logger)
    spent = 0.0
    for point in range(1, POINTS + 1):
        if spent >= seconds * point / POINTS:
            continue
        while spent < seconds * point / POINTS:
            began = time.monotonic()
            learner.learn(spent / seconds, logger)
            spent += time.monotonic() - began
        trial = run_trial(validation, learner.actor(), 0, VALIDATION_STEPS)
        yield {"seconds": round(spent, 1), "samples": learner.samples, **trial_row(trial)}
