"""The quest as a training task: what happened in each step, for training to weigh."""

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.tasks.following import Ending

EVENTS = ("key", "pursuer", "caught", "progress", "time")

TALLY = np.dtype([(name, float) for name in ("time", "has_key", "left", "began", "moves")])
"""`began` and `moves` are the moves to the present objective when it became that, and now."""


@kernel
def begin_tally(tally: Record, quest: Record, moves: float) -> None:
    tally["time"], tally["has_key"], tally["left"] = quest["time"], quest["has_key"], quest["left"]
    tally["began"] = tally["moves"] = moves


@kernel
def measure_quest(events: Floats, tally: Record, quest: Record, ending: int, moves: float) -> None:
    """`progress` is a share of the way to the objective, so it adds up to at most 1 for each."""
    events[0], events[1] = quest["has_key"] - tally["has_key"], tally["left"] - quest["left"]
    events[2], events[4] = ending == Ending.CAUGHT.value, quest["time"] - tally["time"]
    reached = events[0] + events[1] > 0
    events[3] = (tally["moves"] - (0.0 if reached else moves)) / max(tally["began"], 1.0)
    tally["time"], tally["moves"] = quest["time"], moves
    if reached:
        begin_tally(tally, quest, moves)
