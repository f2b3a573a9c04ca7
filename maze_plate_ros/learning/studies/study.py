"""What a study is given and what it gives back."""

import csv
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from maze_plate_ros.evaluation.scores import wilson_interval
from maze_plate_ros.files import replacing
from maze_plate_ros.sim.trial import Trial

Row = dict[str, str | float | None]


class Findings(NamedTuple):
    cases: list[Row]
    """Each has a `case` and a `success_rate`."""
    table: list[Row]
    """All that the figure shows."""
    figure: Figure

    def save(self, picture: Path, table: Path) -> None:
        with replacing(picture) as scratch:
            self.figure.savefig(scratch, dpi=110)
        with replacing(table) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(self.table[0]))
            writer.writeheader()
            writer.writerows(self.table)


def trial_row(trial: Trial) -> Row:
    """The success rate with its 95% interval, and the mean time of the solved episodes."""
    solved, episodes = int(trial.solved.sum()), len(trial.solved)
    low, high = wilson_interval(solved, episodes)
    row: Row = {"episodes": episodes, "success_rate": solved / episodes, "low": round(low, 4), "high": round(high, 4)}
    return row | {"mean_time_s": round(float(trial.times_s[trial.solved].mean()), 3) if solved else None}


def column(rows: list[Row], name: str, scale: float = 1.0) -> list[float]:
    return [float("nan" if (value := row[name]) is None else value) * scale for row in rows]
