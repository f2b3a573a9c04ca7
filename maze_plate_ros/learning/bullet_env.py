"""The same task, observation and reward in PyBullet: slower, and the judge of published figures."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from maze_plate_ros.arrays import Floats, Image, new_record
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.board.surroundings import Surroundings, hole_gap
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.estimator import BallState, Estimator
from maze_plate_ros.control.observer import Observer
from maze_plate_ros.control.policy import FOLLOWING
from maze_plate_ros.files import validate
from maze_plate_ros.learning.envs import BoardSource, PlateEnv, Reset, Step
from maze_plate_ros.learning.rewards import RouteRewards
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rolling import BALL
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import World
from maze_plate_ros.tasks.following import ATTEMPT, EVENTS, begin_attempt, measure_step

MIN_IMPACT_MPS = 0.02
"""A greater change of velocity within one tick is taken for a hit on a wall."""


class MazeBulletEnv(PlateEnv):
    def __init__(
        self,
        board: str = "maze",
        rig: str = "reference",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(FOLLOWING, rig, validate(rewards or {}, RouteRewards, "rewards"), render_mode)
        self._boards = BoardSource(board)
        self._world: World | None = None

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Reset:
        super().reset(seed=seed)
        self.close()
        board = self._boards.next(self.np_random)
        self._rig = rig = Rig(self._rig_file, board.size)
        self._world = World(board, rig)
        self._world.reset(self.np_random)
        self._camera = Camera(board, rig, self.np_random.spawn(1)[0]) if self.render_mode else None
        self._route = resample(plan_board(board, rig.ball_radius_m).points, ROUTE_SPACING_M)
        self._surroundings = Surroundings.of(board)
        self._estimator, self._observer = Estimator(), Observer(board, rig)
        self._observer.set_route(self._route)
        self._observer.begin(BallState(0.0, board.ends()[0], (0.0, 0.0)))
        self._attempt, self._ball = new_record(ATTEMPT), new_record(BALL)
        self._events = np.zeros(len(EVENTS), np.float32)
        begin_attempt(self._attempt, 0)
        return self._look(self._world).copy(), {}

    def step(self, action: Floats) -> Step:
        world, camera = self._world, self._rig_file.camera
        assert world, "call reset first"
        roll, pitch = self._observer.commit(*np.nan_to_num(action).astype(float).tolist())
        world.command(world.truth.time, (roll, pitch))
        ticks = [world.truth, *world.advance(int(self.np_random.geometric(1 - camera.lost_frames)) / camera.frame_hz)]
        time, x, y, _, _, _, vx, vy = world.truth
        place_ball(self._ball, x, y, vx, vy)
        jolts = [math.hypot(after.vx - before.vx, after.vy - before.vy) for before, after in pairwise(ticks)]
        rebound = 1 + self._rig_file.walls.restitution
        self._ball["impact"] = sum((jolt / rebound) ** 2 for jolt in jolts if jolt > MIN_IMPACT_MPS)
        limit, gap = self._rig.mechanism.max_tilt_rad, hole_gap(*self._surroundings, x, y)
        ending = measure_step(
            self._events, self._attempt, self._route, self._ball, gap, time, roll / limit, pitch / limit
        )
        return self._result(self._look(world), self._events, ending)

    def render(self) -> Image | None:  # type: ignore[override]
        return self._camera.render(self._world.truth).copy() if self._camera and self._world else None

    def close(self) -> None:
        if self._world:
            self._world.close()
            self._world = None

    def _look(self, world: World) -> Floats:
        truth = world.truth
        if ball := self._estimator.update(truth.time, (truth.x, truth.y), (truth.roll, truth.pitch)):
            self._observer.look(ball)
        return self._observer.observation
