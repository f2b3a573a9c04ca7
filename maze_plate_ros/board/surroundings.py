"""The walls and holes near any point of a board, found in constant time."""

import math
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import offset_from_segment
from maze_plate_ros.compiled import kernel

TILE_M = 0.01
REACH_M = 0.036
"""Every capsule whose surface is within this of a point is in the list of that point's tile."""


class Surroundings(NamedTuple):
    tiles: Ints
    """(rows, columns, 3): where in `capsules` a tile's walls begin, its holes begin, and they end."""
    capsules: Floats
    """(n, 6): a capsule and the least gap between it and the tile. Each list is sorted by that gap."""

    @classmethod
    def of(cls, board: Board) -> "Surroundings":
        columns, rows = (math.ceil(side / TILE_M) for side in board.size)
        return cls(*_sort_into_tiles(board.wall_capsules(), board.hole_capsules(), rows, columns))


@kernel
def lists_at(tiles: Ints, x: float, y: float) -> tuple[int, int, int]:
    row = min(max(int(y / TILE_M), 0), tiles.shape[0] - 1)
    column = min(max(int(x / TILE_M), 0), tiles.shape[1] - 1)
    return tiles[row, column, 0], tiles[row, column, 1], tiles[row, column, 2]


@kernel
def hole_gap(tiles: Ints, capsules: Floats, x: float, y: float) -> float:
    """Distance to the nearest hole's edge, up to `REACH_M`. It is negative over a hole."""
    _, first, end = lists_at(tiles, x, y)
    gap = REACH_M
    for i in range(first, end):
        if capsules[i, 5] > gap:
            break
        gap = min(gap, math.sqrt((x - capsules[i, 0]) ** 2 + (y - capsules[i, 1]) ** 2) - capsules[i, 4])
    return gap


@kernel
def near_wall(tiles: Ints, capsules: Floats, x: float, y: float, distance: float) -> bool:
    """Whether a wall's face is within `distance`, which is at most `REACH_M`."""
    first, end, _ = lists_at(tiles, x, y)
    for i in range(first, end):
        if capsules[i, 5] > distance:
            break
        dx, dy = offset_from_segment(x, y, capsules[i, 0], capsules[i, 1], capsules[i, 2], capsules[i, 3])
        if dx * dx + dy * dy < (capsules[i, 4] + distance) ** 2:
            return True
    return False


@kernel
def _insert_nearby(out: Floats, first: int, capsules: Floats, x: float, y: float) -> int:
    """Write the sorted list of the tile centred on (x, y) from `out[first]`; return its end."""
    end = first
    for i in range(len(capsules)):
        dx, dy = offset_from_segment(x, y, capsules[i, 0], capsules[i, 1], capsules[i, 2], capsules[i, 3])
        gap = math.sqrt(dx * dx + dy * dy) - capsules[i, 4] - TILE_M / math.sqrt(2.0)
        if gap < REACH_M:
            slot = end
            while slot > first and out[slot - 1, 5] > gap:
                for k in range(6):
                    out[slot, k] = out[slot - 1, k]
                slot -= 1
            for k in range(5):
                out[slot, k] = capsules[i, k]
            out[slot, 5] = gap
            end += 1
    return end


@kernel
def _sort_into_tiles(walls: Floats, holes: Floats, rows: int, columns: int) -> tuple[Ints, Floats]:
    tiles = np.empty((rows, columns, 3), np.int32)
    room = len(walls) + len(holes)
    out = np.empty((room + 16 * rows * columns, 6), np.float32)
    end = 0
    for row in range(rows):
        for column in range(columns):
            if end + room > len(out):
                out = np.concatenate((out, out))
            x, y = (column + 0.5) * TILE_M, (row + 0.5) * TILE_M
            tiles[row, column, 0] = end
            tiles[row, column, 1] = _insert_nearby(out, end, walls, x, y)
            end = tiles[row, column, 2] = _insert_nearby(out, tiles[row, column, 1], holes, x, y)
    return tiles, out[:end].copy()
