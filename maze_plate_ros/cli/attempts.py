import json
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Json
from maze_plate_ros.errors import InputError


def attempts(
    log: Annotated[Path | None, typer.Argument(help="A log other than the one in your configuration folder.")] = None,
    as_json: Json = False,
) -> None:
    """Sum up the runs on your rig, for each board."""
    from maze_plate_ros.evaluation.attempts import attempts_path, read_attempts
    from maze_plate_ros.evaluation.scores import describe, summarise_boards
    from maze_plate_ros.files import read_text

    path = log or attempts_path()
    if not (log or path.exists()):
        raise InputError("no run has been logged yet. `maze-plate hardware` logs each one.")
    for board, summary in summarise_boards(read_attempts(read_text(path), path)).items():
        print(json.dumps({"board": board, **summary}) if as_json else f"{board}: {describe(summary)}")
