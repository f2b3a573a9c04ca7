"""A recorded run, as input for the benchmarks."""

from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Image
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import generate
from maze_plate_ros.evaluation.episode import run_episode
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.sim.world import Truth

FRAMES, SEED = 100, 1


class Footage(NamedTuple):
    board: Board
    rig: Rig
    frames: list[Image]
    """The start of a run, forward and then backward, so that it loops without a jump."""
    truths: list[Truth]


def record_footage() -> Footage:
    board = generate("maze", SEED)
    rig = Rig.load("reference", board.size)
    frames: list[Image] = []
    truths: list[Truth] = []

    def keep(image: Image, truth: Truth, _: object) -> None:
        if len(frames) < FRAMES:
            frames.append(image.copy())
            truths.append(truth)

    run_episode(board, Setup(rig.file), np.random.default_rng(0), keep)
    return Footage(board, rig, frames + frames[::-1], truths + truths[::-1])
