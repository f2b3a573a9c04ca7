"""What the `end_to_end` policy sees. It is told how far the goal is, but not which way leads there."""

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.memory import describe_motion, lay_out, predict, put
from maze_plate_ros.planning.cell_map import SOLID, cell_under

SIDE, MIDDLE = 20, 9
"""The window is this many half cells a side, and the ball's cell has this index in it."""

CENTRE, SPREAD, _STARTS = lay_out([(0, 0.005)] * 2, [(0.1, 0.1)] * 2, [(15, 15)], [(0.5, 0.5)] * SIDE**2)
SIZE = len(CENTRE)
IN_CELL, TO_GOAL, MOVES, WINDOW, RIG = _STARTS[-5:]


@kernel
def observe_grid(
    out: Floats,
    memory: Record,
    rig: Record,
    tiles: Ints,
    capsules: Floats,
    raster: Ints,
    frame: Floats,
    time: float,
    x: float,
    y: float,
    vx: float,
    vy: float,
) -> None:
    """Fill `out` from a `CellMap`. The board is mirrored so that the goal is in its upper right quarter."""
    predict(memory, rig, tiles, capsules, time, x, y, vx, vy)
    axes, ball, cell_m = memory["axes"], memory["sight"]["ball"], frame[0]
    axes[0], axes[1], axes[2], axes[3] = frame[3], 0.0, 0.0, frame[4]
    describe_motion(out, memory, rig, vx, vy)
    column, row = cell_under(raster, cell_m, ball["x"], ball["y"])
    put(out, IN_CELL, axes, ball["x"] - column * cell_m / 2, ball["y"] - row * cell_m / 2)
    put(out, TO_GOAL, axes, frame[1] - ball["x"], frame[2] - ball["y"])
    out[MOVES] = max(raster[row, column], 0)
    step_x, step_y = int(frame[3]), int(frame[4])
    for j in range(SIDE):
        at_y = min(max(row + step_y * (j - MIDDLE), 0), raster.shape[0] - 1)
        for i in range(SIDE):
            at_x = min(max(column + step_x * (i - MIDDLE), 0), raster.shape[1] - 1)
            out[WINDOW + j * SIDE + i] = raster[at_y, at_x] == SOLID
