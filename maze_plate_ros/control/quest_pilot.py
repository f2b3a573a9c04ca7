"""A run of the quest. The game is played on the tracked ball, in simulation as on a rig."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.pilot import Phase, Pilot
from maze_plate_ros.control.strategy import Strategy
from maze_plate_ros.planning.astar_planner import astar_planner
from maze_plate_ros.planning.navigator import Navigator
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.game import Game, Scene, scene_of
from maze_plate_ros.tasks.maze import Outcome
from maze_plate_ros.tasks.quest_board import QuestBoard

AT_START_CELLS = 1.5


class QuestPilot(Pilot):
    """The strategy is given the A* route to the key, and then to the nearest pursuer. One with a `watch` method is
    also given the game, and one with a `route` has that shown in place of A*'s.
    """

    game: Game

    def __init__(self, board: QuestBoard, rig: Rig, strategy: Strategy, lost_s: float) -> None:
        super().__init__(board, rig, strategy, lost_s)
        self._radius_m = rig.ball_radius_m
        self.change_board(board, strategy)
        self.game.play(0.0, (0.0, 0.0))  # These three load the kernels now rather than in the first frame.
        self._navigator.aim_at(board.goals)
        self._navigator.update(board.start or (0.0, 0.0))
        self.game = Game.preview(board)

    def change_board(self, board: Board, strategy: Strategy) -> None:
        assert isinstance(board, QuestBoard)
        assert board.grid
        self.end("board_changed", "the walls changed during the game")
        super().change_board(board, strategy)
        self._board, self._grid, self.game, self.rules = board, board.grid, Game.preview(board), board.rules
        """`rules` are those of the last game, with its seed."""
        self._navigator = Navigator(astar_planner(board, self._radius_m), (), self._radius_m)

    def set_route(self, points: Floats) -> None:
        """Between games, the key goes to the end of the planner's route."""
        if self.phase != Phase.RUNNING:
            super().set_route(points)

    def scene(self) -> Scene:
        """Before a game, how it would begin. After one, how it ended, until the ball is back at the start."""
        if self.phase != Phase.RUNNING and self.goal and not self._why_not_from(self._position, self.goal):
            self.game = Game(self._board, self._position, self.goal, 0)
        steered = self.phase == Phase.RUNNING and self.hand is None
        route = getattr(self._strategy, "route", self.route) if steered else np.zeros((0, 2))
        return scene_of(self.game.quest, self._position, route)

    def _why_not_from(self, position: Point, goal: Point) -> str | None:
        if self.phase == Phase.RUNNING:
            return None
        away = self.board.start and math.dist(position, self.board.start) > AT_START_CELLS * self._grid.cell_m
        return "the ball is not at the start; put it back" if away else None

    def _begin(self) -> str:
        assert self.goal
        rules = self._board.rules
        seed = int(1000 * self.began) if rules.seed is None else rules.seed
        self.rules, self.game = (
            rules.model_copy(update={"seed": seed}),
            Game(self._board, self._position, self.goal, seed),
        )
        self._aim: list[tuple[int, int]] = []
        self._first_frame: float | None = None
        if watch := getattr(self._strategy, "watch", None):
            watch(self.game)
        return "fetching the key"

    def _judge(self, ball: BallState, goal: Point) -> None:
        self._first_frame = self._first_frame or ball.time
        ending = self.game.play(ball.time - self._first_frame, ball.position)
        if ending == Ending.ARRIVED:
            self.end(Outcome.SOLVED.value, f"won in {self.elapsed_s:.2f} s")
        elif ending == Ending.CAUGHT:
            self.end(Outcome.CAUGHT.value, f"caught after {self.elapsed_s:.2f} s")
        elif ending == Ending.TIMEOUT:
            self.end(Outcome.TIMEOUT.value, f"out of time after {self.elapsed_s:.0f} s")
        else:
            self._lead(ball.position)

    def _lead(self, ball: Point) -> None:
        objectives, navigator = self.game.objectives, self._navigator
        if (cells := [self._grid.cell_at(place) for place in objectives]) != self._aim:
            self._aim = cells
            navigator.aim_at(objectives)
            if self.game.quest["has_key"]:
                self.reason = f"hunting; {len(objectives)} left"
        if navigator.update(ball) and len(navigator.points):
            self.route = navigator.points
            self._strategy.set_route(self.route)
