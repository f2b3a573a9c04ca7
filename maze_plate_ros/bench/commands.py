"""Each command on a small job, with its compiled code cached and, as the baseline, on its first use."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from maze_plate_ros.bench.footage import record_footage
from maze_plate_ros.bench.processes import cost_of, record_bag
from maze_plate_ros.bench.timing import Row
from maze_plate_ros.board.picture import save_png
from maze_plate_ros.perception.tracker import Tracker

COMMANDS = (
    "--help",
    "generate maze -o maze.yaml --force",
    "convert maze.yaml maze.png --force",
    "plan maze.yaml",
    "track frame.png --ball-at {ball}",
    "scan frame.png --size 0.2,0.2 -o scanned.yaml --force",
    "parts --force",
    "evaluate maze.yaml --episodes 1",
    "demonstrate maze.yaml --episodes 1 -o shown.npz",
    "sim board:=maze.yaml exit_on_finish:=true rviz:=false namespace:={namespace}",
    "report bag --force",
    "replay bag",
    "train quick --minutes 0.01 --run-id {turn}",
    "practice maze.yaml --minutes 0.01 -o mine.onnx --force",
    "tune --generations 1 --boards 2 -o gains.yaml --force",
    "study qmaze --force",
)


def measure(_effort: float) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, (_, rig, frames, _) = Path(name), record_footage()
        save_png(frames[0], folder / "frame.png")
        (tracker := Tracker(rig, rig.lens)).track(frames[0])
        record_bag(folder / "bag", 5)
        known = {"ball": "{:.0f},{:.0f}".format(*np.array(tracker.ball_pixel)), "namespace": f"bench_{os.getpid()}"}
        for number, command in enumerate(COMMANDS):
            cache = folder / f"cache{number}"
            cold, warm = (cost_of(command.format(turn=turn, **known), folder, cache) for turn in ("cold", "warm"))
            yield Row(command.split()[0], warm.seconds, cold.seconds, "s", "first use")
