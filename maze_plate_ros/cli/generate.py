import re
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import CellSize, Force, StlRig
from maze_plate_ros.cli.saving import save_board
from maze_plate_ros.errors import InputError


def generate(
    kind: Annotated[str, typer.Argument(help="maze, loops, blocks, obstacles, labyrinth or quest.")] = "maze",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A .yaml, .png or .stl file.")] = None,
    size: Annotated[str | None, typer.Option(metavar="N|C,R", help="Columns and rows.")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same board.")] = 0,
    wall_share: Annotated[float | None, typer.Option(help="For quest: the share of blocked cells, up to 0.4.")] = None,
    cell: CellSize = None,
    rig: StlRig = "printed",
    force: Force = False,
) -> None:
    """Make a board. Without --output, print its board file."""
    from maze_plate_ros.board import generators
    from maze_plate_ros.board.board_file import format_board_file

    board = generators.generate(kind, seed, _parse_size(size) if size else None, wall_share=wall_share)
    if cell is not None:
        board = board.with_cell(cell)
    if output:
        save_board(board, output, rig, force)
    else:
        print(format_board_file(board), end="")


def _parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*(?:[,xX]\s*(\d{1,9})\s*)?", text)):
        raise InputError(f"--size takes a number of cells, or columns and rows such as 12,8, not '{text}'.")
    return int(match[1]), int(match[2] or match[1])
