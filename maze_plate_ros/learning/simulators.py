"""The batch simulator that a training file describes.

For training it has a plate for each environment. For validation it has one for each episode, run by the task's rules.
"""

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.learning.settings import GridTraining, QuestTraining, RouteTraining, Training
from maze_plate_ros.sim.batch import BatchSimulator
from maze_plate_ros.sim.board_pool import BoardPool
from maze_plate_ros.sim.grid_batch import GridSimulator
from maze_plate_ros.sim.hold_batch import HoldSimulator
from maze_plate_ros.sim.plate import Plates
from maze_plate_ros.sim.quest_batch import QuestSimulator
from maze_plate_ros.sim.rig_pool import draw_rigs
from maze_plate_ros.tasks.holding import PLATE_M

RIG_COUNT = 8192


def make_simulator(settings: Training, purpose: Purpose) -> Plates:
    if isinstance(settings, GridTraining):
        return make_grid_simulator(settings, purpose)
    if isinstance(settings, RouteTraining):
        pool = BoardPool.of(settings.make_boards(purpose), max(file.ball.radius_m for file in settings.rigs.read()))
        return BatchSimulator(pool, *_plates(settings, purpose, pool.typical_size), settings.retry)
    if isinstance(settings, QuestTraining):
        return QuestSimulator(list(settings.make_boards(purpose)), *_plates(settings, purpose, settings.typical_size))
    return HoldSimulator(settings.task, *_plates(settings, purpose, (PLATE_M, PLATE_M)))


def make_grid_simulator(settings: GridTraining, purpose: Purpose) -> GridSimulator:
    boards = list(settings.make_boards(purpose))
    return GridSimulator(boards, *_plates(settings, purpose, max(board.size for board in boards)))


def _plates(settings: Training, purpose: Purpose, board_size: Point) -> tuple[NDArray[np.void], int, bool]:
    """The rigs, the number of plates, and whether they are for training."""
    rng, training = np.random.default_rng([settings.seed, purpose]), purpose == Purpose.TRAINING
    rigs = draw_rigs(rng, settings.rigs.read(), board_size, settings.rigs.variation, RIG_COUNT)
    return rigs, settings.ppo.environments if training else settings.validation_episodes, training
