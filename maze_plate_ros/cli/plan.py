import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from maze_plate_ros.cli.common import Force, Goal, Json, PlannerName, RigName, Start, Wall, refuse_existing
from maze_plate_ros.errors import InputError


def plan(
    boards: Annotated[list[str], typer.Argument(metavar="BOARD...", help="Boards in any format.")],
    planner: PlannerName = "astar",
    rig: RigName = "reference",
    start: Start = None,
    goal: Goal = None,
    wall: Wall = None,
    picture: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw the one board and its route.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Plan a route on each board. The status is 2 if any has none, or else 1 if a learner has not converged."""
    from maze_plate_ros.board.picture import draw_board, save_png
    from maze_plate_ros.board.reading import parse_marks, read_board
    from maze_plate_ros.planning.route import Failure, PlanningError, plan_board
    from maze_plate_ros.plugins import load_plugin
    from maze_plate_ros.rig.rig_file import read_rig_file

    marks, radius = parse_marks(start, goal, wall), read_rig_file(rig).ball.radius_m
    load_plugin("planner", planner)
    if picture:
        if len(boards) > 1 or picture.suffix.lower() != ".png":
            raise InputError("--picture takes one board and a name that ends in .png.")
        refuse_existing(picture, force)
    status = 0
    for path in boards:
        result: dict[str, Any] = {"board": path}
        try:
            board = read_board(path, marks)
            route = plan_board(board, radius, planner)
        except InputError as error:
            unlearned = isinstance(error, PlanningError) and error.failure == Failure.NOT_CONVERGED
            status, result["error"] = max(status, 1 if unlearned else 2), str(error)
            print(f"error: {path}: {error}" if isinstance(error, PlanningError) else f"error: {error}", file=sys.stderr)
        else:
            result |= {"route": route.points.round(6).tolist(), "length_m": round(route.length_m, 6)}
            if route.moves is not None:
                result["moves"] = route.moves
            if picture:
                save_png(draw_board(board, route.points), picture)
            if not as_json:
                print(f"{path}: {route.length_m:.3f} m" + ("" if route.moves is None else f", {route.moves} moves"))
        if as_json:
            print(json.dumps(result))
    raise typer.Exit(status)
