"""The state of a run, and the rule that the plate is level unless a run is going well."""

import math
from enum import Enum

import numpy as np

from maze_plate_ros.arrays import Floats, Point, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import polyline_length
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.strategy import Strategy
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.maze import Outcome, at_goal, time_limit_s

LEVEL: Tilt = (0.0, 0.0)
STALE_S = 0.15
"""The plate levels when the newest ball state is this much older than the rig's delay explains."""
LOST_S = 2.0
IN_HOLE_S = 0.25
"""A ball that is over a hole for longer has dropped in, whether it is still seen or not."""
FELL = "the ball fell into a hole"
GOAL_MARGIN_M = 0.001
"""The estimate must be this far inside the goal, so that the true ball is too."""


class Phase(Enum):
    IDLE = "idle"
    RUNNING = "running"
    SOLVED = "solved"
    FAILED = "failed"


class Pilot:
    """Times are in seconds, on the clock that stamps the frames."""

    def __init__(self, board: Board, rig: Rig, strategy: Strategy, lost_s: float = LOST_S) -> None:
        """A run fails once the ball has been out of sight for `lost_s`."""
        self.board, self._strategy, self._lost_s = board, strategy, lost_s
        self._max_tilt, self._delay_s = rig.mechanism.max_tilt_rad, rig.file.camera.delay_s
        self.phase, self.reason = Phase.IDLE, "waiting for start"
        self.outcome = ""
        """How the last run ended, in one word."""
        self.length_m = self._route_m = 0.0
        """Of the route when the run began."""
        self.goal: Point | None = None
        self.elapsed_s = 0.0
        self.tilt = LEVEL
        """The last answer."""
        self.hand: Tilt | None = None
        """While a person has the run, their tilt."""
        self.shared = False
        """Whether a person has steered any of the run."""
        self.route: Floats = np.zeros((0, 2))
        self._steering, self._position = False, (0.0, 0.0)
        self._seen = self._heard = -math.inf
        self._arrival = (-math.inf, 0.0)
        """When the last state came, usable or not, and how old it was."""
        self.began = self._deadline = self._on_floor_at = 0.0

    def change_board(self, board: Board, strategy: Strategy) -> None:
        """The walls or the strategy have changed. A run goes on, with a new time limit once its route is known."""
        self.board, self._strategy, self._steering, self.goal = board, strategy, False, None

    def set_route(self, points: Floats) -> None:
        """Follow a new route. An empty one means that the planner found none."""
        if not len(points):
            self.goal = None
            self.end("no_route", "the planner found no route")
            return
        goal, self._route_m = (float(points[-1, 0]), float(points[-1, 1])), polyline_length(points)
        if goal != self.goal:
            self.goal, self._deadline = goal, self._seen + time_limit_s(self._route_m)
        self.route = points
        self._strategy.set_route(points)

    def why_not_ready(self, now: float) -> str | None:
        if self._is_stale(now):
            arrived, age_s = self._arrival
            if now - arrived < STALE_S and not -STALE_S < age_s < STALE_S + self._delay_s:
                return (
                    f"the frames arrive stamped {abs(age_s):.2f} s in the {'past' if age_s > 0 else 'future'}. "
                    "Is the computer overloaded, or is the camera on a host whose clock differs?"
                )
            return "the ball is not in view"
        if self._seen - self._on_floor_at > IN_HOLE_S:
            return "the ball is in a hole; put it back"
        return self._why_not_from(self._position, self.goal) if self.goal else "there is no route to follow"

    def _why_not_from(self, position: Point, goal: Point) -> str | None:
        done = self.phase == Phase.SOLVED and at_goal(self.board, [goal], position)
        return "the ball is at the goal; put it back" if done else None

    def start(self, now: float) -> str | None:
        """Begin a run, or hand one back to the strategy, or say why not."""
        reason = self.why_not_ready(now)
        if not reason and self.hand:
            self.hand, self._steering = None, False
        if not reason and self.phase != Phase.RUNNING:
            self.phase, self._steering, self.shared = Phase.RUNNING, False, False
            self.began, self._deadline, self.elapsed_s = self._seen, self._seen + time_limit_s(self._route_m), 0.0
            self.length_m, self.reason = self._route_m, self._begin()
        return reason

    def _begin(self) -> str:
        """Set up whatever the task needs for a new run, and say what the run is doing."""
        return "rolling to the goal"

    def take_over(self, tilt: Tilt) -> None:
        """A person steers the run from now on, until `start` hands it back."""
        if self.phase == Phase.RUNNING:
            self.hand, self.tilt, self.shared = tilt, tilt, True

    def stop(self) -> None:
        self.end("stopped", "stopped")
        self.phase, self.reason = Phase.IDLE, "stopped"

    def answer(self, ball: BallState, now: float) -> Tilt:
        """The tilt that answers a ball state."""
        self.tilt, self._arrival = LEVEL, (now, now - ball.time)
        self.must_level(now)  # A loss that nothing has noticed yet must still end the run.
        usable = math.isfinite(sum(ball.position) + sum(ball.velocity)) and ball.time < now + STALE_S
        if usable and (ball.time > self._seen or self._is_stale(now)):
            self._steering = self._steering and not self._is_stale(now)
            self._seen, self._heard, self._position = ball.time, now, ball.position
            if self.board.hole_at(ball.position) is None:
                self._on_floor_at = ball.time
        else:
            self._steering = usable = False
        if self.must_level(now) or not usable or not self.goal:
            return LEVEL
        self.elapsed_s = ball.time - self.began
        self._judge(ball, self.goal)
        if self.phase != Phase.RUNNING:
            return LEVEL
        if not self._steering:
            self._strategy.begin(ball)
            self._steering = True
        roll, pitch = self.hand or self._strategy.steer(ball)
        if not math.isfinite(roll + pitch):
            return self.end("bad_command", "the strategy gave a tilt that is not a number")
        limit = self._max_tilt
        self.tilt = min(max(roll, -limit), limit), min(max(pitch, -limit), limit)
        return self.tilt

    def _judge(self, ball: BallState, goal: Point) -> None:
        """End the run if the task's rules say so."""
        if at_goal(self.board, [goal], ball.position, GOAL_MARGIN_M):
            self.end(Outcome.SOLVED.value, f"solved in {self.elapsed_s:.2f} s")
        elif ball.time - self._on_floor_at > IN_HOLE_S:
            self.end(Outcome.HOLE.value, FELL)
        elif ball.time > self._deadline:
            self.end(Outcome.TIMEOUT.value, f"out of time after {self.elapsed_s:.0f} s")

    def must_level(self, now: float) -> bool:
        """Whether the plate should be level now. Call it between frames too: it is what notices silence."""
        lost_s = IN_HOLE_S if self._on_floor_at < self._seen else self._lost_s
        if not abs(now - self._heard) < lost_s or now - self._seen > lost_s + self._delay_s:
            self.end("ball_lost", "the ball was lost")
        return self.phase != Phase.RUNNING or self._is_stale(now)

    def _is_stale(self, now: float) -> bool:
        return not 0 <= now - self._heard < STALE_S or now - self._seen > STALE_S + self._delay_s

    def end(self, outcome: str, reason: str) -> Tilt:
        """End the run, if one is on."""
        if self.phase == Phase.RUNNING:
            self.phase = Phase.SOLVED if outcome == Outcome.SOLVED.value else Phase.FAILED
            if self.phase == Phase.FAILED and self.board.hole_at(self._position) is not None:
                outcome, reason = Outcome.HOLE.value, FELL
            self.outcome, self.reason, self.hand = outcome, reason, None
        return LEVEL
