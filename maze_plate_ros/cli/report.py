import json
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import BagNamespace, BagPath, Force, Json, refuse_existing
from maze_plate_ros.errors import InputError


def report(
    path: BagPath,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.html", help="By default BAG.html, beside the bag.")
    ] = None,
    namespace: BagNamespace = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Sum up a bag's runs in one HTML page."""
    from maze_plate_ros.files import write_text
    from maze_plate_ros.recording.reader import Bag
    from maze_plate_ros.recording.record import Record
    from maze_plate_ros.recording.report import report_page

    bag = Bag(path, namespace)
    name = bag.path.resolve().name
    output = output or bag.path.resolve().with_name(f"{name}.html")
    if output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{output}: the name of a report ends in .html.")
    refuse_existing(output, force)
    page, runs = report_page(name, Record.of(bag))
    write_text(output, page)
    if as_json:
        print(json.dumps({"report": str(output), "runs": runs}))
        return
    for number, run in enumerate(runs, 1):
        print(f"Run {number}: {run['outcome']} after {run['time_s']:.2f} s")
    print(f"Saved {output}.")
