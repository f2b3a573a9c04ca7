import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.clicks import ask_clicks, parse_pixel
from maze_plate_ros.cli.common import Force, HardwareRig, Json, refuse_existing
from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.arrays import Image, Point
    from maze_plate_ros.board.board import Board
    from maze_plate_ros.rig.rig import Rig
    from maze_plate_ros.scanning.locating import Located

CORNER_NAMES = ("lower left", "lower right", "upper right", "upper left")

Corners = Annotated[
    tuple[str, str, str, str] | None,
    typer.Option(metavar="X,Y X,Y X,Y X,Y", help="Pixels of the floor's corners, anticlockwise from the origin."),
]
Place = Annotated[str | None, typer.Option(metavar="X,Y|C,R", help="In metres, or in whole numbers a grid's cell.")]
Pixel = Annotated[str | None, typer.Option(metavar="X,Y", help="The same, as a pixel of the image.")]


def scan(
    source: Annotated[Path, typer.Argument(metavar="IMAGE", help="A photograph or a drawing of the board.")],
    size: Annotated[str, typer.Option(metavar="W,H", help="The playing area, inside the rim, in metres.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.yaml", help="The board file to write.")],
    corners: Corners = None,
    start: Place = None,
    start_at: Pixel = None,
    goal: Place = None,
    goal_at: Pixel = None,
    click: Annotated[bool, typer.Option("--click", help="Pick what is still needed in a window.")] = False,
    route: Annotated[bool, typer.Option("--route", help="Take the printed guide line as the route.")] = False,
    reverse: Annotated[bool, typer.Option("--reverse", help="Take it from its other end.")] = False,
    camera_info: Annotated[Path | None, typer.Option(metavar="FILE", help="The lens, as ROS tools write it.")] = None,
    rig: HardwareRig = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Read a board's walls and holes from a picture. FILE.scan.png shows what was read."""
    from maze_plate_ros.board.board_file import MAX_FREE_FORM_SIDE_M
    from maze_plate_ros.board.picture import save_png
    from maze_plate_ros.board.reading import parse_place, parse_size
    from maze_plate_ros.board.writing import write_board
    from maze_plate_ros.perception.images import read_image
    from maze_plate_ros.rig.rig import Rig
    from maze_plate_ros.rig.rig_file import hardware_rig
    from maze_plate_ros.scanning.ends import with_ends, with_route
    from maze_plate_ros.scanning.overlay import draw_overlay
    from maze_plate_ros.scanning.scan import scan_board

    if output.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{output}: the name of a board file ends in .yaml.")
    overlay, route = output.with_suffix(".scan.png"), route or reverse
    refuse_existing(output, force)
    if overlay.resolve() == source.resolve():
        raise InputError(f"the overlay would replace {source}. Choose another name for the board file.")
    marks = {"start": (start, start_at), "goal": (goal, goal_at)}
    for name, (place, pixel) in marks.items():
        if place and pixel:
            raise InputError(f"give --{name} or --{name}-at, not both.")
    plate = Rig.load(hardware_rig(rig), parse_size("--size", size))
    image = read_image(source)
    try:
        view, flat = _locate(image, corners, plate, rig is not None, camera_info, click)
        height_m = 0.0 if flat else plate.file.walls.height_m
        found = scan_board(image, view, wall_height_m=height_m, ball_radius_m=plate.ball_radius_m, name=output.stem)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if not found.board.grid and max(view.size) > MAX_FREE_FORM_SIDE_M:
        raise InputError(f"a board without a grid is at most {MAX_FREE_FORM_SIDE_M:g} m a side. Is the size in metres?")

    ends: dict[str, Point | None] = {}
    for name, (place, pixel) in marks.items():
        if place:
            ends[name] = parse_place(f"--{name}", place, found.board)
        elif pixel:
            ends[name] = view.point(parse_pixel(f"--{name}-at", pixel))
        elif not route and name == "start" and found.ball:
            ends[name] = found.ball
        else:
            ends[name] = view.point(*ask_clicks(image, [f"the {name}"])) if click and not route else None
    if route:
        board = with_route(found.board, found.guide, ends["start"], ends["goal"], reverse)
    else:
        board = with_ends(found.board, ends["start"], ends["goal"])
    save_png(draw_overlay(image, view, board, found.guide, height_m), overlay)
    write_board(board, output)
    _report(board, found.guide is not None, output, overlay, as_json)


def _locate(
    image: "Image", corners: tuple[str, ...] | None, rig: "Rig", rig_named: bool, camera_info: Path | None, click: bool
) -> "Located":
    """The rig's calibrated lens serves when the rig is named or its markers show: a phone has another lens."""
    import numpy as np

    from maze_plate_ros.perception.images import check_exposure
    from maze_plate_ros.rig.camera_info import calibrated_lens, read_camera_info
    from maze_plate_ros.scanning.locating import by_corners, unaided

    check_exposure(image)
    lens = read_camera_info(camera_info) if camera_info else calibrated_lens(rig.file) if rig_named else None
    if corners:
        pixels = [parse_pixel("--corners", corner) for corner in corners]
    elif located := unaided(image, rig, lens):
        return located
    elif click:
        pixels = ask_clicks(image, [f"the {name} corner of the floor" for name in CORNER_NAMES])
    else:
        raise InputError(
            "the playing area's corners are needed: this is not a drawing, and no markers in it fit this rig and size. "
            "Give --corners X,Y X,Y X,Y X,Y, anticlockwise from the lower left, or pick them with --click."
        )
    return by_corners(image, np.array(pixels), rig.board_size, lens)


def _report(board: "Board", has_guide: bool, output: Path, overlay: Path, as_json: bool) -> None:
    grid = board.grid and [board.grid.columns, board.grid.rows]
    start, goal = board.start, board.goals[0] if board.goals else None
    if as_json:
        files = {"board": str(output), "overlay": str(overlay)}
        counts = {"walls": len(board.walls), "holes": len(board.holes), "grid": grid}
        ends = {"start": start, "goal": goal, "guide_line": has_guide, "route": board.line is not None}
        print(json.dumps(files | counts | ends))
        return
    shape = f"a {grid[0]}x{grid[1]} grid, " if grid else ""
    print(f"{output}: {shape}{len(board.walls)} walls and {len(board.holes)} holes. Check them in {overlay}.")
    for name, point in (("start", start), ("goal", goal)):
        missing = f"not set; give it with --{name}, --{name}-at or --click"
        print(f"The {name} is " + (f"at {point[0]:.3f},{point[1]:.3f} m." if point else f"{missing}."))
    if board.line is not None:
        print("The route follows the guide line. If it runs the wrong way, add --reverse.")
    elif has_guide:
        print("A guide line was found. Add --route to make it the route, with its ends as start and goal.")
