"""One plate of the batch simulator as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import KINDS, Purpose, generate
from maze_plate_ros.board.picture import draw_board
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.files import validate
from maze_plate_ros.learning.settings import Rewards
from maze_plate_ros.learning.spaces import action_space, observation_space
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.sim.batch import BatchSimulator
from maze_plate_ros.sim.board_pool import BoardPool
from maze_plate_ros.sim.rig_pool import Variation, draw_rigs
from maze_plate_ros.tasks.following import Ending

Step = tuple[Floats, float, bool, bool, dict[str, Any]]


class RouteEnv(gymnasium.Env[Floats, Floats]):
    """What the environments share. `board` is a file, or a kind that is generated anew each episode."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}

    def __init__(
        self,
        board: str = "maze",
        rig: str = "reference",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.observation_space, self.action_space = observation_space(), action_space()
        self._kind, self._fixed_board = board, None if board in KINDS else read_board(board)
        self._rig_file, self._weights = read_rig_file(rig), validate(rewards or {}, Rewards, "rewards").weights
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": round(self._rig_file.camera.frame_hz)}

    def _next_board(self) -> Board:
        return self._fixed_board or generate(self._kind, int(self.np_random.integers(2**62)), purpose=Purpose.TRAINING)

    def _result(self, observation: Floats, events: Floats, ending: int) -> Step:
        info = {"is_success": ending == Ending.ARRIVED, "ending": Ending(ending).name.lower()} if ending else {}
        return observation.copy(), float(events @ self._weights), bool(ending), False, info


class MazeEnv(RouteEnv):
    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self._board, file = self._next_board(), self._rig_file
        self._pool = BoardPool.of([self._board], file.ball.radius_m)
        rigs = draw_rigs(self.np_random, [file], self._board.size, Variation(), 1)
        self._simulator = BatchSimulator(self._pool, rigs, 1, anywhere=False)
        self._simulator.reset(int(self.np_random.integers(2**62)))
        self._ball: Point = self._board.ends()[0]
        return self._simulator.observations[0].copy(), {}

    def step(self, action: Floats) -> Step:
        simulator = self._simulator
        ending = int(simulator.step(np.asarray(action))[0])
        if not ending:
            self._ball = simulator.plates["ball"][0].item()[:2]
        seen = simulator.last_observations if ending else simulator.observations
        return self._result(seen[0], simulator.events[0], ending)

    def render(self) -> Image | None:  # type: ignore[override]
        return draw_board(self._board, self._pool.routes, self._ball) if self.render_mode else None
