"""The board as the camera finds it: read at first, checked against a file, and followed as walls change."""

import math
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Image, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance
from maze_plate_ros.board.reading import parse_place
from maze_plate_ros.errors import InputError
from maze_plate_ros.mapping.difference import difference
from maze_plate_ros.mapping.glance import Glance
from maze_plate_ros.perception.tracker import Sighting, Tracker
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.scanning.ends import with_ends, with_route
from maze_plate_ros.scanning.scan import Scan, scan_board
from maze_plate_ros.scanning.view import View

GLANCE_S, RETRY_S = 0.2, 1.0
MAX_BACK_OFF = 10
"""Each picture in a row that cannot be read lengthens the wait for the next by `RETRY_S`, this many times."""
AT_END_M = 0.04
"""The ball, or the goal, is at an end of the guide line when it is this near."""


class Sight(NamedTuple):
    time: float
    image: Image
    view: View
    ball: Point | None

    @classmethod
    def of(cls, time: float, image: Image, tracker: Tracker, sighting: Sighting) -> "Sight":
        view = View(tracker.upright_lens, sighting.board_in_camera, tracker.rig.board_size)
        return cls(time, tracker.upright(image), view, sighting.ball)


class Mapper:
    """Offer each frame to `wants`, and pass those that it wants to `read`, which takes as long as many frames."""

    def __init__(self, rig: Rig, board: Board | None = None, goal: str = "") -> None:
        """Without a `board`, it is read from the camera, and `goal` is a cell or a point on it."""
        self._rig, self.board, self._goal = rig, board, goal
        self._from_camera = self._following = board is None
        self.objection = ""
        """Why no run should start."""
        self.trouble = ""
        """Why the last picture could not be read."""
        self._read_at = self._glanced_at = -math.inf
        self._failures = 0
        self._last: Glance | None = None
        self._unconfirmed: Board | None = None
        clearance(0.0, 0.0, np.zeros((0, 5)))  # Loads the kernel now rather than when a wall first changes.

    def wants(self, sight: Sight) -> bool:
        if abs(sight.time - self._glanced_at) < GLANCE_S:
            return False
        self._glanced_at = sight.time
        if self._unconfirmed or not self._last or (self._lacks_ends() and sight.ball and not self.trouble):
            return True
        if (waited_s := abs(sight.time - self._read_at)) < RETRY_S:
            return False
        overdue = self._failures and waited_s > RETRY_S * min(self._failures, MAX_BACK_OFF)
        return bool(self.objection or overdue) or self._glance(sight).differs_from(self._last)

    def read(self, sight: Sight, running: bool) -> None:
        """A board file is only ever changed during a run. Between runs, a difference is an objection."""
        glance = self._glance(sight)  # Of the image as it is laid out, so that `wants` has nothing left to compile.
        self._read_at, self._last, sight = sight.time, glance, sight._replace(image=np.ascontiguousarray(sight.image))
        unconfirmed, self._unconfirmed = self._unconfirmed, None
        height_m, radius_m = self._rig.file.walls.height_m, self._rig.ball_radius_m
        try:
            scan = scan_board(
                sight.image, sight.view, wall_height_m=height_m, ball=sight.ball, ball_radius_m=radius_m, name="camera"
            )
            self.trouble = self.objection = ""
            self._take(scan, glance, unconfirmed, sight.ball, running)
            self._failures = 0
        except InputError as error:
            self.trouble, self._failures = str(error), self._failures + 1
            if not self.board:
                self.objection = f"the camera cannot read the board: {error}"

    def _take(self, scan: Scan, glance: Glance, unconfirmed: Board | None, ball: Point | None, running: bool) -> None:
        """A change is believed once two pictures in a row show it."""
        if not self.board or self._lacks_ends():
            self.board = self._with_ends(scan, ball)
        elif not (differs := difference(self.board, scan.board, glance)):
            return
        elif not (running or self._following):
            self.objection = (
                f"the board under the camera {differs.words}, unlike {self.board.name}. Clear the view, or name "
                "the right file or board:=camera; check_board:=false goes ahead regardless"
            )
        elif not unconfirmed or difference(unconfirmed, scan.board, glance):
            self._unconfirmed = differs.board
        elif self._from_camera and not running:
            self.board = self._with_ends(scan, ball)
        else:
            self.board, self._following = differs.board, True

    def _glance(self, sight: Sight) -> Glance:
        return Glance.of(sight.image, sight.view, self._rig.file.walls.height_m, sight.ball, self._rig.ball_radius_m)

    def _lacks_ends(self) -> bool:
        return self._from_camera and bool(self.board and not self.board.start)

    def _with_ends(self, scan: Scan, ball: Point | None) -> Board:
        """The ball marks the start. The goal is the one given, the guide line's far end, or the far corner."""
        board, goal = scan.board, parse_place("goal", self._goal, scan.board) if self._goal else None
        if ball and scan.guide is not None:
            ends = scan.guide[[0, -1]]
            if all(np.hypot(*(ends - mark).T).min() < AT_END_M for mark in filter(None, (ball, goal))):
                return with_route(board, scan.guide, ball, goal, reverse=False)
        if ball and board.grid and not goal:
            (column, row), last = board.grid.cell_at(ball), (board.grid.columns - 1, board.grid.rows - 1)
            far = last[0] - column, last[1] - row
            if column in (0, last[0]) and row in (0, last[1]) and not board.grid.blocked[far[::-1]]:
                goal = board.grid.centre(far)
        return with_ends(board, ball, goal)
