"""Unseen mazes through the firmware, in real time."""

import subprocess

import numpy as np
import pytest
from emulation import ALL_MISTAKES, emulated
from helpers import COMMAND, maze_plate

from maze_plate_ros.board.generators import generate
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.tasks.maze import Outcome, Referee

pytestmark = pytest.mark.acceptance


def true_outcome(folder, seed, options, arguments):
    with emulated(folder, "--seed", seed, "--trace", folder / "trace.csv", *options) as rig:
        words = ["board:=maze", f"seed:={seed}", "autostart:=true", "exit_on_finish:=true", *arguments, *rig.arguments]
        subprocess.run([COMMAND, "hardware", *words], capture_output=True, timeout=120)
    board = generate("maze", seed)
    referee = Referee(board, plan_board(board, 0.006).length_m)
    rows = np.loadtxt(folder / "trace.csv", delimiter=",", skiprows=1)
    return next(filter(None, (referee.judge(*row[:4]) for row in rows)), Outcome.TIMEOUT)


@pytest.mark.parametrize(("case", "least"), [("reference", 20), ("budget", 18), ("mistakes", 19), ("camera", 19)])
def test_twenty_unseen_mazes(tmp_path, monkeypatch, case, least):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    options, arguments = ["--rig", case], [f"rig:={case}"]
    if case == "camera":
        options, arguments = [], ["board:=camera"]
    elif case == "mistakes":
        options, arguments = ALL_MISTAKES, []
        with emulated(tmp_path, *options) as rig:
            print(maze_plate("calibrate", *rig.options, "--yes").stdout)
    outcomes = [true_outcome(tmp_path, seed, options, arguments) for seed in range(1000, 1020)]
    print(case, [outcome.value for outcome in outcomes])
    assert outcomes.count(Outcome.SOLVED) >= least
