import json
import pkgutil
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Json
from maze_plate_ros.errors import unknown_name

NAMES = ("training", "tracking", "planning", "inference", "loop", "solve")
ON_REQUEST = ("replanning", "services", "environments", "commands", "scaling", "graph", "tabular", "dqn")


def bench(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="[NAME]...", help=f"Of: {', '.join(NAMES + ON_REQUEST)}.")
    ] = None,
    effort: Annotated[float, typer.Option(min=0.01, max=100, help="Scales how long each one measures.")] = 1.0,
    as_json: Json = False,
) -> None:
    """Time our code beside its baselines. A ratio above 1 means that ours is better."""
    for name in set(names or ()) - set(NAMES + ON_REQUEST):
        raise unknown_name("benchmark", name, NAMES + ON_REQUEST)
    for name in names or NAMES:
        for row in pkgutil.resolve_name(f"maze_plate_ros.bench.{name}:measure")(effort):
            if as_json:
                print(json.dumps({"name": name, **row._asdict(), "ratio": row.ratio}), flush=True)
            else:
                figures = f"ours {row.ours:,.6g} {row.unit}, {row.against} {row.baseline:,.6g}"
                print(f"{name:12} {row.case:15} ratio {row.ratio:6.2f}   {figures}", flush=True)
