"""One plate of a batch simulator as a Gymnasium environment."""

from dataclasses import replace
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Image, Point, Record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import KINDS, Purpose, generate
from maze_plate_ros.board.picture import board_canvas, draw_board
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.control.end_to_end import SEARCHING
from maze_plate_ros.control.holder import HOLDING
from maze_plate_ros.control.policy import FOLLOWING, Policy, PolicyKind
from maze_plate_ros.control.quest_observation import FRAMES
from maze_plate_ros.control.quest_strategy import QUESTING
from maze_plate_ros.files import validate
from maze_plate_ros.learning.rewards import GridRewards, HoldRewards, QuestRewards, RouteRewards, Terms
from maze_plate_ros.learning.spaces import action_space, observation_space
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.sim.batch import BatchSimulator
from maze_plate_ros.sim.board_pool import BoardPool
from maze_plate_ros.sim.grid_batch import GridSimulator
from maze_plate_ros.sim.hold_batch import HoldSimulator
from maze_plate_ros.sim.plate import Plates
from maze_plate_ros.sim.quest_batch import QuestSimulator
from maze_plate_ros.sim.rig_pool import Variation, draw_rigs
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.game import scene_of
from maze_plate_ros.tasks.holding import PLATE_M
from maze_plate_ros.tasks.quest_board import Dungeons

Step = tuple[Floats, float, bool, bool, dict[str, Any]]
Reset = tuple[Floats, dict[str, Any]]


class PlateEnv(gymnasium.Env[Floats, Floats]):
    """What the environments share."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 60}

    def __init__(self, kind: PolicyKind, rig: str, rewards: Terms, render_mode: str | None) -> None:
        self.observation_space, self.action_space = observation_space(kind), action_space()
        self._rig_file, self._weights, self.render_mode = read_rig_file(rig), rewards.weights, render_mode
        self.metadata = {**self.metadata, "render_fps": round(self._rig_file.camera.frame_hz)}

    def _result(self, observation: Floats, events: Floats, ending: int, cut_short: bool = False) -> Step:
        info = {"is_success": ending == Ending.ARRIVED, "ending": Ending(ending).name.lower()} if ending else {}
        return observation.copy(), float(events @ self._weights), bool(ending) and not cut_short, cut_short, info


class BoardSource:
    """`board` is a file, or a kind that is generated anew each episode."""

    def __init__(self, board: str) -> None:
        self._kind, self._fixed = board, None if board in KINDS else read_board(board)

    def next(self, rng: np.random.Generator) -> Board:
        return self._fixed or generate(self._kind, int(rng.integers(2**62)), purpose=Purpose.TRAINING)


class _BatchEnv(PlateEnv):
    _board: Board
    _route: Floats | None = None

    def _rigs(self, board_size: Point) -> NDArray[np.void]:
        return draw_rigs(self.np_random, [self._rig_file], board_size, Variation(), 1)

    def _begin(self, simulator: Plates) -> Reset:
        self._simulator = simulator
        simulator.reset(int(self.np_random.integers(2**62)))
        self._keep(simulator.plates[0])
        return simulator.observations[0].copy(), {}

    def _keep(self, plate: Record) -> None:
        """What `render` needs, since a plate whose episode ends begins the next at once."""
        self._ball: Point = plate["ball"].item()[:2]

    def step(self, action: Floats) -> Step:
        simulator = self._simulator
        ending = int(simulator.step(np.asarray(action))[0])
        if not ending:
            self._keep(simulator.plates[0])
        seen = simulator.last_observations if ending else simulator.observations
        return self._result(seen[0], simulator.events[0], ending, ending in simulator.cut_short)

    def render(self) -> Image | None:  # type: ignore[override]
        return draw_board(self._board, self._route, self._ball) if self.render_mode else None


class MazeEnv(_BatchEnv):
    def __init__(
        self,
        board: str = "maze",
        rig: str = "reference",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(FOLLOWING, rig, validate(rewards or {}, RouteRewards, "rewards"), render_mode)
        self._boards = BoardSource(board)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Reset:
        super().reset(seed=seed)
        self._board = self._boards.next(self.np_random)
        pool = BoardPool.of([self._board], self._rig_file.ball.radius_m)
        self._route = pool.routes
        return self._begin(BatchSimulator(pool, self._rigs(self._board.size), 1, anywhere=False))


class EndToEndEnv(_BatchEnv):
    def __init__(
        self,
        board: str = "blocks",
        rig: str = "reference",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(SEARCHING, rig, validate(rewards or {}, GridRewards, "rewards"), render_mode)
        self._boards = BoardSource(board)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Reset:
        super().reset(seed=seed)
        self._board = self._boards.next(self.np_random)
        return self._begin(GridSimulator([self._board], self._rigs(self._board.size), 1, anywhere=False))


class HoldEnv(_BatchEnv):
    def __init__(
        self, task: str, rig: str = "reference", rewards: dict[str, float] | None = None, render_mode: str | None = None
    ) -> None:
        super().__init__(HOLDING[task], rig, validate(rewards or {}, HoldRewards, "rewards"), render_mode)
        self._task = task

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Reset:
        super().reset(seed=seed)
        result = self._begin(HoldSimulator(self._task, self._rigs((PLATE_M, PLATE_M)), 1, drill=False))
        self._board = BarePlate.of(self._task, self._simulator.plates["ball"][0], self._simulator.plates["hold"][0])
        return result


class QuestEnv(_BatchEnv):
    """`boards` are the settings of a training file's `boards`. One step is one decision, a tenth of a second."""

    def __init__(
        self,
        boards: dict[str, Any] | None = None,
        rig: str = "reference",
        rewards: dict[str, float] | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(QUESTING, rig, validate(rewards or {}, QuestRewards, "rewards"), render_mode)
        self._dungeons, self._follower = validate(boards or {}, Dungeons, "boards"), Policy(FOLLOWING.shipped)
        self.metadata["render_fps"] //= FRAMES

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Reset:
        super().reset(seed=seed)
        self._board = board = self._dungeons.draw(int(self.np_random.integers(2**62)), Purpose.TRAINING)
        return self._begin(QuestSimulator([board], self._rigs(board.size), 1, False, self._follower))

    def _keep(self, plate: Record) -> None:
        super()._keep(plate)
        self._quest = plate["quest"].copy()

    def render(self) -> Image | None:  # type: ignore[override]
        if not self.render_mode:
            return None
        canvas = board_canvas(replace(self._board, goals=()), None, self._ball)
        for outline, colour in scene_of(self._quest, self._ball, np.zeros((0, 2))).shapes():
            canvas.shape(outline, colour)
        return canvas.image
