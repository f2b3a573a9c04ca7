"""The boards that a page may put on the simulated plate."""

import random
import tempfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.errors import InputError

MAX_UPLOAD_BYTES = 2**20
MAX_SIDE = 40
"""In cells. The plate would be too large for the camera well before the generators' own limits."""
SUFFIXES = (".yaml", ".yml", ".map", ".csv")


def new_board(kind: str, columns: int, rows: int, wall_share: float | None = None) -> Board:
    if max(columns, rows) > MAX_SIDE:
        raise InputError(f"a new board has at most {MAX_SIDE} cells a side.")
    return generate(kind, random.randrange(10**6), (columns, rows), wall_share=wall_share)


def uploaded_board(file_name: str, content: bytes) -> Board:
    """The name only labels the board, and picks its format."""
    name = PureWindowsPath(file_name[-150:])
    suffix = name.suffix.lower()
    if suffix == ".scen":
        raise InputError("a scenario needs the map beside it. Upload the .map file.")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload").with_suffix(suffix if suffix in SUFFIXES else ".txt")
        path.write_bytes(content)
        try:
            board = read_board(path)
        except InputError as error:
            raise InputError(str(error).replace(str(path), name.name)) from None
    return replace(board, name=name.stem or board.name) if board.name == path.stem else board
