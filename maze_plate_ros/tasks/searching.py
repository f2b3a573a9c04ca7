"""The training task of `end_to_end`: reach the goal cell by any way."""

import numpy as np

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.tasks.following import Ending

STALLED_S = 5.0
"""An episode fails after this long without getting nearer to the goal than it has been."""

EVENTS = ("goal", "failure", "distance", "progress", "impact", "command_change")

SEARCH = np.dtype([(name, float) for name in ("began", "moves", "fewest", "time", "fewest_time", "roll", "pitch")])
"""Places are moves from the goal. `roll` and `pitch` are the last command, in shares of the limit."""


@kernel
def begin_search(search: Record, moves: int) -> None:
    search["began"] = search["moves"] = search["fewest"] = moves
    search["time"] = search["fewest_time"] = search["roll"] = search["pitch"] = 0.0


@kernel
def measure_search(
    events: Floats, search: Record, ball: Record, moves: int, time: float, roll: float, pitch: float
) -> int:
    """Fill `events` for the step that ends at `time` with the ball `moves` from the goal, and return its `Ending`."""
    if moves < search["fewest"]:
        search["fewest"], search["fewest_time"] = moves, time
    stalled = time - search["fewest_time"] > STALLED_S
    events[0], events[1] = moves == 0, stalled
    events[2] = moves * (time - search["time"])
    events[3] = search["moves"] - moves
    events[4] = ball["impact"]
    events[5] = (roll - search["roll"]) ** 2 + (pitch - search["pitch"]) ** 2
    search["moves"], search["time"], search["roll"], search["pitch"] = moves, time, roll, pitch
    return Ending.ARRIVED.value if moves == 0 else Ending.STALLED.value if stalled else Ending.RUNNING.value
