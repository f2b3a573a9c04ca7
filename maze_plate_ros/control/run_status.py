"""What the controller says of its run on `run/status`: JSON, format 1."""

import hashlib
from pathlib import Path

from maze_plate_ros.files import Document, parse_yaml
from maze_plate_ros.tasks.quest_board import QuestRules

SHIPPED = "shipped:"
"""Stands before the name of a policy that came with the package."""
MANUAL = "manual"
"""The phase while a person steers. The others are those of the pilot."""


class RunStatus(Document):
    phase: str = "idle"
    reason: str = ""
    outcome: str = ""
    """How the run ended, once it has."""
    board: str = ""
    began: float = 0.0
    """The stamp of the last frame before the run."""
    elapsed_s: float = 0.0
    """Once the run has ended."""
    length_m: float = 0.0
    task: str = "maze"
    strategy: str = ""
    policy: str = ""
    """The policy or gains file, or empty for a strategy that has none."""
    policy_sha256: str = ""
    taken_over: bool = False
    """A person has the run, and `start` would hand it back."""
    shared: bool = False
    """A person has steered some of the run."""
    quest: QuestRules | None = None

    @property
    def steered_by(self) -> str:
        return f"hand and {self.strategy}" if self.shared else self.strategy

    @classmethod
    def parse(cls, text: str) -> "RunStatus":
        return parse_yaml(text, cls, "run/status")


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
