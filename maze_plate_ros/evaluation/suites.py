"""The episodes to run: those of a suite of generated boards, or of named boards."""

from typing import NamedTuple

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import KINDS, generate
from maze_plate_ros.errors import unknown_name
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.holding import HOLDING_TASKS

MAX_EPISODES = 100_000
SUITES = (*KINDS, *HOLDING_TASKS)


class Job(NamedTuple):
    label: str
    episode: int
    seed: int
    """Of the episode's level error, light and noise, and of its board if that is generated."""
    fixed_board: Board | None

    def board(self) -> Board:
        if self.fixed_board is None and self.label in HOLDING_TASKS:
            return BarePlate.drawn(self.label, self.seed)
        return self.fixed_board or generate(self.label, self.seed)


def suite_jobs(suite: str, episodes: int, seed: int) -> list[Job]:
    """Each kind of generated board, at its default size, is a suite, and so is each task on the bare plate."""
    if suite not in SUITES:
        raise unknown_name("suite", suite, SUITES)
    return [Job(suite, index, seed * MAX_EPISODES + index, None) for index in range(episodes)]


def board_jobs(label: str, board: Board, episodes: int, seed: int) -> list[Job]:
    return [Job(label, index, seed * MAX_EPISODES + index, board) for index in range(episodes)]
