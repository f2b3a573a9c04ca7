"""Routes on free-form boards: clear of walls and holes, and along the printed line if there is one."""

import functools
import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Ints, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance, clearance_raster, nearest_point, resample
from maze_plate_ros.compiled import kernel
from maze_plate_ros.planning.astar import Lattice
from maze_plate_ros.planning.route import Failure, PlanningError, Route, check_on_board

FINEST_STEP_M = 0.0005
MAX_RASTER_SIDE = 2000
QUICK_PIXELS = 300_000
"""A raster of this size is searched within a camera frame."""
HOLE_MARGIN_M = 0.001
"""The ball's centre never plans nearer than this to the edge of a hole."""
WALL_COMFORT_M, HOLE_COMFORT_M = 0.003, 0.010
"""Nearer than these, a step costs more."""
WALL_WEIGHT, HOLE_WEIGHT, OPEN_WEIGHT = 6, 40, 2
ANCHOR_SPACING_M = 0.016
LEG_MARGIN_M = 0.008
MAX_ROUNDING_M = 0.004
SAME_GOAL_M = 0.005

Pixel = tuple[int, int]


class _TooNarrowError(PlanningError):
    """A finer raster might find room."""


class FreePlanner:
    """A large board is planned on a coarser raster, and on the finest only where that one finds no way."""

    def __init__(self, board: Board, ball_radius_m: float) -> None:
        finest = max(FINEST_STEP_M, max(board.size) / MAX_RASTER_SIDE)
        self._steps = sorted({finest, max(finest, math.sqrt(math.prod(board.size) / QUICK_PIXELS))}, reverse=True)
        self._raster = functools.cache(functools.partial(_Raster, board, ball_radius_m))
        self._raster(self._steps[0])

    def plan(self, start: Point, goals: Sequence[Point]) -> Route:
        for step_m in self._steps[:-1]:
            with suppress(_TooNarrowError):
                return self._raster(step_m).plan(start, goals)
        return self._raster(self._steps[-1]).plan(start, goals)


class _Raster:
    def __init__(self, board: Board, ball_radius_m: float, step_m: float) -> None:
        self._board, self._radius, self._step = board, ball_radius_m, step_m
        self._legs: dict[tuple[Pixel, Pixel], Ints] = {}
        columns, rows = (int(side / self._step) + 1 for side in board.size)
        self._walls, self._holes = board.wall_capsules(), board.hole_capsules()
        to_wall = clearance_raster(self._walls, rows, columns, self._step, ball_radius_m + WALL_COMFORT_M)
        to_hole = clearance_raster(self._holes, rows, columns, self._step, HOLE_COMFORT_M)
        self._weights, whole_weights = _weigh(to_wall - np.float32(ball_radius_m), to_hole)
        self._free = np.isfinite(self._weights)
        self._lattice = Lattice.of_weights(self._free, whole_weights)
        self._regions = cv2.connectedComponents(self._free.astype(np.uint8), connectivity=4)[1]
        self._anchors = [] if board.line is None else self._anchor(board.line)

    def plan(self, start: Point, goals: Sequence[Point]) -> Route:
        check_on_board(self._board, start, goals)
        first = self._place(start, Failure.START_BLOCKED)
        ends = [self._place(goal, Failure.GOAL_BLOCKED) for goal in goals]
        region = self._regions[first[::-1]]
        if all(self._regions[end[::-1]] != region for end in ends):
            raise _TooNarrowError(Failure.NO_ROUTE, "walls or holes leave no gap that the ball can pass")
        stops = [first]
        follows_line = bool(self._anchors) and any(math.dist(goals[0], own) < SAME_GOAL_M for own in self._board.goals)
        if follows_line:
            stops += self._anchors_ahead(start, first)
        legs = [self._legs[pair] if pair in self._legs else self._leg(*pair) for pair in pairwise(stops)]
        self._legs.update(zip(pairwise(stops[1:]), legs[1:], strict=True))
        pixels = np.vstack([*(leg[:-1] for leg in legs), self._lattice.search(stops[-1], ends)])
        return Route(self._smooth(pixels.astype(float)) * self._step, follows_line=follows_line)

    def _leg(self, here: Pixel, there: Pixel) -> Ints:
        """The way between two anchors. It keeps close to them if it can, though a detour might be safer."""
        margin = round(LEG_MARGIN_M / self._step)
        left, low = max(min(here[0], there[0]) - margin, 0), max(min(here[1], there[1]) - margin, 0)
        window = np.s_[low : max(here[1], there[1]) + margin, left : max(here[0], there[0]) + margin]
        nearby = Lattice.of_weights(self._free[window], self._lattice.weights[window].copy())
        path = nearby.search((here[0] - left, here[1] - low), [(there[0] - left, there[1] - low)])
        return path + (left, low) if len(path) else self._lattice.search(here, [there])

    def _best_near(self, point: Point, reach_m: float, pull: float) -> Pixel | None:
        """The free pixel within reach that best trades its distance against `pull` times its weight."""
        x, y, reach = point[0] / self._step, point[1] / self._step, reach_m / self._step
        left, low = max(int(x - reach), 0), max(int(y - reach), 0)
        weights = self._weights[low : int(y + reach) + 2, left : int(x + reach) + 2]
        distance = np.hypot(np.arange(weights.shape[1]) + left - x, np.arange(weights.shape[0])[:, None] + low - y)
        score = np.where(distance <= reach, distance * self._step + pull * weights, np.inf)
        if not np.isfinite(score).any():
            return None
        row, column = divmod(int(score.argmin()), score.shape[1])
        return left + column, low + row

    def _place(self, point: Point, failure: Failure) -> Pixel:
        """Where the ball would rest. A point that is too near a wall moves out to where the ball fits."""
        x, y = map(float, point)
        if clearance(x, y, self._holes) < 0:
            raise PlanningError(failure, f"({x:.3f}, {y:.3f}) is in a hole")
        if clearance(x, y, self._walls) < -1e-9:
            raise PlanningError(failure, f"({x:.3f}, {y:.3f}) is in a wall")
        if not (pixel := self._best_near(point, self._radius + 2 * self._step, 1e-9)):
            raise _TooNarrowError(failure, f"the ball does not fit at ({x:.3f}, {y:.3f})")
        return pixel

    def _anchor(self, line: Floats) -> list[Pixel]:
        """Comfortable spots along the printed line and at its corners. The reach is too short to cross a wall."""
        reach = self._radius + self._board.wall_thickness
        corners = _simplify(line, 0.002)
        stretches = [resample(corners[i : i + 2], ANCHOR_SPACING_M)[1:] for i in range(len(corners) - 1)]
        spots = [self._best_near((x, y), reach, 0.001) for x, y in np.vstack([line[0], *stretches]).tolist()]
        return [spot for spot in spots if spot]

    def _anchors_ahead(self, start: Point, first: Pixel) -> list[Pixel]:
        """The anchors still to pass, after the one that is cheapest to reach."""
        anchors = [a for a in self._anchors if self._regions[a[::-1]] == self._regions[first[::-1]]]
        if not anchors or (self._board.start and math.dist(start, self._board.start) < SAME_GOAL_M):
            return anchors[1:-1]
        x, y = self._lattice.search(first, anchors)[-1].tolist()
        return anchors[nearest_point(np.array(anchors, float), 0, len(anchors), float(x), float(y))[0] + 1 : -1]

    def _smooth(self, pixels: Floats) -> Floats:
        points = resample(pixels, 0.002 / self._step)
        _relax(points, self._weights, MAX_ROUNDING_M / self._step)
        return _simplify(points, 0.1)


def _simplify(points: Floats, tolerance: float) -> Floats:
    """The polyline's corners. It is split first, as OpenCV takes one whose ends meet for a ring and reorders it."""
    halves = np.array_split(points.astype(np.float32), 2)
    return np.vstack([cv2.approxPolyDP(half, tolerance, False)[:, 0] for half in halves], dtype=float)


@kernel
def _weigh(to_wall: Floats, to_hole: Floats) -> tuple[Floats, NDArray[np.uint8]]:
    """What a step onto each pixel costs, infinite where the ball may not go; and the same in whole numbers."""
    f32, weights, whole = np.float32, np.empty_like(to_wall), np.empty(to_wall.shape, np.uint8)
    for row in range(to_wall.shape[0]):
        for column in range(to_wall.shape[1]):
            wall, hole = to_wall[row, column], to_hole[row, column]
            near_wall = max(f32(1) - wall / f32(WALL_COMFORT_M), f32(0))
            near_hole = max(f32(1) - hole / f32(HOLE_COMFORT_M), f32(0))
            weight = f32(OPEN_WEIGHT) + f32(WALL_WEIGHT) * near_wall**2 + f32(HOLE_WEIGHT) * near_hole**2
            free = wall > 0 and hole > f32(HOLE_MARGIN_M)
            weights[row, column], whole[row, column] = (weight, weight + f32(0.5)) if free else (f32(np.inf), f32(1))
    return weights, whole


@kernel
def _relax(points: Floats, weights: Floats, furthest: float) -> None:
    """Round off the raster's corners, wherever that takes the route to no worse a place."""
    allowed, origins = np.empty(len(points)), points.copy()
    for i in range(len(points)):
        allowed[i] = min(weights[round(points[i, 1]), round(points[i, 0])] + 1.0, 255.0)
    for _ in range(12):
        for i in range(1, len(points) - 1):
            x = (points[i - 1, 0] + 2 * points[i, 0] + points[i + 1, 0]) / 4
            y = (points[i - 1, 1] + 2 * points[i, 1] + points[i + 1, 1]) / 4
            column, row = int(x), int(y)
            near = math.hypot(x - origins[i, 0], y - origins[i, 1]) < furthest
            if near and weights[row : row + 2, column : column + 2].max() <= allowed[i]:
                points[i, 0], points[i, 1] = x, y
