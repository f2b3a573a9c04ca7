import sys
import time
from typing import Annotated

import typer

from maze_plate_ros.cli.common import catching_signals
from maze_plate_ros.nodes.arguments import SIM_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.graph import Graph, sim_graph

LaunchArguments = Annotated[
    list[str] | None, typer.Argument(metavar="[NAME:=VALUE]...", help=f"Launch arguments: {', '.join(SIM_ARGUMENTS)}.")
]


def sim(arguments: LaunchArguments = None) -> None:
    """Run the graph of sim.launch.py, without ros2 launch."""
    run_graph(sim_graph(parse_arguments(arguments or []), sys.executable))


def run_graph(graph: Graph) -> None:
    from maze_plate_ros.nodes.launcher import running

    with catching_signals() as interrupted, running(graph) as processes:
        while not (ended := processes.ended()) and not interrupted():
            time.sleep(0.05)
        if ended and not interrupted():
            name, status = ended
            if status < 0:
                print(f"error: the {name} node was killed by signal {-status}.", file=sys.stderr)
            raise typer.Exit(status if status in (0, 2) else 1)
