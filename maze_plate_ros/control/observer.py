"""The standard observation for one plate, kept up to date from frame to frame."""

import numpy as np

from maze_plate_ros.arrays import Floats, Tilt, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import nearest_point, resample
from maze_plate_ros.board.surroundings import Surroundings
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.memory import MEMORY, remember_action, remember_tilt, reset_memory
from maze_plate_ros.control.nudge import Nudge
from maze_plate_ros.control.observation import ROUTE, SIZE, observe
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M, follow, stray_distance
from maze_plate_ros.rig.rig import Rig


class Observer:
    """With a `steer` that calls `look` and then `commit`, a subclass is a `Strategy`."""

    def __init__(self, board: Board, rig: Rig) -> None:
        self.observation = np.zeros(SIZE, np.float32)
        self._rig, self._memory = rig.dynamics, new_record(MEMORY)
        self._tiles, self._capsules = Surroundings.of(board)
        self._stray_m = stray_distance(rig.ball_radius_m)
        self.set_route(np.zeros((1, 2)))

    def set_route(self, points: Floats) -> None:
        self._route = resample(points, ROUTE_SPACING_M)
        self._located = False

    def begin(self, ball: BallState) -> None:
        reset_memory(self._memory, self._rig, ball.time, 0)
        self._nudge = Nudge()
        self._located = False

    def look(self, ball: BallState) -> None:
        """Update `self.observation`."""
        time, (x, y), (vx, vy) = ball
        if not self._located:
            self._memory["progress"] = self._locate(x, y)
        off_route = observe(
            self.observation, self._memory, self._rig, self._tiles, self._capsules, self._route, time, x, y, vx, vy
        )
        self._located = off_route <= self._stray_m

    def _locate(self, x: float, y: float) -> int:
        """A new route begins at the ball, though a later stretch of it may pass nearer."""
        first, off_route = follow(self._route, 0, x, y)
        nearest, _ = nearest_point(self._route, 0, len(self._route), x, y)  # Always, so that it loads before a run.
        return first if off_route <= self._stray_m / 2 else nearest

    def commit_nudged(self, ball: BallState, forward: float, sideways: float) -> Tilt:
        """`commit`, with a push added if the ball has come to rest."""
        way = (float(self.observation[ROUTE + 2]), float(self.observation[ROUTE + 3]))
        return self.commit(*self._nudge.added_to((forward, sideways), ball, way))

    def commit(self, forward: float, sideways: float) -> Tilt:
        """The tilt for an action, which the delay model will take as sent."""
        return remember_action(self._memory, self._rig, forward, sideways)

    def action_of(self, tilt: Tilt) -> tuple[float, float]:
        """The action for a tilt that someone else sent, which the delay model will take as sent."""
        return remember_tilt(self._memory, self._rig, *tilt)
