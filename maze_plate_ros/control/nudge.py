"""Frees a ball that a strategy has left at rest, as when its tilt stays under the breakaway."""

import math

from maze_plate_ros.arrays import Point
from maze_plate_ros.control.estimator import BallState

STILL_M, STILL_S = 0.002, 0.6
GROWTH_PER_S, FADE_PER_S, MOST = 0.6, 1.5, 2.5
"""Of the push, in shares of the tilt limit. At its most it overrules any action."""


class Nudge:
    def __init__(self) -> None:
        self._spot: Point = (math.inf, math.inf)
        self._since = self._last = self._push = 0.0

    def added_to(self, action: tuple[float, float], ball: BallState, way: Point) -> tuple[float, float]:
        """The action, plus a push along `way` that grows for as long as the ball stays put."""
        dt, self._last = ball.time - self._last, ball.time
        if math.dist(ball.position, self._spot) > STILL_M:
            self._spot, self._since = ball.position, ball.time
        change = GROWTH_PER_S if ball.time - self._since > STILL_S else -FADE_PER_S
        self._push = min(max(self._push + change * dt, 0.0), MOST)
        if not self._push:
            return action
        scale = self._push / (math.hypot(*way) + 1e-9)
        return action[0] + scale * way[0], action[1] + scale * way[1]
