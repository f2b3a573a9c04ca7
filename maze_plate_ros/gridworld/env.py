"""The grid world as a Gymnasium environment."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from maze_plate_ros.arrays import Image, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import MAX_GRID_SIDE, Grid
from maze_plate_ros.board.picture import draw_board
from maze_plate_ros.errors import InputError, unknown_name
from maze_plate_ros.gridworld.boards import OPEN, find_board
from maze_plate_ros.gridworld.dynamics import ACTIONS, GAME, OUTCOMES, PLAYING, begin, has_terminated, step
from maze_plate_ros.gridworld.rules import RULES
from maze_plate_ros.gridworld.views import look
from maze_plate_ros.gridworld.world import World

USUAL_BOARDS = {"fences": "fences", "qmaze": "10x10", "navigator": OPEN}
MAX_CELLS, MAX_REDRAWN_CELLS = MAX_GRID_SIDE**2, 128**2
"""New obstacles are drawn, and the board searched, until a game can be won."""


class GridEnv(gymnasium.Env):
    """Actions 0 to 3 are left, up, right and down. `reset` takes the option `start`, a column and a row."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 4}

    def __init__(
        self,
        board: Board | Path | str | None = None,
        rules: str = "fences",
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        """`rules` names a study's rules, and `settings` change them."""
        if rules not in RULES:
            raise unknown_name("set of rules", rules, RULES)
        self._board = board if isinstance(board, Board) else find_board(str(board or USUAL_BOARDS[rules]))
        chosen = RULES[rules].changed(**settings)
        limit = MAX_REDRAWN_CELLS if chosen.obstacles else MAX_CELLS
        self.world = World.of(self._board, chosen, "the grid world", limit, "Set obstacles to 0.")
        self._cells, self._rules, self._game = self.world.cells.copy(), self.world.packed, new_record(GAME)
        self._by_number, self.render_mode = self.world.rules.view == "cell", render_mode
        self.action_space = gymnasium.spaces.Discrete(ACTIONS)
        self.observation_space = (
            gymnasium.spaces.Discrete(len(self._cells))
            if self._by_number
            else gymnasium.spaces.Box(-1, 1, (self.world.view_size,), np.float32)
        )

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        start = self.world.checked_start(options["start"]) if options and "start" in options else self._rules["start"]
        self._game["random"] = self.np_random.integers(2**63)
        begin(self._cells, self._rules, self._game, int(start))
        return self._seen(), {"outcome": OUTCOMES[PLAYING]}

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not 0 <= action < ACTIONS:
            raise InputError(f"an action is 0, 1, 2 or 3 for left, up, right or down, not {action}.")
        if not self._game["number"] or self._game["outcome"] != PLAYING:
            raise gymnasium.error.ResetNeeded("No game is on. Call reset first.")
        reward, outcome = step(self._cells, self._rules, self._game, int(action)), int(self._game["outcome"])
        terminated = outcome != PLAYING and has_terminated(self._rules, self._game)
        return self._seen(), reward, terminated, outcome != PLAYING and not terminated, {"outcome": OUTCOMES[outcome]}

    def render(self) -> Image | None:
        if not self.render_mode:
            return None
        grid = self.world.grid
        solid = grid.blocked | (self._cells["obstacles"] > 0).reshape(grid.blocked.shape)
        row, column = divmod(int(self._game["cell"]), grid.columns)
        shown = Grid(solid, grid.east_wall, grid.south_wall, grid.cell_m)
        return draw_board(replace(self._board, grid=shown), ball=grid.centre((column, row)))

    def _seen(self) -> Any:
        if self._by_number:
            return int(self._game["cell"])
        seen = np.empty(self.world.view_size, np.float32)
        look(self._cells, self._rules, self._game, seen)
        return seen
