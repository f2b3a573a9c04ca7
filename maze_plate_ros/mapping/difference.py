"""How the board under the camera differs from a known one.

A scan can miss a short wall or a small hole, so a known one is gone only where the picture shows bare floor.
"""

import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance, resample
from maze_plate_ros.mapping.glance import Glance

SAMPLE_M, NEAR_M = 0.002, 0.004
FLOOR_SAMPLES = 18
MIN_WALL_M = 0.008
"""A wall counts as different once this much of it is further than `NEAR_M` from all that the other board has."""


class Difference(NamedTuple):
    words: str
    """On one of the places that differ."""
    board: Board
    """The known one, with every change made."""


def difference(known: Board, seen: Board, glance: Glance) -> Difference | None:
    """None if they agree."""
    marks, found = _marks(known), _marks(seen)
    spread = itertools.product(*(np.linspace(0, side, FLOOR_SAMPLES).tolist() for side in seen.size))
    glance = glance.against(
        [(x, y) for x, y in spread if clearance(x, y, found) > NEAR_M and not _in_block(seen, (x, y))]
    )
    places: list[tuple[str, Point]] = []
    walls, holes = [], []
    for wall, shared in zip(known.walls, _shared(known.walls, seen.walls), strict=True):
        points = [] if shared else _along(wall)
        gone = [clearance(*point, found) > NEAR_M and glance.is_bare(point) for point in points]
        if sum(gone) * SAMPLE_M >= MIN_WALL_M:
            places.append(("no wall", points[int(np.median(np.flatnonzero(gone)))]))
            walls += _remains(points, gone)
        else:
            walls.append(wall.tolist())
    near_m = max(NEAR_M, 0.7 * known.wall_thickness)  # A gap between thick walls may be read as a wall.
    for wall in seen.walls[~_shared(seen.walls, known.walls)]:
        new = [point for point in _along(wall) if clearance(*point, marks) > near_m and not _in_block(known, point)]
        if len(new) * SAMPLE_M >= MIN_WALL_M:
            places.append(("a wall", new[len(new) // 2]))
            walls.append(wall.tolist())
    for x, y, radius in known.holes.tolist():
        if clearance(x, y, found) > 0 and glance.is_bare((x, y)):
            places.append(("no hole", (x, y)))
        else:
            holes.append((x, y, radius))
    solids = np.vstack([known.wall_capsules(), known.hole_capsules()])
    for x, y, radius in seen.holes.tolist():
        if clearance(x, y, solids) > 0 and not _in_block(known, (x, y)):
            places.append(("a hole", (x, y)))
            holes.append((x, y, radius))
    if not places:
        return None
    what, (x, y) = places[0]
    if known.grid and seen.grid:
        board = replace(known, walls=seen.walls, grid=seen.grid)
    else:
        shapes = np.reshape(walls, (-1, 4)), np.reshape(holes, (-1, 3))
        board = replace(known, walls=shapes[0], holes=shapes[1], grid=None, goals=known.goals[:1])
    return Difference(f"has {what} at {1000 * x:.0f}, {1000 * y:.0f} mm", board)


def _marks(board: Board) -> Floats:
    """All that shows on a board, as capsules."""
    line = np.zeros((0, 2)) if board.line is None else board.line
    strokes = np.column_stack([line[:-1], line[1:], np.zeros(max(len(line) - 1, 0))])
    return np.vstack([board.wall_capsules(), board.hole_capsules(), strokes])


def _along(wall: Floats) -> list[Point]:
    return [(x, y) for x, y in resample(wall.reshape(2, 2), SAMPLE_M).tolist()]


def _remains(points: list[Point], gone: list[bool]) -> list[list[float]]:
    """The pieces of a wall that are left, but for the stubs that only stand beside other things."""
    runs = (list(run) for is_gone, run in itertools.groupby(range(len(points)), gone.__getitem__) if not is_gone)
    return [[*points[run[0]], *points[run[-1]]] for run in runs if len(run) * SAMPLE_M > MIN_WALL_M]


def _shared(walls: Floats, others: Floats) -> np.ndarray:
    """Walls that both boards have, as on a grid, need no measuring."""
    known = set(map(tuple, others.round(5).tolist()))
    return np.array([tuple(wall) in known for wall in walls.round(5).tolist()], bool)


def _in_block(board: Board, point: Point) -> bool:
    return bool(board.grid and board.grid.blocked[board.grid.cell_at(point)[::-1]])
