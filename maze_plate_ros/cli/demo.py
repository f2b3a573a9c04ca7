import os
import random
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.common import catching_signals, progress_bar
from maze_plate_ros.cli.sim import LaunchArguments
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.graph import sim_graph

if TYPE_CHECKING:
    from maze_plate_ros.nodes.spectator import Spectator

STAY_S = 30.0


def demo(
    arguments: LaunchArguments = None,
    video: Annotated[Path, typer.Option(help="The video; its last frame is saved beside it.")] = Path("demo.mp4"),
) -> None:
    """Solve a new maze through the ROS graph, and save a video and a picture of the run."""
    from maze_plate_ros.board.picture import save_png
    from maze_plate_ros.evaluation.video import Film
    from maze_plate_ros.files import replacing
    from maze_plate_ros.nodes.base import ros_context
    from maze_plate_ros.nodes.boards import simulated_board
    from maze_plate_ros.nodes.launcher import running
    from maze_plate_ros.nodes.spectator import Spectator
    from maze_plate_ros.perception.images import check_video_name
    from maze_plate_ros.planning.route import plan_board
    from maze_plate_ros.rig.rig import Rig
    from maze_plate_ros.tasks.maze import Outcome

    check_video_name(video)
    stay = sys.stdout.isatty()
    own = [f"seed:={random.randrange(10**6)}", f"namespace:=demo_{os.getpid()}", "rviz:=false", "dashboard:=true"]
    values = parse_arguments([*own, *(arguments or []), "autostart:=false", f"exit_on_finish:={not stay}"])
    if values["task"].lower() != "maze":
        raise InputError("the demo solves a maze. For the other tasks, use `maze-plate sim`.")
    print("Getting ready. The first run compiles for about half a minute.", flush=True)
    graph = sim_graph(values, sys.executable)
    os.environ.update(graph.environment)
    board = simulated_board(values)
    rig = Rig.load(values["rig"], board.size)
    route = plan_board(board, rig.ball_radius_m, values["planner"])
    print(f"Starting the ROS nodes on {board.name}; its route is {route.length_m:.2f} m long.", flush=True)

    with catching_signals() as interrupted, ros_context() as executor, running(graph, "error") as processes:

        def go_on() -> bool:
            executor.spin_once(0.1)
            return not (processes.ended() or interrupted())

        with replacing(video) as scratch, closing(Film(scratch, rig)) as film:
            spectator = Spectator(graph.namespace, board, route, film)
            executor.add_node(spectator)
            _watch(spectator, go_on)
            spectator.stop_filming()
        seconds, outcome = spectator.truth.time, spectator.outcome
        if outcome == Outcome.SOLVED:
            speed = route.length_m / max(seconds, 1e-3)
            print(f"Solved in {seconds:.2f} s, at {speed:.3f} m/s, from camera images alone.")
        else:
            print(f"Not solved: {outcome.value if outcome else 'the run was cut short'}.")
        if film.last_frame is not None:
            save_png(film.last_frame, video.with_suffix(".png"))
            print(f"Saved {video} and {video.with_suffix('.png')}.")
        if stay and not interrupted():
            print(f"Open the dashboard to play on. This ends on Ctrl-C, or after {STAY_S:.0f} s with no page open.")
            spectator.watched_at = time.monotonic()
            while go_on() and time.monotonic() - spectator.watched_at < STAY_S:
                pass
        elif values["dashboard"] != "false":
            print("To keep the dashboard open, run `maze-plate sim dashboard:=true`.")
    if outcome != Outcome.SOLVED:
        raise typer.Exit(1)


def _watch(spectator: "Spectator", go_on: Callable[[], bool]) -> None:
    with progress_bar() as bar:
        task, quarters = bar.add_task("rolling", total=1), 1
        while not spectator.has_seen_enough and go_on():
            bar.update(task, completed=spectator.progress)
            if bar.disable and 4 * spectator.progress >= quarters:
                print(f"{spectator.progress:4.0%} of the way after {spectator.truth.time:.1f} s", flush=True)
                quarters += 1
