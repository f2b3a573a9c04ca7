"""Keeps a route from the ball to the goal up to date."""

import math
from collections.abc import Sequence

import numpy as np

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.geometry import nearest_point, resample
from maze_plate_ros.compiled import kernel
from maze_plate_ros.planning.route import Failure, Planner, PlanningError, Route

ROUTE_SPACING_M = 0.002
RETRY_DISTANCE_M = 0.003
JUMP_M = 0.018
"""A ball that moves further between two frames was put there."""
BEHIND, BEYOND = 12, 20
"""From one frame to the next, the nearest route point is sought within this many of the last."""


def stray_distance(ball_radius_m: float) -> float:
    """Nearer to its route than this, the ball cannot be on the other side of a wall."""
    return 2 * ball_radius_m + 0.001


@kernel
def follow(route: Floats, progress: int, x: float, y: float) -> tuple[int, float]:
    """The new progress along the route, and the ball's distance from it."""
    return nearest_point(route, max(progress - BEHIND, 0), min(progress + BEYOND, len(route)), x, y)


class Navigator:
    def __init__(self, planner: Planner, goals: Sequence[Point], ball_radius_m: float) -> None:
        self._planner = planner
        self._stray_m = stray_distance(ball_radius_m)
        self.aim_at(goals)

    def aim_at(self, goals: Sequence[Point]) -> None:
        self.goals = goals
        self.points: Floats = np.zeros((0, 2))
        """The route at even spacing; empty when there is none."""
        self._planned_from: Point = (math.inf, math.inf)
        self._ball, self._origin, self._progress = self._planned_from, self._planned_from, 0
        self.route: Route | None = None
        self.error: PlanningError | None = None

    def update(self, ball: Point) -> bool:
        """Plan if the goal is new or the ball has strayed. Returns whether `route` and `error` are new."""
        rolled, self._ball = math.dist(ball, self._ball) < JUMP_M, ball
        self._progress, off_route = follow(self.points, self._progress, *ball)
        if off_route <= self._stray_m or math.dist(ball, self._planned_from) < RETRY_DISTANCE_M:
            return False
        rejoins = rolled and self._is_on_line(ball)
        if not rejoins:
            self._progress, off_route = nearest_point(self.points, 0, len(self.points), *ball)
            if off_route <= self._stray_m:
                return False
            self._origin = ball
        self._planned_from = ball
        try:
            self.route, self.error = self._rejoin(ball) if rejoins else self._planner.plan(ball, self.goals), None
            self.points = resample(self.route.points, ROUTE_SPACING_M)
        except PlanningError as error:
            if rolled and self.route and error.failure == Failure.START_BLOCKED:
                return False  # A ball that runs round the lip of a hole may yet come out.
            self.route, self.error = None, error
            self.points = np.zeros((0, 2))
        self._progress = 0
        return True

    def _is_on_line(self, ball: Point) -> bool:
        """Whether the ball is between the two ends of a printed line."""
        if not (self.route and self.route.follows_line):
            return False
        return self._progress < len(self.points) - BEHIND and math.dist(ball, self._origin) > self._stray_m

    def _rejoin(self, ball: Point) -> Route:
        """Back to where the ball left the line. The nearest stretch of it may be a much later one."""
        rest = self.points[self._progress :]
        back = self._planner.plan(ball, [(float(rest[0, 0]), float(rest[0, 1]))])
        return Route(np.vstack([back.points, rest[1:]]), follows_line=True)
