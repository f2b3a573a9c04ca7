"""What a study gives back, and the files that it becomes."""

import csv
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure
from PIL.Image import Image

from maze_plate_ros.evaluation.scores import wilson_interval
from maze_plate_ros.files import replacing

FRAME_MS = 200

Row = dict[str, str | float | None]
Progress = Callable[[float, str], None]
"""Takes the share that is done, and what is under way."""


class Chart(NamedTuple):
    table: list[Row]
    """All that the figure shows."""
    figure: Figure

    def save(self, folder: Path, stem: str) -> None:
        with replacing(folder / f"{stem}.png") as scratch:
            self.figure.savefig(scratch, dpi=110)
        with replacing(folder / f"{stem}.csv") as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(self.table[0]))
            writer.writeheader()
            writer.writerows(self.table)


@dataclass(frozen=True)
class Findings:
    cases: list[Row]
    """Each has a `case` and a `success_rate`."""
    table: list[Row]
    figure: Figure
    charts: Mapping[str, Chart] = field(default_factory=dict)
    """Further figures, each saved as NAME_KEY."""
    frames: Sequence[Image] = ()
    """An animation."""
    remarks: Mapping[str, str] = field(default_factory=dict)
    """By case, for a reader."""
    failure: str = ""
    """Why the study counts as failed, if it does."""

    def save(self, folder: Path, name: str) -> None:
        Chart(self.table, self.figure).save(folder, name)
        for key, chart in self.charts.items():
            chart.save(folder, f"{name}_{key}")
        if self.frames:
            with replacing(folder / f"{name}.gif") as scratch:
                self.frames[0].save(scratch, save_all=True, append_images=self.frames[1:], duration=FRAME_MS, loop=0)


def success_row(solved: int, episodes: int) -> Row:
    """The success rate with its 95% interval."""
    low, high = wilson_interval(solved, episodes)
    return {"episodes": episodes, "success_rate": solved / episodes, "low": round(low, 4), "high": round(high, 4)}


def column(rows: list[Row], name: str, scale: float = 1.0) -> list[float]:
    return [float("nan" if (value := row[name]) is None else value) * scale for row in rows]
