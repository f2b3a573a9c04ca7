"""The batch simulator of the `end_to_end` strategy."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.board.board import Board
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.grid_observation import SIZE, observe_grid
from maze_plate_ros.planning.cell_map import cell_under
from maze_plate_ros.sim.board_pool import pack_cell_maps, pack_surroundings
from maze_plate_ros.sim.plate import PLATE_FIELDS, Plates, act, mount, sense
from maze_plate_ros.tasks.searching import EVENTS, SEARCH, begin_search, measure_search

PLATE = np.dtype([*PLATE_FIELDS, ("search", SEARCH)])


class GridSimulator(Plates):
    """With `anywhere` an episode begins in a random cell of a random board. Without it, at the start of board i."""

    def __init__(self, boards: Sequence[Board], rigs: NDArray[np.void], count: int, anywhere: bool) -> None:
        super().__init__(rigs, count, PLATE, SIZE, len(EVENTS))
        self.rasters, self.frames = pack_cell_maps(boards)
        self.tiles, self.capsules = pack_surroundings(boards)
        self._places = np.array([[*board.size, *board.ends()[0]] for board in boards])
        self._anywhere, self.open_boards = anywhere, len(boards)

    def restart(self, chosen: Mask) -> None:
        _begin_all(self.plates, chosen, self.rigs, self.rasters, self.frames, self._places, self._drawn_from)
        self._look(chosen, self.observations)

    def _step(self, actions: Floats) -> None:
        _act_all(self.plates, self.tiles, self.capsules, self.rasters, self.frames, actions, self.events)
        ended = self.plates["ending"] > 0
        self._look(ended, self.last_observations)
        self._look(~ended, self.observations)
        self.restart(ended)

    @property
    def _drawn_from(self) -> int:
        return self.open_boards if self._anywhere else 0

    def _look(self, chosen: Mask, out: Floats) -> None:
        _look_all(self.plates, chosen, self.tiles, self.capsules, self.rasters, self.frames, out)


@kernel
def _begin_all(
    plates: Record, chosen: Mask, rigs: Record, rasters: Ints, frames: Floats, places: Floats, drawn_from: int
) -> None:
    for i in np.flatnonzero(chosen):
        plate = plates[i]
        board = plate["board"] = int(uniform(plate) * drawn_from) if drawn_from else i % len(places)
        raster, cell_m, place = rasters[board], frames[board, 0], places[board]
        column, row = cell_under(raster, cell_m, place[2], place[3])
        while drawn_from:
            column, row = cell_under(raster, cell_m, uniform(plate) * place[0], uniform(plate) * place[1])
            if raster[row, column] > 0:
                break
        mount(plate, rigs, place, 0)
        place_ball(plate["ball"], column * cell_m / 2, row * cell_m / 2, 0.0, 0.0)
        begin_search(plate["search"], raster[row, column])


@kernel
def _look_all(
    plates: Record, chosen: Mask, tiles: Ints, capsules: Floats, rasters: Ints, frames: Floats, out: Floats
) -> None:
    for i in np.flatnonzero(chosen):
        plate = plates[i]
        time, x, y, vx, vy = sense(plate)
        memory, rig, board = plate["memory"], plate["rig"]["known"], plate["board"]
        observe_grid(out[i], memory, rig, tiles[board], capsules, rasters[board], frames[board], time, x, y, vx, vy)


@kernel
def _act_all(
    plates: Record, tiles: Ints, capsules: Floats, rasters: Ints, frames: Floats, actions: Floats, events: Floats
) -> None:
    for i in range(len(plates)):
        plate = plates[i]
        board, ball, search = plate["board"], plate["ball"], plate["search"]
        roll, pitch, _ = act(plate, tiles[board], capsules, actions[i])
        time, cell_m = plate["actuator"]["time"], frames[board, 0]
        column, row = cell_under(rasters[board], cell_m, ball["x"], ball["y"])
        plate["ending"] = measure_search(events[i], search, ball, rasters[board, row, column], time, roll, pitch)
        plate["ended_time"], plate["ended_length"] = time, search["began"] * cell_m
