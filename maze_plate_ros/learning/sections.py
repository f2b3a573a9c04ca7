"""The sections of a training file that several tasks share: the rigs, PPO, and the boards of a level."""

from typing import Annotated

from pydantic import AfterValidator, Field, model_validator

from maze_plate_ros.board.generators import KINDS
from maze_plate_ros.errors import unknown_name
from maze_plate_ros.files import Settings
from maze_plate_ros.rig.rig_file import RigFile, read_rig_file
from maze_plate_ros.sim.rig_pool import Variation
from maze_plate_ros.tasks.quest_board import Dungeons

MAX_ROLLOUT = 2**21


def _known_kinds(boards: dict[str, int]) -> dict[str, int]:
    for kind in boards.keys() - KINDS.keys():
        raise ValueError(str(unknown_name("kind of board", kind, KINDS)).removesuffix("."))
    return boards


BoardCounts = Annotated[dict[str, Annotated[int, Field(ge=1)]], Field(min_length=1), AfterValidator(_known_kinds)]


class Rigs(Settings):
    files: list[str] = Field(["reference"], min_length=1, max_length=100)
    spread: float = Field(0.0, ge=0, le=0.5)
    mismatch: float = Field(0.0, ge=0, le=0.25)
    large_share: float = Field(0.0, ge=0, le=1)
    largest_board_m: float = Field(1.0, ge=0.2, le=2)

    @property
    def variation(self) -> Variation:
        return Variation(self.spread, self.mismatch, self.large_share, self.largest_board_m)

    def read(self) -> list[RigFile]:
        return [read_rig_file(name) for name in self.files]


class Ppo(Settings):
    layers: list[Annotated[int, Field(ge=1, le=2048)]] = Field([64, 64], min_length=1, max_length=8)
    environments: int = Field(512, ge=1, le=16384)
    steps: int = Field(64, ge=2, le=4096)
    batch: int = Field(2048, ge=2)
    epochs: int = Field(2, ge=1, le=100)
    learning_rate: float = Field(1e-3, gt=0, le=0.1)
    discount: float = Field(0.99, gt=0, lt=1)
    gae_lambda: float = Field(0.95, ge=0, le=1)
    clip: float = Field(0.2, gt=0, le=1)
    first_noise: float = Field(0.4, gt=0, le=2)
    last_noise: float = Field(0.1, gt=0, le=2)
    bfloat16: bool = False

    @model_validator(mode="after")
    def _whole_batches(self) -> "Ppo":
        rollout = self.environments * self.steps
        if rollout > MAX_ROLLOUT:
            raise ValueError(f"environments times steps is {rollout:,}, and the limit is {MAX_ROLLOUT:,}")
        if rollout % self.batch:
            raise ValueError(f"batch must divide environments times steps, which is {rollout}")
        return self


class Level(Settings):
    """Easier boards to begin with. They stay in the mix when the next level joins them."""

    boards: BoardCounts
    side: int | None = Field(None, ge=2, le=12)
    until: float = Field(gt=0, lt=1)


class QuestBoards(Dungeons):
    count: int = Field(2000, ge=1)


class QuestLevel(QuestBoards):
    until: float = Field(gt=0, lt=1)
