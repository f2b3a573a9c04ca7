"""Options and habits that several commands share."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from rich.progress import Progress

Json = Annotated[bool, typer.Option("--json", help="Print only JSON, one object a line.")]
Force = Annotated[bool, typer.Option("--force", help="Replace files that already exist.")]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
Start = Annotated[str | None, typer.Option(metavar="C,R", help="The start cell, counted from 0,0 at the top left.")]
Goal = Annotated[str | None, typer.Option(metavar="C,R", help="The goal cell.")]
Wall = Annotated[str | None, typer.Option(metavar="0|1", help="The value that means a wall in a 0/1 table.")]
RigName = Annotated[str, typer.Option("--rig", help="reference, budget, printed, brio or a rig file.")]
CellSize = Annotated[float | None, typer.Option(metavar="METRES", help="Resize a grid board's cells, such as 0.018.")]
StlRig = Annotated[str, typer.Option("--rig", help="The rig whose plate, ball and printer an .stl file is made for.")]
Port = Annotated[str | None, typer.Option(help="The Arduino's serial port; found by itself if there is one.")]
CameraName = Annotated[str, typer.Option("--camera", help="The camera's number or path.")]
MountedBoard = Annotated[
    str | None, typer.Option("--board", help="The board on the plate, if the plate is sized to it.")
]
HardwareRig = Annotated[str | None, typer.Option("--rig", help="By default the calibrated rig, or else reference.")]
MainsHz = Annotated[int, typer.Option(min=50, max=60, help="So that lamps do not flicker.")]
BagPath = Annotated[Path, typer.Argument(metavar="BAG", help="A bag's folder, or its .mcap or .db3 file.")]
BagNamespace = Annotated[str | None, typer.Option("--namespace", help="Which rig, if the bag holds several.")]
PlannerName = Annotated[
    str, typer.Option("--planner", help="astar, policy_iteration, q_learning, sarsa, dqn or a plug-in.")
]


def refuse_existing(path: Path, force: bool) -> None:
    if not force and path.exists() and path.stat().st_size:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")


def progress_bar() -> "Progress":
    """On standard error, and silent where that is not a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    console.quiet = not console.is_terminal
    columns = (BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False))
    return Progress(*columns, console=console, disable=not console.is_terminal, refresh_per_second=4)


@contextmanager
def catching_signals() -> Iterator[Callable[[], bool]]:
    """Defer Ctrl-C and SIGTERM to a safe moment. Yields a test for whether one has arrived."""
    received: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield lambda: bool(received)
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler)
