"""Writes down a run as a policy would have seen and steered it, whoever really steered."""

from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Tilt, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.control import hold_observation
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.holder import HOLDING
from maze_plate_ros.control.memory import MEMORY, remember_tilt, reset_memory
from maze_plate_ros.control.observer import Observer
from maze_plate_ros.control.pilot import Phase, Pilot
from maze_plate_ros.control.policy import FOLLOWING
from maze_plate_ros.control.quest_observation import REACH_CELLS
from maze_plate_ros.control.quest_pilot import QuestPilot
from maze_plate_ros.control.quest_strategy import QUESTING, QuestObserver
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.quest_board import QuestBoard

POLICY_KINDS = {kind.name: kind for kind in (FOLLOWING, QUESTING, *HOLDING.values())}
"""For each task, the policy that demonstrations can teach."""
HINDSIGHT_S = 0.6


class Demonstration(NamedTuple):
    observations: Floats
    actions: Floats


class Scribe:
    """For a maze. Call `note` after each of the pilot's answers. It keeps the latest run."""

    def __init__(self, board: Board, rig: Rig) -> None:
        self._board, self._rig = board, rig
        self._began: float | None = None
        self._seen: list[Floats] = []
        self._done: list[tuple[float, ...]] = []

    def note(self, pilot: Pilot, ball: BallState) -> None:
        if pilot.phase == Phase.RUNNING and ball.time > pilot.began:
            if pilot.began != self._began:
                self._began, self._seen, self._done = pilot.began, [], []
                self._begin(pilot, ball)
            self._note(pilot, ball)

    def rehearse(self, pilot: Pilot) -> None:
        """Load the kernels now rather than in the first frame of a run."""
        resting = BallState(0.0, (0.0, 0.0), (0.0, 0.0))
        self._begin(pilot, resting)
        self._note(pilot, resting)
        self._seen, self._done = [], []

    def demonstration(self) -> Demonstration:
        return Demonstration(np.array(self._seen, np.float32), np.array(self._done, np.float32))

    def _begin(self, pilot: Pilot, ball: BallState) -> None:
        self._observer = Observer(pilot.board, self._rig)
        self._route: Floats | None = None
        self._observer.begin(ball)

    def _note(self, pilot: Pilot, ball: BallState) -> None:
        if pilot.route is not self._route and len(pilot.route):
            self._route = pilot.route
            self._observer.set_route(self._route)
        self._observer.look(ball)
        self._seen.append(self._observer.observation.copy())
        self._done.append(self._observer.action_of(pilot.tilt))


class _HoldScribe(Scribe):
    _board: BarePlate

    def _begin(self, pilot: Pilot, ball: BallState) -> None:
        self._memory, self._dynamics = new_record(MEMORY), self._rig.dynamics
        reset_memory(self._memory, self._dynamics, ball.time, 0)

    def _note(self, pilot: Pilot, ball: BallState) -> None:
        seen, (time, position, velocity) = np.zeros(hold_observation.SIZE, np.float32), ball
        target = self._board.target_for(pilot.goal or position)
        hold_observation.observe_hold(seen, self._memory, self._dynamics, target, time, *position, *velocity)
        self._seen.append(seen)
        self._done.append(remember_tilt(self._memory, self._dynamics, *pilot.tilt))


class _QuestScribe(Scribe):
    """A person gives tilts, and the quest's policy gives places. So the action is where the ball went next."""

    def _begin(self, pilot: Pilot, ball: BallState) -> None:
        assert isinstance(pilot, QuestPilot)
        self._eyes, self._path = QuestObserver(pilot.board, self._rig), list[tuple[float, ...]]()
        self._reach_m = REACH_CELLS * float(pilot.game.quest["rules"]["cell_m"])
        self._eyes.watch(pilot.game)
        self._eyes.begin(ball)

    def _note(self, pilot: Pilot, ball: BallState) -> None:
        self._path.append((ball.time, *ball.position))
        self._velocity: Tilt = ball.velocity
        if self._eyes.look(ball):
            self._seen.append(self._eyes.observation.copy())
            self._done.append((ball.time, *self._eyes.recall["ball"], *self._eyes.recall["axes"]))
        self._eyes.note_sent(pilot.tilt)

    def demonstration(self) -> Demonstration:
        if not self._done:
            return super().demonstration()
        path, decisions = np.array(self._path), np.array(self._done)
        path = np.vstack([path, path[-1] + HINDSIGHT_S * np.r_[1, self._velocity]])
        later = np.column_stack([np.interp(decisions[:, 0] + HINDSIGHT_S, path[:, 0], axis) for axis in path.T[1:]])
        wishes = np.einsum("nij,nj->ni", decisions[:, 3:].reshape(-1, 2, 2), later - decisions[:, 1:3]) / self._reach_m
        wishes /= np.maximum(np.abs(wishes).max(axis=1, keepdims=True), 1)
        return Demonstration(np.array(self._seen), wishes.astype(np.float32))


def make_scribe(board: Board, rig: Rig) -> Scribe:
    kind = _HoldScribe if isinstance(board, BarePlate) else _QuestScribe if isinstance(board, QuestBoard) else Scribe
    return kind(board, rig)
