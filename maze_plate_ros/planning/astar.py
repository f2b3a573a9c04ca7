"""A* over a raster with whole-number costs. It serves grid cells and free-form boards alike."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Ints, Mask
from maze_plate_ros.compiled import kernel

STRAIGHT, DIAGONAL = 5, 7
"""Lengths of the two kinds of step, near the ratio of 1 to the root of 2."""

# Steps come in opposite pairs, so step k ^ 1 undoes step k.
_COLUMN_STEP = np.array([1, -1, 0, 0, 1, -1, -1, 1])
_ROW_STEP = np.array([0, 0, 1, -1, 1, -1, 1, -1])
_LENGTH = np.repeat([STRAIGHT, DIAGONAL], 4)
_LOWEST_BIT = np.array([max((bits & -bits).bit_length() - 1, 0) for bits in range(256)], np.uint8)
_UNSEEN = np.iinfo(np.int32).max
_GOAL, _WAITING = 1, 2


@dataclass(frozen=True)
class Lattice:
    exits: NDArray[np.uint8]
    """(rows, columns): bit k is set where step k may be taken."""
    weights: NDArray[np.uint8]
    """(rows, columns): a step costs its length times the weight, at least 1, of the cell that it enters."""
    heaviest: int
    diagonal: bool

    @classmethod
    def of_cells(cls, free: Mask, east_wall: Mask | bool = False, south_wall: Mask | bool = False) -> "Lattice":
        """Four moves of equal cost."""
        return cls(_straight_exits(free, east_wall, south_wall), np.ones(free.shape, np.uint8), 1, False)

    @classmethod
    def of_weights(cls, free: Mask, weights: NDArray[np.uint8]) -> "Lattice":
        """Eight moves, none of which cuts the corner of a blocked cell."""
        exits = _straight_exits(free, False, False)
        square = (free[:-1, :-1] & free[:-1, 1:] & free[1:, :-1] & free[1:, 1:]).astype(np.uint8)
        exits[:-1, :-1] |= square << 4
        exits[1:, 1:] |= square << 5
        exits[:-1, 1:] |= square << 6
        exits[1:, :-1] |= square << 7
        return cls(exits, weights, int(weights.max()), True)

    def search(self, start: tuple[int, int], goals: list[tuple[int, int]]) -> Ints:
        """(n, 2) columns and rows of a cheapest path to the nearest goal; empty if there is none."""
        return _search(self.exits, self.weights, self.heaviest, self.diagonal, np.array([start, *goals]))


def _straight_exits(free: Mask, east_wall: Mask | bool, south_wall: Mask | bool) -> NDArray[np.uint8]:
    across = (free[:, :-1] & free[:, 1:] & np.logical_not(east_wall)).astype(np.uint8)
    down = (free[:-1] & free[1:] & np.logical_not(south_wall)).astype(np.uint8)
    exits = np.zeros(free.shape, np.uint8)
    exits[:, :-1] |= across
    exits[:, 1:] |= across << 1
    exits[:-1] |= down << 2
    exits[1:] |= down << 3
    return exits


@kernel
def _estimate(column: int, row: int, box: tuple[int, int, int, int], diagonal: bool) -> int:
    """The length of the shortest unobstructed way to the goals' bounding box."""
    across, down = max(box[0] - column, column - box[1], 0), max(box[2] - row, row - box[3], 0)
    saved = (2 * STRAIGHT - DIAGONAL) * min(across, down) if diagonal else 0
    return STRAIGHT * (across + down) - saved


@kernel
def _search(exits: Ints, weights: Ints, heaviest: int, diagonal: bool, ends: Ints) -> Ints:
    """From the first of `ends` to the nearest of the rest.

    The open list is a ring of stacks, one for each estimated total, so no heap is needed. Each stack is a doubly
    linked list through the cells, which lets a cell move to a better stack in constant time. A corridor is walked
    at once, and only the cell at its end waits in a stack. One walk raises the total by less than the ring's length.
    """
    index = np.uint32  # Unsigned indices spare every array access a check for negative ones.
    rows, columns = exits.shape
    count = rows * columns
    ways, weight, offsets = exits.ravel(), weights.ravel(), _ROW_STEP * columns + _COLUMN_STEP
    ring = 256
    while ring <= 2 * DIAGONAL * (heaviest + 1):
        ring *= 2
    longest_walk = (ring - DIAGONAL * (heaviest + 1)) // 2
    cost = np.full(count, _UNSEEN, np.int32)
    arrival, marks = np.empty(count, np.uint8), np.zeros(count, np.uint8)
    below, above = np.empty(count + ring, index), np.empty(count + ring, index)  # The stacks' heads come last.
    for head in range(count, count + ring):
        below[head] = above[head] = head
    box = (columns, 0, rows, 0)
    for i in range(len(ends)):
        column, row = ends[i, 0], ends[i, 1]
        if not (0 <= column < columns and 0 <= row < rows):
            raise IndexError("the start or a goal is outside the lattice")
        if i:
            marks[row * columns + column] = _GOAL
            box = (min(box[0], column), max(box[1], column), min(box[2], row), max(box[3], row))

    start = cell = index(ends[0, 1] * columns + ends[0, 0])
    cost[start], open_ways = 0, np.int64(ways[start])
    total, waiting = _estimate(ends[0, 0], ends[0, 1], box, diagonal), 0
    while not marks[cell] & _GOAL:
        so_far = cost[cell]
        while open_ways:
            k, near, reached = _LOWEST_BIT[index(open_ways)], cell, np.int64(so_far)
            open_ways &= open_ways - 1
            while True:
                near = index(near + offsets[k])
                reached += _LENGTH[k] * weight[near]
                if reached >= cost[near]:
                    break
                cost[near], arrival[near] = reached, k
                onward = ways[near] & ~(1 << (k ^ 1))
                if marks[near] or onward & onward - 1 or reached - so_far >= longest_walk:
                    if marks[near] & _WAITING:
                        below[above[near]], above[below[near]] = below[near], above[near]
                    else:
                        marks[near], waiting = marks[near] | _WAITING, waiting + 1
                    row = int((near + 0.5) * (1 / columns))
                    estimate = reached + _estimate(near - row * columns, row, box, diagonal)
                    stack = index(count + (estimate & ring - 1))
                    top = below[stack]
                    below[near], above[near] = top, stack
                    below[stack] = above[top] = near
                    break
                if not onward:
                    break
                k = _LOWEST_BIT[index(onward)]
        if waiting == 0:
            return np.empty((0, 2), np.int64)
        while below[index(count + (total & ring - 1))] >= count:
            total += 1
        stack = index(count + (total & ring - 1))
        cell = below[stack]
        below[stack], above[below[cell]] = below[cell], stack
        marks[cell], waiting = marks[cell] & _GOAL, waiting - 1
        open_ways = ways[cell] & ~(1 << (arrival[cell] ^ 1))

    length = 1
    below[0] = cell  # The lists are spent, so their room holds the way back.
    while cell != start:
        cell = below[length] = index(cell - offsets[arrival[cell]])
        length += 1
    path = np.empty((length, 2), np.int64)
    for i in range(length):
        path[i, 1], path[i, 0] = divmod(below[length - 1 - i], index(columns))
    return path
