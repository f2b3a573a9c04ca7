"""The episodes to run: those of a suite of generated boards, or of named boards."""

from dataclasses import replace
from typing import NamedTuple

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import KINDS, Purpose, generate
from maze_plate_ros.errors import unknown_name
from maze_plate_ros.tasks.bare_plate import BarePlate
from maze_plate_ros.tasks.holding import HOLDING_TASKS
from maze_plate_ros.tasks.quest import QUEST_TASK
from maze_plate_ros.tasks.quest_board import Dungeons, QuestBoard

MAX_EPISODES = 100_000
SUITES = (*KINDS, *HOLDING_TASKS)


class Job(NamedTuple):
    label: str
    episode: int
    seed: int
    """Of the episode's level error, light, noise and pursuers, and of its board if that is generated."""
    fixed_board: Board | None
    purpose: Purpose = Purpose.PLAY

    def board(self) -> Board:
        if isinstance(board := self.fixed_board, QuestBoard):
            return replace(board, rules=board.rules.model_copy(update={"seed": self.seed}))
        if board:
            return board
        if self.label in HOLDING_TASKS:
            return BarePlate.drawn(self.label, self.seed + self.purpose * 2**48)
        if self.label == QUEST_TASK:
            return Dungeons().draw(self.seed, self.purpose)
        return generate(self.label, self.seed, purpose=self.purpose)


def suite_jobs(suite: str, episodes: int, seed: int) -> list[Job]:
    """Each kind of generated board, at its default size, is a suite, and so is each task on the bare plate."""
    if suite not in SUITES:
        raise unknown_name("suite", suite, SUITES)
    return [Job(suite, index, seed * MAX_EPISODES + index, None) for index in range(episodes)]


def board_jobs(label: str, board: Board, episodes: int, seed: int) -> list[Job]:
    return [Job(label, index, seed * MAX_EPISODES + index, board) for index in range(episodes)]
