"""A strategy that gets no route: a recurrent policy finds its own way through a grid."""

import math
from pathlib import Path

import numpy as np

from maze_plate_ros.arrays import Floats, Point, Tilt, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.surroundings import Surroundings
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.grid_observation import CENTRE, SIZE, SPREAD, observe_grid
from maze_plate_ros.control.memory import MEMORY, remember_action, reset_memory
from maze_plate_ros.control.nudge import Nudge
from maze_plate_ros.control.policy import Policy, PolicyKind
from maze_plate_ros.errors import InputError
from maze_plate_ros.planning.cell_map import CellMap
from maze_plate_ros.rig.rig import Rig

SEARCHING = PolicyKind("end_to_end", "--suite blocks --strategy end_to_end", CENTRE, SPREAD, recurrent=True)
NUDGE_RAD_S = 2.0
"""With no route to push along, the push on a stuck ball turns."""


class EndToEndStrategy:
    def __init__(self, board: Board, rig: Rig, policy: Path | None = None) -> None:
        if board.grid is None:
            raise InputError(f"{board.name} has no cells, and end_to_end drives only grids. Use hierarchical.")
        self.observation, self._action = np.zeros(SIZE, np.float32), np.zeros(2, np.float32)
        self.file = policy or SEARCHING.shipped
        self._policy = Policy.suited(policy, SEARCHING, board, rig).bind(self.observation[None], self._action[None])
        self._grid, self._near = board.grid, Surroundings.of(board)
        self._rig, self._memory = rig.dynamics, new_record(MEMORY)
        self._goal: Point | None = None
        self.set_route(np.array(board.goals[:1] or [(0.0, 0.0)]))

    def set_route(self, points: Floats) -> None:
        """Only the end is read, as the goal."""
        if (goal := (float(points[-1, 0]), float(points[-1, 1]))) != self._goal:
            self._goal, self._map = goal, CellMap.of(self._grid, goal)
            self._policy.forget()

    def begin(self, ball: BallState) -> None:
        reset_memory(self._memory, self._rig, ball.time, 0)
        self._policy.forget()
        self._nudge, self._began = Nudge(), ball.time

    def steer(self, ball: BallState) -> Tilt:
        time, position, velocity = ball
        observe_grid(self.observation, self._memory, self._rig, *self._near, *self._map, time, *position, *velocity)
        self._policy.run()
        (x, y), angle = self._action.tolist(), NUDGE_RAD_S * (time - self._began)
        action = self._nudge.added_to((x, y), ball, (math.cos(angle), math.sin(angle)))
        return remember_action(self._memory, self._rig, *action)
