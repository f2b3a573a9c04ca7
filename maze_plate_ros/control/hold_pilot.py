"""A run of `balance` or `target`, which goes on for as long as the ball is on the plate."""

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.pilot import Pilot
from maze_plate_ros.control.strategy import Strategy
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.bare_plate import BarePlate, HoldReferee
from maze_plate_ros.tasks.holding import BALANCE
from maze_plate_ros.tasks.maze import Outcome


class HoldPilot(Pilot):
    def __init__(self, board: BarePlate, rig: Rig, strategy: Strategy, lost_s: float, finishes: bool) -> None:
        """With `finishes`, the task's rules end the run, as they do a maze's."""
        super().__init__(board, rig, strategy, lost_s)
        self._plate, self._finishes = board, finishes
        self._judging: tuple[float, Point] | None = None

    def set_route(self, points: Floats) -> None:
        """It keeps its target when the planner has none, since a level plate would let the ball roll off."""
        if len(points):
            super().set_route(points)

    def _why_not_from(self, position: Point, goal: Point) -> str | None:
        return None if self.board.contains(position) else "the ball is off the plate; put it back"

    def _judge(self, ball: BallState, goal: Point) -> None:
        if self._judging != (self.began, goal):
            self._judging, self._referee, self._since = (self.began, goal), HoldReferee(self._plate, goal), ball.time
        outcome = self._referee.judge(ball.time - self._since, *ball.position, timed=self._finishes)
        if outcome == Outcome.LEFT_BOARD:
            self.end(outcome.value, "the ball left the plate")
        elif outcome == Outcome.SOLVED and self._finishes:
            self.end(outcome.value, f"solved in {self.elapsed_s:.2f} s")
        elif outcome == Outcome.TIMEOUT:
            self.end(outcome.value, f"out of time after {self.elapsed_s:.0f} s")
        elif self._plate.task == BALANCE:
            self.reason = "balancing"
        else:
            self.reason = "holding the target" if outcome else "rolling to the target"
