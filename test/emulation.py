"""`maze-plate emulate` as a separate process, judged by its pulse log."""

import json
import subprocess
import time
from contextlib import contextmanager

import numpy as np
from helpers import COMMAND

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board

ALL_MISTAKES = [
    "--swap-servos",
    "--reverse=roll",
    "--trim-deg=3,-3",
    "--gain=0.7,1.3",
    "--rotate-camera=90",
    "--mirror-camera",
    "--extra-delay-ms=40",
]


class Emulation:
    def __init__(self, process, log):
        self._process, self._log = process, log
        self.port, self.camera = json.loads(process.stdout.readline()).values()
        self.options = ["--port", self.port, "--camera", self.camera]
        self.arguments = [f"port:={self.port}", f"camera:={self.camera}", "rviz:=false"]

    def act(self, action):
        print(action, file=self._process.stdin, flush=True)

    def lay_maze(self, seed):
        """A new maze, with the ball at its start."""
        maze, path = generate("maze", seed), self._log.with_name(f"maze-{seed}.yaml")
        write_board(maze, path)
        self.act(f"board {path}")
        self.act("put-back")
        return maze

    def pulses(self, since):
        """Rows of time, pin and width."""
        rows = np.array([line.split(",") for line in self._log.read_text().split("\n")[1:-1]], float).reshape(-1, 3)
        return rows[rows[:, 0] >= since]

    def excursion_us(self, since):
        """The furthest that a pulse has been from 1500 since then."""
        return np.abs(self.pulses(since)[:, 2] - 1500).max(initial=0)

    def is_tilted(self):
        return self.excursion_us(time.time() - 0.1) > 60


@contextmanager
def emulated(folder, *options):
    log = folder / "pulses.csv"
    command = [COMMAND, "emulate", "--pulse-log", str(log), "--force", *map(str, options)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Emulation(process, log)
        finally:
            process.terminate()
    assert process.returncode == 0
