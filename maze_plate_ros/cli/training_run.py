"""What `train`, `practice` and the studies share: one run, with its progress shown and Ctrl-C deferred."""

import math
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.common import catching_signals, progress_bar
from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.learning.run_folder import RunFolder
    from maze_plate_ros.learning.settings import Training
    from maze_plate_ros.learning.training import Record

Resume = Annotated[bool, typer.Option("--resume", help="Continue the run from its last checkpoint.")]
REPORTS = 10
"""Lines of progress, where there is no terminal for a bar."""


def check_minutes(minutes: float | None) -> None:
    from maze_plate_ros.learning.settings import MAX_MINUTES

    if minutes is not None and not 0 < minutes <= MAX_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MAX_MINUTES:,}, not {minutes:g}.")


def run_training(
    settings: "Training", folder: "RunFolder", minutes: float | None, resume: bool
) -> tuple["Record", bool]:
    """The run's record, and whether it finished."""
    from maze_plate_ros.learning.preparation import check_sources

    check_sources(settings)

    from maze_plate_ros.learning.training import Trainer, Update

    folder.reopen(settings) if resume else folder.create(settings)
    with closing(folder), catching_signals() as interrupted, progress_bar() as bar:
        task, reported = bar.add_task("setting up", total=1), 0

        def report(update: Update) -> None:
            nonlocal reported
            rate = update.recent_success_rate
            doing = "cloning" if math.isnan(rate) else f"{rate:.0%} of recent noisy episodes succeeded"
            text = f"{update.samples / 1e6:.1f} M samples, {doing}"
            bar.update(task, completed=update.done, description=text)
            if bar.disable and update.done * REPORTS >= reported:
                reported = int(update.done * REPORTS) + 1
                print(f"{update.done:4.0%} {text}", file=sys.stderr)

        trainer = Trainer(settings, folder, minutes)
        record = trainer.run(report, interrupted)
        return record, not interrupted() or trainer.done >= 1
