"""One episode on every plate of a batch simulator."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Mask
from maze_plate_ros.sim.plate import Plates
from maze_plate_ros.tasks.following import Ending


class Trial(NamedTuple):
    endings: Ints
    times_s: Floats
    lengths_m: Floats

    @property
    def solved(self) -> Mask:
        return np.asarray(self.endings == Ending.ARRIVED)

    @property
    def mean_speed_mps(self) -> float:
        """Over the solved episodes, or zero."""
        return float((self.lengths_m[self.solved] / self.times_s[self.solved]).sum() / max(self.solved.sum(), 1))


def run_trial(simulator: Plates, act: Callable[[Floats], Floats], seed: int, max_frames: int) -> Trial:
    """`act` maps all observations to all actions. An episode that outlasts `max_frames` has failed."""
    simulator.reset(seed)
    plates = simulator.plates
    running = np.ones(len(plates), bool)
    trial = Trial(np.full(len(plates), Ending.TIMEOUT.value), np.zeros(len(plates)), np.zeros(len(plates)))
    for _ in range(max_frames // simulator.frames_per_step):
        ended = running & (simulator.step(act(simulator.observations)) != Ending.RUNNING)
        for kept, field in zip(trial, ("ending", "ended_time", "ended_length"), strict=True):
            kept[ended] = plates[field][ended]
        running &= ~ended
        if not running.any():
            break
    return trial
