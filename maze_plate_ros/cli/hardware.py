import sys
from typing import Annotated

import typer

from maze_plate_ros.cli.sim import run_graph
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.graph import hardware_graph


def hardware(
    arguments: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME:=VALUE]...", help=f"Launch arguments: {', '.join(HARDWARE_ARGUMENTS)}."),
    ] = None,
) -> None:
    """Run the graph of hardware.launch.py, without ros2 launch."""
    run_graph(hardware_graph(parse_arguments(arguments or [], HARDWARE_ARGUMENTS), sys.executable))
