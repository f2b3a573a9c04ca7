"""The perception node's second job: publishing the board, and keeping it true to what the camera sees."""

import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from std_msgs.msg import String

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import format_board_file, parse_board_file
from maze_plate_ros.board.reading import format_point
from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.errors import InputError
from maze_plate_ros.mapping.mapper import Mapper, Sight
from maze_plate_ros.nodes.arguments import CAMERA_BOARD
from maze_plate_ros.nodes.base import LATCHED, PlateNode
from maze_plate_ros.nodes.boards import mounted_board
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.holding import HOLDING_TASKS

SWITCH_S = 0.0001
"""Tracking lets go of the interpreter dozens of times a frame, and waits this long each time that a scan has it."""


class BoardKeeper:
    def __init__(self, node: PlateNode) -> None:
        values = node.arguments("size")
        board, from_camera = mounted_board(values, node.rig_file), values["board"] == CAMERA_BOARD
        self._node, self.size, rig = node, board.size, Rig(node.rig_file, board.size)
        rig.check_drivable(board.name)
        self._checking = (node.argument("check_board") or from_camera) and values["task"] not in HOLDING_TASKS
        self._mapper = Mapper(rig, None, values["goal"]) if from_camera else Mapper(rig, board)
        self._boards = node.create_publisher(String, "board/description", LATCHED)
        self._objections = node.create_publisher(String, "board/objection", LATCHED)
        self._thread, self._looked, self._running = ThreadPoolExecutor(1), False, False
        sys.setswitchinterval(SWITCH_S)
        self._reading: Future[None] | None = None
        self.board: Board | None = None
        self._objection: str | None = None
        node.create_subscription(String, "run/status", self._on_status, LATCHED)
        self._text, self._since = "", 0.0
        node.create_subscription(String, "board/description", self._on_description, LATCHED)
        node.create_subscription(String, "sim/placed_board", partial(self._on_placed, from_camera), 1)
        self._publish()

    @property
    def trouble(self) -> str:
        return self._mapper.trouble

    def look_first(self, sight: Sight) -> None:
        """The first picture is read at once, so that the verdict on the board goes out before any ball state."""
        if not self._looked and sight.time > self._since:
            if self._checking:
                self._mapper.read(sight, self._running)
            self._looked = True
            self._publish()

    def offer(self, sight: Sight) -> None:
        """Later ones are read in a thread, beside the tracking."""
        if self._reading:
            if self._reading.done():
                self._reading.result()
                self._reading = None
                self._publish()
        elif self._checking and self._looked and self._mapper.wants(sight):
            self._reading = self._thread.submit(self._mapper.read, sight, self._running)

    def _on_description(self, message: String) -> None:
        """Another node may put a board in place of ours. The planner reports one that is not valid."""
        if message.data != self._text:
            with suppress(InputError):
                self.board = board = parse_board_file(message.data, "board/description")
                self._begin_anew(board.size, board)

    def _on_placed(self, from_camera: bool, message: String) -> None:
        """The simulator has a new board. With board:=camera, only its size and goal are taken on trust."""
        board = parse_board_file(message.data, "sim/placed_board")
        self._begin_anew(board.size, None if from_camera else board, format_point(board.goals[0]))
        self._publish()

    def _begin_anew(self, size: Point, board: Board | None, goal: str = "") -> None:
        self._mapper = Mapper(Rig(self._node.rig_file, size), board, goal)
        self.size, self._looked, self._since = size, False, self._node.now()

    def _on_status(self, message: String) -> None:
        self._running = RunStatus.parse(message.data).phase == "running"

    def _publish(self) -> None:
        mapper = self._mapper
        if mapper.board and mapper.board is not self.board:
            self.board, self._text = mapper.board, format_board_file(mapper.board)
            self._boards.publish(String(data=self._text))
        if mapper.objection != self._objection and self._looked:
            self._objection = mapper.objection
            self._objections.publish(String(data=mapper.objection))
