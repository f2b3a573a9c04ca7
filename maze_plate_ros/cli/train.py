import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Json
from maze_plate_ros.cli.training_run import Resume, check_minutes, run_training


def train(
    config: Annotated[str, typer.Argument(help="A training file, or the name of a shipped one, such as quick.")],
    run_id: Annotated[str, typer.Option(help="Names the run's folder.")],
    minutes: Annotated[float | None, typer.Option(help="Train this long in all, whatever the file says.")] = None,
    results: Annotated[Path, typer.Option(metavar="DIR", help="Where run folders go.")] = Path("results"),
    rig: Annotated[str | None, typer.Option(help="Train for this rig, whatever the file says.")] = None,
    seed: Annotated[int | None, typer.Option(min=0, max=2**31 - 1, help="In place of the file's seed.")] = None,
    resume: Resume = False,
    as_json: Json = False,
) -> None:
    """Train a policy, and write DIR/ID/policy.onnx. Ctrl-C saves the run."""
    from maze_plate_ros.learning.run_folder import RunFolder
    from maze_plate_ros.learning.settings import read_training_file

    check_minutes(minutes)
    settings, folder = read_training_file(config).with_options(rig, seed), RunFolder(results, run_id)
    record, finished = run_training(settings, folder, minutes, resume)
    if as_json:
        print(json.dumps({"policy": str(folder.policy), "finished": finished, **asdict(record)}))
    elif not finished:
        print(f"Saved in {folder.path}. To go on, run the same command with --resume.")
    else:
        print(f"Trained on {record.samples:,} samples in {record.seconds:.0f} s.")
        print(f"Without noise it finished {record.success_rate:.0%} of its validation runs. Score it with:")
        words = [
            "maze-plate evaluate",
            settings.kind.options,
            f"--rig {rig}" if rig else "",
            f"--policy {folder.policy}",
        ]
        print(" ", *filter(None, words))
