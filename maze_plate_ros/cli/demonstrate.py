import json
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Json, RigName, Seed, catching_signals, progress_bar
from maze_plate_ros.cli.evaluate import Boards, PolicyFile, Pursuers, StrategyName, Suite, Task, choose_jobs


def demonstrate(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.npz", help="A new file, or one to add to.")],
    boards: Boards = None,
    suite: Suite = None,
    task: Task = None,
    pursuers: Pursuers = None,
    strategy: StrategyName = "heuristic",
    policy: PolicyFile = None,
    rig: RigName = "reference",
    episodes: Annotated[int, typer.Option(help="To try, for each board or for the suite.")] = 100,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Record a strategy's successful episodes in PyBullet, to learn from. Ctrl-C keeps the finished ones."""
    from maze_plate_ros.board.generators import Purpose
    from maze_plate_ros.board.reading import NO_MARKS
    from maze_plate_ros.evaluation.demonstrating import record_demonstrations
    from maze_plate_ros.evaluation.setup import Setup
    from maze_plate_ros.rig.rig_file import read_rig_file

    jobs = choose_jobs(boards, NO_MARKS, suite, task, pursuers, episodes, seed)
    jobs = [job._replace(purpose=Purpose.TRAINING) for job in jobs]
    setup = Setup(read_rig_file(rig), strategy, policy, from_camera=False)
    with catching_signals() as interrupted, progress_bar() as bar:
        shown = bar.add_task("episodes", total=len(jobs))
        tally = record_demonstrations(output, jobs, setup, lambda: bar.advance(shown), interrupted)
    if as_json:
        print(json.dumps({"file": str(output), **tally._asdict()}))
    else:
        print(f"Kept {tally.kept} of {tally.tried} episodes, and dropped the failures. {output} holds {tally.held}.")
    if not tally.kept:
        raise typer.Exit(1)
