"""The quest's own strategy: a policy picks a nearby place ten times a second, and the route follower goes there."""

import math
from pathlib import Path

import numpy as np

from maze_plate_ros.arrays import Floats, Tilt, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.surroundings import Surroundings
from maze_plate_ros.control import observation
from maze_plate_ros.control.cell_route import describe_following
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.memory import MEMORY, predict, remember_action, remember_tilt, reset_memory
from maze_plate_ros.control.nudge import Nudge
from maze_plate_ros.control.policy import FOLLOWING, Policy, PolicyKind
from maze_plate_ros.control.quest_observation import (
    CENTRE,
    FRAMES,
    MAP,
    MAP_CHANNELS,
    MAP_SIDE,
    RECALL,
    SIZE,
    SPREAD,
    describe_quest,
    reset_recall,
    route_for_action,
)
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.game import Game
from maze_plate_ros.tasks.quest import QUEST_TASK
from maze_plate_ros.tasks.quest_board import QuestBoard

QUESTING = PolicyKind(QUEST_TASK, f"--suite {QUEST_TASK}", CENTRE, SPREAD, picture=(MAP, MAP_CHANNELS, MAP_SIDE))
THERE_M = 0.008
"""A ball that rests this near to where it was sent is waiting, and not stuck."""


class QuestObserver:
    """The quest policy's observation for one plate."""

    def __init__(self, board: Board, rig: Rig) -> None:
        self.observation, self.recall = np.zeros(SIZE, np.float32), new_record(RECALL)
        self._rig, self._memory, self._near = rig.dynamics, new_record(MEMORY), Surroundings.of(board)

    def watch(self, game: Game) -> None:
        self._game, self._work = game, np.zeros_like(game.maps)

    def set_route(self, points: Floats) -> None:
        """The policy finds its own."""

    def begin(self, ball: BallState) -> None:
        reset_memory(self._memory, self._rig, ball.time, 0)
        reset_recall(self.recall, self._game.quest, *ball.position)
        self._frames, self._nudge = 0, Nudge()

    def look(self, ball: BallState) -> bool:
        """Call it for every frame. Returns whether a decision is due, and `observation` is new."""
        time, position, velocity = ball
        predict(self._memory, self._rig, *self._near, time, *position, *velocity)
        due, self._frames = self._frames % FRAMES == 0, self._frames + 1
        if due:
            game = self._game
            describe_quest(
                self.observation, self._memory, self._rig, self.recall, game.quest, game.maps, self._work, velocity
            )
        return due

    def note_sent(self, tilt: Tilt) -> None:
        """Someone else has steered."""
        remember_tilt(self._memory, self._rig, *tilt)


class QuestStrategy(QuestObserver):
    def __init__(self, board: QuestBoard, rig: Rig, policy: Path | None = None) -> None:
        super().__init__(board, rig)
        self._following = np.zeros(observation.SIZE, np.float32)
        self._wish, self._action = np.zeros((2, 2), np.float32)
        self.file = policy or QUESTING.shipped
        self._policy = Policy.suited(policy, QUESTING, board, rig).bind(self.observation[None], self._wish[None])
        self._follower = Policy.suited(None, FOLLOWING, board, rig).bind(self._following[None], self._action[None])
        self.watch(Game.preview(board))

    @property
    def route(self) -> Floats:
        return np.asarray(self.recall["route"][10::5])

    def steer(self, ball: BallState) -> Tilt:
        route, seen = self.recall["route"], self._following
        if self.look(ball):
            self._policy.run()
            route_for_action(self.recall, self._game.quest, self._game.maps[0], self._work[0], *self._wish.tolist())
        describe_following(seen, self._memory, self._rig, *self._near, route, *ball.velocity)
        self._follower.run()
        if math.dist(ball.position, route[-1]) < THERE_M:
            self._nudge = Nudge()
        way = (float(seen[observation.ROUTE + 2]), float(seen[observation.ROUTE + 3]))
        return remember_action(self._memory, self._rig, *self._nudge.added_to(tuple(self._action.tolist()), ball, way))
