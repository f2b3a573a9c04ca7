"""Many boards and their routes, packed into flat arrays for the batch simulator."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.board.surroundings import Surroundings
from maze_plate_ros.errors import InputError
from maze_plate_ros.planning.astar_planner import astar_planner
from maze_plate_ros.planning.cell_map import SOLID, CellMap
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M


class BoardPool(NamedTuple):
    tiles: Ints
    """(boards, rows, columns, 3), padded to the largest board; they index `capsules`."""
    capsules: Floats
    routes: Floats
    """(n, 2) evenly spaced points of every route."""
    spans: Ints
    """(boards, 2) where in `routes` each board's route begins and ends."""
    sizes: Floats
    """(boards, 2)."""

    @classmethod
    def of(cls, boards: Iterable[Board], ball_radius_m: float) -> "BoardPool":
        boards = list(boards)
        plans = (astar_planner(board, ball_radius_m).plan(*board.ends()) for board in boards)
        routes = [resample(plan.points, ROUTE_SPACING_M) for plan in plans]
        ends = np.cumsum([0, *map(len, routes)])
        spans, sizes = np.column_stack([ends[:-1], ends[1:]]), np.array([board.size for board in boards])
        return cls(*pack_surroundings(boards), np.concatenate(routes), spans, sizes)

    @property
    def typical_size(self) -> tuple[float, float]:
        width, height = np.median(self.sizes, axis=0).tolist()
        return width, height


def pack_surroundings(boards: Iterable[Board]) -> tuple[Ints, Floats]:
    """The `tiles` and `capsules` of a `BoardPool`."""
    near = [Surroundings.of(board) for board in boards]
    rows, columns, _ = np.max([one.tiles.shape for one in near], axis=0)
    tiles, offset = np.zeros((len(near), rows, columns, 3), np.int32), 0
    for padded, (own, capsules) in zip(tiles, near, strict=True):
        padded[:] = np.pad(own, ((0, rows - own.shape[0]), (0, columns - own.shape[1]), (0, 0)), "edge") + offset
        offset += len(capsules)
    return tiles, np.concatenate([one.capsules for one in near])


def pack_cell_maps(boards: Iterable[Board]) -> tuple[Ints, Floats]:
    """Each board's `CellMap` for its first goal, with the rasters padded to the largest."""
    maps = []
    for board in boards:
        if board.grid is None:
            raise InputError(f"{board.name} has no cells, and this policy drives only grids.")
        maps.append(CellMap.of(board.grid, board.ends()[1][0]))
    rasters = np.full((len(maps), *np.max([one.raster.shape for one in maps], axis=0)), SOLID, np.int32)
    for padded, (raster, _) in zip(rasters, maps, strict=True):
        padded[: raster.shape[0], : raster.shape[1]] = raster
    return rasters, np.array([one.frame for one in maps])
