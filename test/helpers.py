import json
import subprocess
import sys
from collections import deque
from dataclasses import replace
from pathlib import Path

import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.evaluation.episode import run_episode
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import read_rig_file

RADIUS = 0.006
RELEASED_RUN = Path(__file__).parent / "data" / "release_0_1"
COMMAND = str(Path(sys.executable).with_name("maze-plate"))


def open_board(walls=(), holes=(), size=(0.4, 0.4), start=(0.05, 0.05), goal=None, line=None):
    walls, holes = np.reshape(walls, (-1, 4)).astype(float), np.reshape(holes, (-1, 3)).astype(float)
    goal = goal or (size[0] - 0.05, size[1] - 0.05)
    return Board("test", size, 0.002, walls, start, (goal,), holes, None if line is None else np.array(line))


def rig_for(board, name="reference", **sections):
    """A shipped rig with some settings changed, as in `ball={"rolling_resistance": 0}`."""
    return Rig(read_rig_file(name).changed(**sections), board.size)


def solves(board, policy):
    """Whether the policy solves the board in PyBullet, from the true position."""
    setup = Setup(read_rig_file("reference"), policy=policy, from_camera=False)
    return run_episode(board, setup, np.random.default_rng(0)).outcome.value == "solved"


def fewest_moves(grid, start, goals):
    """Breadth-first search that shares nothing with the planner; None without a route."""
    queue, seen = deque([(start, 0)]), {start}
    while queue:
        (c, r), moves = queue.popleft()
        if (c, r) in goals:
            return moves
        for nc, nr in ((c + 1, r), (c - 1, r), (c, r + 1), (c, r - 1)):
            if 0 <= nc < grid.columns and 0 <= nr < grid.rows and (nc, nr) not in seen and not grid.blocked[nr, nc]:
                walls = grid.east_wall if nr == r else grid.south_wall
                if not walls[min(r, nr), min(c, nc)]:
                    seen.add((nc, nr))
                    queue.append(((nc, nr), moves + 1))
    return None


def distance_to_segments(points, segments):
    """(points, segments) distances, in plain NumPy."""
    a, b = segments[:, :2], segments[:, 2:4]
    offset = points[:, None] - a
    along = np.clip((offset * (b - a)).sum(-1) / np.maximum(((b - a) ** 2).sum(-1), 1e-20), 0, 1)
    return np.linalg.norm(offset - along[..., None] * (b - a), axis=-1)


def maze_plate(*words, status=0, cwd=None):
    result = subprocess.run([COMMAND, *map(str, words)], capture_output=True, text=True, cwd=cwd, timeout=1800)
    assert status in (None, result.returncode), result.stdout + result.stderr
    assert "Traceback" not in result.stderr
    return result


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def with_wall(board, cell, there):
    """The grid board with or without the wall to the right of `cell`, which is a row and a column."""
    east_wall = board.grid.east_wall.copy()
    east_wall[tuple(cell)] = there
    grid = replace(board.grid, east_wall=east_wall)
    return replace(board, grid=grid, walls=grid.segments())


def private_mb(process):
    """Less the libraries' pages, which the system may take back and so hide a leak."""
    memory = process.memory_info()
    return round((memory.rss - memory.shared) / 1e6)
