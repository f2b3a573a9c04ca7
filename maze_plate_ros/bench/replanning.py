"""The slowest of many routes between random places, against the time of one camera frame."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from maze_plate_ros.bench.timing import FRAME_MS, Row
from maze_plate_ros.board.generators import generate
from maze_plate_ros.planning.route import PlanningError, make_planner, plan_board

RADIUS_M = 0.006
SEED = 4711


def measure(effort: float) -> Iterator[Row]:
    """`500 mm` is the largest plate, and `1.2 m` the largest board that can be driven. Neither has cells."""
    boards = {
        "60x60": generate("loops", SEED, (60, 60)),
        "labyrinth": generate("labyrinth", SEED),
        "500 mm": replace(generate("maze", SEED, (25, 25)), grid=None),
        "1.2 m": replace(generate("loops", SEED, (60, 60)), grid=None),
    }
    rng = np.random.default_rng(SEED)
    for case, board in boards.items():
        plan_board(board, RADIUS_M)
        planner, times = make_planner("astar", board, RADIUS_M), []
        planner.plan(*board.ends())
        for turn in range(max(round(200 * effort), 2)):
            (x, y), goal = (rng.random((2, 2)) * board.size).tolist()
            began = time.perf_counter()
            with suppress(PlanningError):
                planner.plan((x, y), [tuple(goal)] if turn % 2 else board.goals)
            times.append(1000 * (time.perf_counter() - began))
        yield Row(case, max(times), FRAME_MS, "ms", "one frame")
