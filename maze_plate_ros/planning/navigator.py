"""Keeps a route from the ball to the goal up to date."""

import math
from collections.abc import Sequence

import numpy as np

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.geometry import nearest_point, resample
from maze_plate_ros.compiled import kernel
from maze_plate_ros.planning.route import Planner, PlanningError, Route

ROUTE_SPACING_M = 0.002
RETRY_DISTANCE_M = 0.003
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
        self.route: Route | None = None
        self.error: PlanningError | None = None

    def update(self, ball: Point) -> bool:
        """Plan if the goal is new or the ball has strayed. Returns whether `route` and `error` are new."""
        if math.dist(ball, self._planned_from) < RETRY_DISTANCE_M:
            return False
        if nearest_point(self.points, 0, len(self.points), *ball)[1] <= self._stray_m:
            return False
        self._planned_from = ball
        try:
            self.route, self.error = self._planner.plan(ball, self.goals), None
            self.points = resample(self.route.points, ROUTE_SPACING_M)
        except PlanningError as error:
            self.route, self.error = None, error
            self.points = np.zeros((0, 2))
        return True
