import os
import random
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import catching_signals, progress_bar
from maze_plate_ros.cli.sim import LaunchArguments
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.graph import parse_arguments, sim_graph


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
    own = [f"seed:={random.randrange(10**6)}", f"namespace:=demo_{os.getpid()}", "rviz:=false"]
    values = parse_arguments([*own, *(arguments or []), "autostart:=false", "exit_on_finish:=true"])
    if values["task"].lower() != "maze":
        raise InputError("the demo solves a maze. For the other tasks, use `maze-plate sim`.")
    print("Getting ready. The first run compiles for about half a minute.", flush=True)
    graph = sim_graph(values, sys.executable)
    os.environ.update(graph.environment)
    board = simulated_board(values)
    rig = Rig.load(values["rig"], board.size)
    route = plan_board(board, rig.ball_radius_m, values["planner"])
    print(f"Starting the ROS nodes on {board.name}; its route is {route.length_m:.2f} m long.", flush=True)

    with (
        catching_signals() as interrupted,
        replacing(video) as scratch,
        closing(Film(scratch, rig)) as film,
        ros_context() as executor,
        running(graph, "error") as processes,
        progress_bar() as bar,
    ):
        spectator = Spectator(graph.namespace, board, route, film)
        executor.add_node(spectator)
        task, quarters = bar.add_task("rolling", total=1), 1
        while not (spectator.has_seen_enough or processes.ended() or interrupted()):
            executor.spin_once(0.1)
            bar.update(task, completed=1 if spectator.outcome == Outcome.SOLVED else spectator.progress)
            if bar.disable and 4 * spectator.progress >= quarters:
                print(f"{spectator.progress:4.0%} of the way after {spectator.truth.time:.1f} s", flush=True)
                quarters += 1

    seconds = spectator.truth.time
    if spectator.outcome == Outcome.SOLVED:
        print(f"Solved in {seconds:.2f} s, at {route.length_m / max(seconds, 1e-3):.3f} m/s, from camera images alone.")
    else:
        print(f"Not solved: {spectator.outcome.value if spectator.outcome else 'the run was cut short'}.")
    if film.last_frame is not None:
        save_png(film.last_frame, video.with_suffix(".png"))
        print(f"Saved {video} and {video.with_suffix('.png')}.")
    if spectator.outcome != Outcome.SOLVED:
        raise typer.Exit(1)
