"""A learning curve, for comparing ways of training at an equal budget."""

import time
from collections.abc import Iterator

import torch
from stable_baselines3.common.logger import Logger

from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.evaluation.findings import Row
from maze_plate_ros.learning.settings import Training
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.learning.studies.study import trial_row
from maze_plate_ros.learning.training import VALIDATION_STEPS, make_learner
from maze_plate_ros.sim.trial import run_trial


def learning_curve(settings: Training, seconds: float, points: int) -> Iterator[Row]:
    """The budget leaves out set-up, validation and the first turn, which loads the kernels.

    With one thread it is processor time, which other work on the computer does not use up.
    """
    clock = time.process_time if torch.get_num_threads() == 1 else time.monotonic
    learner, validation, logger = make_learner(settings), make_simulator(settings, Purpose.VALIDATION), Logger(None, [])
    learner.learn(0.0, logger)
    spent, row = 0.0, Row()
    for point in range(1, points + 1):
        if spent < seconds * point / points:
            while spent < seconds * point / points:
                began = clock()
                learner.learn(spent / seconds, logger)
                spent += clock() - began
            trial = run_trial(validation, learner.actor(), 0, VALIDATION_STEPS)
            row = {"seconds": round(spent, 1), "samples": learner.samples, **trial_row(trial)}
        yield row
