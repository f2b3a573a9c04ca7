import json
import pkgutil
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Force, Json, Seed, refuse_existing
from maze_plate_ros.errors import InputError, unknown_name

STUDIES = {
    "rigs": "maze_plate_ros.learning.studies.rigs:run",
    "strategies": "maze_plate_ros.learning.studies.strategies:run",
}
"""Each takes the effort and the seed, and returns `Findings`."""


def study(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(STUDIES)}.")],
    results: Annotated[Path, typer.Option(metavar="DIR", help="Where NAME.png and NAME.csv go.")] = Path("results"),
    effort: Annotated[float, typer.Option(help="Scales the training time or the episodes; 0.01 to 30.")] = 1.0,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run a study, and write its figure and the figure's table."""
    if name not in STUDIES:
        raise unknown_name("study", name, STUDIES)
    if not 0.01 <= effort <= 30:
        raise InputError(f"--effort must be from 0.01 to 30, not {effort:g}.")
    picture, table = results / f"{name}.png", results / f"{name}.csv"
    for path in (picture, table):
        refuse_existing(path, force)
    try:
        results.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {results}: {error.strerror}.") from None
    findings = pkgutil.resolve_name(STUDIES[name])(effort, seed)
    findings.save(picture, table)
    for case in findings.cases:
        print(json.dumps({"study": name, **case}) if as_json else f"{case['case']}: {case['success_rate']:.1%} solved")
    if not as_json:
        print(f"Wrote {picture} and {table}.")
