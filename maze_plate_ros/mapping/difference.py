"""How a scanned board differs from a known one, beyond what a scan may be off by."""

import math

import numpy as np

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance, resample

SAMPLE_M, NEAR_M = 0.002, 0.004
MIN_WALL_M = 0.008
"""A wall counts as different once this much of it is further than `NEAR_M` from the other board's walls."""
BALL_HIDES_M = 0.015


def difference(known: Board, seen: Board, ball: Point | None) -> str | None:
    """One difference in words, or None if the boards agree. The ball may hide a hole."""
    for one, other, words in ((seen, known, "has a {} at {}"), (known, seen, "has no {} at {}")):
        for kind, place in (("wall", _lone_wall(one, other)), ("hole", _lone_hole(one, other, ball))):
            if place:
                return words.format(kind, f"{1000 * place[0]:.0f}, {1000 * place[1]:.0f} mm")
    return None


def _lone_wall(one: Board, other: Board) -> Point | None:
    capsules = other.wall_capsules()
    for wall in one.walls[~_rows_in(one.walls, other.walls)]:
        lone = [
            (x, y)
            for x, y in resample(wall.reshape(2, 2), SAMPLE_M).tolist()
            if clearance(x, y, capsules) > NEAR_M and not _in_block(other, (x, y))
        ]
        if len(lone) * SAMPLE_M >= MIN_WALL_M:
            return lone[len(lone) // 2]
    return None


def _rows_in(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Walls that both boards have, as on a grid, need no measuring."""
    known = set(map(tuple, others.round(5).tolist()))
    return np.array([tuple(row) in known for row in rows.round(5).tolist()], bool)


def _in_block(board: Board, point: Point) -> bool:
    return bool(board.grid and board.grid.blocked[board.grid.cell_at(point)[::-1]])


def _lone_hole(one: Board, other: Board, ball: Point | None) -> Point | None:
    for x, y, _ in one.holes.tolist():
        if clearance(x, y, other.hole_capsules()) > 0 and not (ball and math.dist(ball, (x, y)) < BALL_HIDES_M):
            return x, y
    return None
