"""The hierarchical policy as a teacher: what it would do on each plate of an `end_to_end` simulator."""

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.board.geometry import nearest_point
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.memory import describe_motion
from maze_plate_ros.control.observation import SIZE, describe_route
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.planning.cell_map import cell_under, step_to_goal
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M
from maze_plate_ros.sim.grid_batch import GridSimulator

ROUTE_POINTS = 72


class Teacher:
    def __init__(self, simulator: GridSimulator) -> None:
        self._simulator, self._policy = simulator, Policy(FOLLOWING.shipped)
        self._seen = np.zeros((len(simulator.plates), SIZE), np.float32)
        self._turns = np.zeros((len(simulator.plates), 2, 2), np.float32)

    def actions(self) -> Floats:
        """In the pupil's axes."""
        sim = self._simulator
        _look_all(sim.plates, sim.tiles, sim.capsules, sim.rasters, sim.frames, self._seen, self._turns)
        return np.asarray(np.einsum("ni,nij->nj", self._policy(self._seen), self._turns))


@kernel
def _lay_route(route: Floats, raster: Ints, cell_m: float, x: float, y: float) -> None:
    """Downhill from the ball's cell, led in from the side where the ball is."""
    column, row = cell_under(raster, cell_m, x, y)
    off_x, off_y = x - column * cell_m / 2, y - row * cell_m / 2
    dx, dy = (-1 if off_x > 0 else 1, 0) if abs(off_x) > abs(off_y) else (0, -1 if off_y > 0 else 1)
    next_x, next_y = step_to_goal(raster, column, row)
    if (dx, dy) == (-next_x, -next_y) or max(abs(off_x), abs(off_y)) < cell_m / 6:
        dx, dy = next_x, next_y
    steps = round(cell_m / ROUTE_SPACING_M)
    for k in range(len(route)):
        if k and k % steps == 0:
            dx, dy = step_to_goal(raster, column, row)
            column, row = column + 2 * dx, row + 2 * dy
        short = 1 - k % steps / steps
        route[k, 0], route[k, 1] = (column / 2 - dx * short) * cell_m, (row / 2 - dy * short) * cell_m


@kernel
def _look_all(
    plates: Record, tiles: Ints, capsules: Floats, rasters: Ints, frames: Floats, seen: Floats, turns: Floats
) -> None:
    route, own = np.empty((ROUTE_POINTS, 2)), np.empty(4)
    for i in range(len(plates)):
        plate = plates[i]
        board, memory, rig = plate["board"], plate["memory"], plate["rig"]["known"]
        ball, axes = memory["sight"]["ball"], memory["axes"]
        own[:] = axes
        _lay_route(route, rasters[board], frames[board, 0], ball["x"], ball["y"])
        nearest, _ = nearest_point(route, 0, ROUTE_POINTS // 4, ball["x"], ball["y"])
        describe_route(seen[i], memory, rig, tiles[board], capsules, route, nearest)
        describe_motion(seen[i], memory, rig, plate["filter"]["vx"], plate["filter"]["vy"])
        for a in range(2):
            for b in range(2):
                turns[i, a, b] = axes[2 * a] * own[2 * b] + axes[2 * a + 1] * own[2 * b + 1]
        axes[:] = own
