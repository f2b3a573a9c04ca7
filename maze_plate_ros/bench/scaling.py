"""Commands on ten times the job. The baseline is ten times the cost of the job itself."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from maze_plate_ros.bench.processes import cost_of, record_bag
from maze_plate_ros.bench.timing import Row

JOBS = {
    "generate": ("generate loops --size {} -o {}.yaml --force", 80, 253),
    "convert": ("convert {}.yaml {}.png --force", 80, 253),
    "plan": ("plan {}.yaml", 80, 253),
    "cells": ("evaluate drive{}.yaml --episodes 1", 10, 32),
    "episodes": ("evaluate --observe state --episodes {}", 20, 200),
    "report": ("report bag{} --force", 10, 100),
    "replay": ("replay bag{}", 10, 100),
}
"""A command, and its two sizes: cells a side, episodes, or a bag's seconds."""


def measure(_effort: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for side in JOBS["cells"][1:]:
            cost_of(f"generate maze --size {side} -o drive{side}.yaml", folder)
        for seconds in JOBS["report"][1:]:
            record_bag(folder / f"bag{seconds}", seconds)
        for case, (command, usual, large) in JOBS.items():
            _, once, tenfold = (cost_of(command.format(size, size), folder) for size in (usual, usual, large))
            yield Row(case, tenfold.seconds, 10 * once.seconds, "s", "ten small jobs")
            yield Row(case, tenfold.megabytes, 10 * once.megabytes, "MB", "ten small jobs")
