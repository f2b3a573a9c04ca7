"""The training file. YAML, format 1. Its `task` and `strategy` decide which other settings it may hold."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, field_validator, model_validator

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import KINDS, Purpose, generate
from maze_plate_ros.board.grid import CELL_M
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.control.end_to_end import SEARCHING
from maze_plate_ros.control.holder import HOLDING
from maze_plate_ros.control.policy import FOLLOWING, PolicyKind
from maze_plate_ros.control.quest_strategy import QUESTING
from maze_plate_ros.files import Document, find_named, parse_yaml, read_text
from maze_plate_ros.learning.rewards import GridRewards, HoldRewards, QuestRewards, RouteRewards, Terms
from maze_plate_ros.learning.sections import BoardCounts, Level, Ppo, QuestBoards, QuestLevel, Rigs
from maze_plate_ros.tasks.quest_board import QuestBoard

MAX_BOARDS = 10_000
MAX_MINUTES = 10_000
SHIPPED = "shipped"


class _Chosen(Document):
    @field_validator("task", "strategy", mode="before", check_fields=False)
    @classmethod
    def _in_any_case(cls, name: object) -> object:
        return name.lower() if isinstance(name, str) else name


class Training(_Chosen):
    task: str
    seed: int = Field(0, ge=0, lt=2**31)
    minutes: float = Field(2.0, gt=0, le=MAX_MINUTES)
    samples: int | None = Field(None, ge=1)
    validation_episodes: int = Field(300, ge=1, le=10_000)
    rigs: Rigs = Rigs()
    rewards: Terms
    ppo: Ppo = Ppo()

    @property
    def kind(self) -> PolicyKind:
        return FOLLOWING

    def open_boards(self, done: float) -> int:
        """How many of the training boards are in the mix when the share `done` of the budget is spent."""
        return 1

    def with_options(self, rig: str | None, seed: int | None) -> "Training":
        """A copy with those that are given in place of the file's."""
        rigs = self.rigs.model_copy(update={"files": [rig]}) if rig else self.rigs
        return self.model_copy(update={"rigs": rigs, "seed": self.seed if seed is None else seed})


class Aided(Training):
    """Of a feed-forward policy, which may also learn from demonstrations and from curiosity."""

    demonstrations: str | None = None
    cloning: int = Field(0, ge=0, le=10_000)
    gail: float = Field(0.0, ge=0, le=100)
    curiosity: float = Field(0.0, ge=0, le=100)
    task_reward: float = Field(1.0, ge=0, le=100)

    @model_validator(mode="after")
    def _has_a_teacher(self) -> "Aided":
        if (self.cloning or self.gail) and not self.demonstrations:
            raise ValueError("cloning and gail need 'demonstrations', a file from `maze-plate demonstrate`")
        if self.demonstrations and not (self.cloning or self.gail):
            raise ValueError("nothing learns from 'demonstrations'; set 'cloning' or 'gail' too")
        return self


class Staged(Training):
    """Of a task whose boards come in levels."""

    def _stages(self) -> tuple[list[int], list[float]]:
        """The number of boards in each level, and when each level but the last is joined by the next."""
        raise NotImplementedError

    @model_validator(mode="after")
    def _in_order(self) -> "Staged":
        if self.open_boards(1.0) > MAX_BOARDS:
            raise ValueError(f"boards: the limit is {MAX_BOARDS:,} in all, with those of the curriculum")
        if any(first >= second for first, second in pairwise(self._stages()[1])):
            raise ValueError("curriculum: each level's 'until' must be greater than that of the level before")
        return self

    def open_boards(self, done: float) -> int:
        counts, ends = self._stages()
        return sum(counts[: 1 + sum(done >= until for until in ends)])

    def _seeds(self) -> Iterator[int]:
        return iter(range(self.seed * MAX_BOARDS, (self.seed + 2) * MAX_BOARDS))


class MazeTraining(Staged):
    task: Literal["maze"] = "maze"
    boards: BoardCounts = {"maze": 1000}
    curriculum: list[Level] = Field([], max_length=20)

    def _stages(self) -> tuple[list[int], list[float]]:
        counts = [*(level.boards for level in self.curriculum), self.boards]
        return [sum(boards.values()) for boards in counts], [level.until for level in self.curriculum]

    def make_boards(self, purpose: Purpose) -> Iterator[Board]:
        """For training, those of each level in turn. For validation, the last level's kinds in their proportions."""
        levels = [*((level.boards, level.side) for level in self.curriculum), (self.boards, None)]
        if purpose != Purpose.TRAINING:
            share = min(self.validation_episodes / sum(self.boards.values()), 1.0)
            levels = [({kind: max(round(count * share), 1) for kind, count in self.boards.items()}, None)]
        seeds = self._seeds()
        for boards, side in levels:
            for kind, count in boards.items():
                for _ in range(count):
                    yield generate(kind, next(seeds), (side, side) if side else None, purpose)


class RouteTraining(MazeTraining, Aided):
    strategy: Literal["hierarchical"] = "hierarchical"
    rewards: RouteRewards = RouteRewards()
    retry: float = Field(0.0, ge=0, le=0.9)
    board: str | None = None
    start_from: str | None = None

    @model_validator(mode="after")
    def _one_source(self) -> "RouteTraining":
        if self.board and self.curriculum:
            raise ValueError("a run on one 'board' has no curriculum; leave out one of the two")
        return self

    def first_policy(self) -> Path | None:
        """The file that `start_from` names."""
        if self.start_from is None:
            return None
        return FOLLOWING.shipped if self.start_from == SHIPPED else Path(self.start_from).expanduser()

    def open_boards(self, done: float) -> int:
        return 1 if self.board else super().open_boards(done)

    def make_boards(self, purpose: Purpose) -> Iterator[Board]:
        return iter([read_board(self.board)]) if self.board else super().make_boards(purpose)


class GridTraining(MazeTraining):
    strategy: Literal["end_to_end"] = "end_to_end"
    rewards: GridRewards = GridRewards()
    imitation: float = Field(0.0, ge=0, le=1)

    @model_validator(mode="after")
    def _recurrent(self) -> "GridTraining":
        if any("labyrinth" in boards for boards in (self.boards, *(level.boards for level in self.curriculum))):
            raise ValueError(
                f"end_to_end drives only grids. Choices: {', '.join(sorted(KINDS.keys() - {'labyrinth'}))}"
            )
        if len(self.ppo.layers) != 2:
            raise ValueError("ppo, layers: end_to_end takes two, the size of its LSTM and of the layer after it")
        if self.ppo.batch % self.ppo.steps:
            raise ValueError(f"ppo, batch: end_to_end needs whole sequences, so a multiple of {self.ppo.steps} steps")
        return self

    @property
    def kind(self) -> PolicyKind:
        return SEARCHING


class HoldTraining(Aided):
    task: Literal["balance", "target"]
    rewards: HoldRewards = HoldRewards()

    @property
    def kind(self) -> PolicyKind:
        return HOLDING[self.task]


class QuestTraining(Staged, Aided):
    task: Literal["quest"]
    rewards: QuestRewards = QuestRewards()
    boards: QuestBoards = QuestBoards()
    curriculum: list[QuestLevel] = Field([], max_length=20)

    @property
    def kind(self) -> PolicyKind:
        return QUESTING

    @property
    def typical_size(self) -> tuple[float, float]:
        side_m = CELL_M * sum(self.boards.sides) / 2
        return side_m, side_m

    def _stages(self) -> tuple[list[int], list[float]]:
        return [level.count for level in (*self.curriculum, self.boards)], [level.until for level in self.curriculum]

    def make_boards(self, purpose: Purpose) -> Iterator[QuestBoard]:
        seeds = self._seeds()
        if purpose != Purpose.TRAINING:
            return (self.boards.draw(next(seeds), purpose) for _ in range(self.validation_episodes))
        levels = (*self.curriculum, self.boards)
        return (level.draw(next(seeds), purpose) for level in levels for _ in range(level.count))


class _Choice(_Chosen):
    model_config = ConfigDict(extra="ignore")

    task: Literal["balance", "target", "maze", "quest"] = "maze"
    strategy: Literal["hierarchical", "end_to_end"] = "hierarchical"


def parse_training(text: str, source: str) -> Training:
    choice = parse_yaml(text, _Choice, source)
    if choice.task == "quest":
        return parse_yaml(text, QuestTraining, source)
    if choice.task != "maze":
        return parse_yaml(text, HoldTraining, source)
    if choice.strategy == "end_to_end":
        return parse_yaml(text, GridTraining, source)
    return parse_yaml(text, RouteTraining, source)


def read_training_file(name_or_path: str | Path) -> Training:
    path = find_named("training file", "train", name_or_path)
    return parse_training(read_text(path), str(path))
