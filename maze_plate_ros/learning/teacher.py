"""The hierarchical policy as a teacher: what it would do on each plate of an `end_to_end` simulator."""

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.cell_route import ROUTE_POINTS, describe_following, lay_route
from maze_plate_ros.control.observation import SIZE
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.planning.cell_map import cell_under
from maze_plate_ros.sim.grid_batch import GridSimulator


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
def _look_all(
    plates: Record, tiles: Ints, capsules: Floats, rasters: Ints, frames: Floats, seen: Floats, turns: Floats
) -> None:
    route, own = np.empty((ROUTE_POINTS, 2)), np.empty(4)
    for i in range(len(plates)):
        plate = plates[i]
        board, memory, rig = plate["board"], plate["memory"], plate["rig"]["known"]
        ball, axes = memory["sight"]["ball"], memory["axes"]
        own[:] = axes
        raster, cell_m, state = rasters[board], frames[board, 0], plate["filter"]
        goal = cell_under(raster, cell_m, frames[board, 1], frames[board, 2])
        lay_route(route, raster, cell_m, ball["x"], ball["y"], goal)
        describe_following(seen[i], memory, rig, tiles[board], capsules, route, state["vx"], state["vy"])
        for a in range(2):
            for b in range(2):
                turns[i, a, b] = axes[2 * a] * own[2 * b] + axes[2 * a + 1] * own[2 * b + 1]
        axes[:] = own
