"""A grid board as the scene of a quest: its start is the ball's, and its goal is the key."""

from dataclasses import dataclass, field, replace
from typing import Literal

from pydantic import Field

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.dungeon import MAX_WALL_SHARE, MOST_WALLS, dungeon
from maze_plate_ros.board.generators import Purpose, random_stream
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Settings
from maze_plate_ros.tasks.quest import MAX_PURSUERS, PURSUER_MPS, QUEST_TASK

MAX_SIDE = 64


class QuestRules(Settings):
    pursuers: int = Field(2, ge=0, le=MAX_PURSUERS)
    pursuers_at: Literal["opposite", "key"] = "opposite"
    pursuer_speed: float = Field(PURSUER_MPS, ge=0, le=0.2)
    """In m/s."""
    seed: int | None = Field(None, ge=0)
    """Of the pursuers' roaming. Without one, each game is different."""


class Dungeons(Settings):
    """The range from which games are drawn. The defaults are the `quest` suite."""

    sides: tuple[int, int] = (10, 20)
    walls: float = Field(MOST_WALLS, ge=0, le=MAX_WALL_SHARE)
    """The greatest share of blocked cells."""
    pursuers: tuple[int, int] = (1, 2)
    beside_key: float = Field(1.0, ge=0, le=1)
    """The share of games whose pursuers start there."""
    pursuer_speed: float = Field(PURSUER_MPS, ge=0, le=0.2)

    def model_post_init(self, _: object) -> None:
        for name, (low, high), least, most in (
            ("sides", self.sides, 2, 32),
            ("pursuers", self.pursuers, 0, MAX_PURSUERS),
        ):
            if not least <= low <= high <= most:
                raise ValueError(f"{name} are the least and the most, from {least} to {most}, not {low} and {high}")

    def draw(self, seed: int, purpose: Purpose) -> "QuestBoard":
        rng = random_stream(seed, purpose)
        side, pursuers = (int(rng.integers(low, high + 1)) for low, high in (self.sides, self.pursuers))
        board = dungeon(rng, side, side, rng.uniform(0, self.walls))
        at: Literal["opposite", "key"] = "key" if rng.random() < self.beside_key else "opposite"
        rules = QuestRules(
            pursuers=pursuers, pursuers_at=at, pursuer_speed=self.pursuer_speed, seed=int(rng.integers(2**62))
        )
        return QuestBoard.of(replace(board, name=f"{QUEST_TASK}-{seed}"), rules)


@dataclass(frozen=True, eq=False)
class QuestBoard(Board):
    rules: QuestRules = field(default_factory=QuestRules)

    @classmethod
    def of(cls, board: Board, rules: QuestRules) -> "QuestBoard":
        if board.grid is None or len(board.holes):
            raise InputError(
                f"the quest is played on cells with no holes, and {board.name} is not such a board. "
                "`maze-plate generate quest` makes one."
            )
        if max(board.grid.blocked.shape) > MAX_SIDE:
            raise InputError(f"{board.name} is too large for the quest; the limit is {MAX_SIDE} cells a side.")
        return replace(cls(**vars(board)), rules=rules)

    @property
    def packed_rules(self) -> tuple[float, float, int, int]:
        """The fields of a `RULES` record."""
        assert self.grid
        return self.rules.pursuer_speed, self.grid.cell_m, self.rules.pursuers, self.rules.pursuers_at == "key"
