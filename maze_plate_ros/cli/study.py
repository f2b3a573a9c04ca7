"""`maze-plate study`, with a subcommand for each study."""

import pkgutil
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli import grid_studies
from maze_plate_ros.cli.common import Force, Json, Seed
from maze_plate_ros.cli.study_run import RESULTS, Effort, Results, StudyRun

STUDIES = {
    "rigs": "The shipped policy against delay and backlash.",
    "strategies": "The two maze strategies, trained on their published rewards.",
}
"""Those with no options of their own. `learning.studies.NAME.run` takes the effort and the seed."""
QUEST_RUN_S, CLASS_RUN_S = 300.0, 50.0


def _plain(name: str) -> Callable[..., None]:
    def command(
        results: Results = RESULTS, effort: Effort = 1.0, seed: Seed = 0, force: Force = False, as_json: Json = False
    ) -> None:
        run = StudyRun(name, results, effort, force)
        run.report(pkgutil.resolve_name(f"maze_plate_ros.learning.studies.{name}:run")(effort, seed), as_json)

    return command


def quest(
    classroom: Annotated[bool, typer.Option("--class", help="Take about ten minutes in all on two cores.")] = False,
    demonstrations: Annotated[Path | None, typer.Option(metavar="FILE", help="In place of the heuristic's.")] = None,
    results: Results = RESULTS,
    effort: Effort = 1.0,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """PPO on the quest, alone and with a curriculum, cloning, GAIL or curiosity: 15 runs of five minutes."""
    run = StudyRun("quest", results, effort, force)

    from maze_plate_ros.learning.studies import quest

    with run.progress() as progress:
        findings = quest.run(effort * (CLASS_RUN_S if classroom else QUEST_RUN_S), seed, demonstrations, progress)
    run.report(findings, as_json)


study = typer.Typer(name="study", help="Run a study, and write its figures and their tables.", no_args_is_help=True)
for _command in (grid_studies.fences, grid_studies.qmaze, grid_studies.navigator, quest):
    study.command()(_command)
for _name, _help in STUDIES.items():
    study.command(_name, help=_help)(_plain(_name))
