"""The rows behind the figures."""

import numpy as np

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.evaluation.findings import Row
from maze_plate_ros.evaluation.scores import Z_95
from maze_plate_ros.gridworld.world import World

ACTION_NAMES = ("left", "up", "right", "down")


def cell_rows(label: Row, world: World, policy: Ints, values: Floats) -> list[Row]:
    return [
        label | {"column": x, "row": y, "action": ACTION_NAMES[policy[cell]], "value": round(float(values[cell]), 4)}
        for cell, (x, y) in zip(world.starts, world.places(world.starts).tolist(), strict=True)
    ]


def path_rows(label: Row, world: World, path: Ints) -> list[Row]:
    return [label | {"step": step, "column": x, "row": y} for step, (x, y) in enumerate(world.places(path).tolist())]


def mean_row(name: str, samples: Floats) -> Row:
    """The mean of independent samples, with its 95% interval."""
    mean, margin = float(samples.mean()), Z_95 * float(samples.std(ddof=1) / np.sqrt(len(samples)))
    return {name: round(mean, 4), f"{name}_low": round(mean - margin, 4), f"{name}_high": round(mean + margin, 4)}
