"""Opening a board from a file of any supported format."""

import re
from dataclasses import replace
from pathlib import Path

from maze_plate_ros.arrays import Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.board.generators import KINDS, generate
from maze_plate_ros.board.grid import MAX_GRID_SIDE, Cell
from maze_plate_ros.board.movingai import is_map, longest_scenario, read_map
from maze_plate_ros.board.text_grids import Line, Marks, read_text_grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import read_text

NO_MARKS = Marks()
SIDE_RANGE_M, MAX_ELONGATION = (0.02, 5.0), 20
MAX_LINES, MAX_LINE_LENGTH = 8 * MAX_GRID_SIDE, 32 * MAX_GRID_SIDE
_CODE = re.compile(r"^[^\n]{0,80}[=(:] {0,9}(?=[\[{]{1,2} {0,9}[01])|DTYPE ?= ?[\w.]+", re.MULTILINE)
"""What stands round a table that was copied from a program, as in `maze = np.array([[1, 0`."""


def read_board(path: Path | str, marks: Marks = NO_MARKS) -> Board:
    """Read a board file, micromouse text, a MovingAI map or scenario, a drawing or a 0/1 table."""
    path = Path(path).expanduser()
    text = read_text(path)
    if path.suffix.lower() == ".scen":
        path, start, goal = longest_scenario(text, path)
        text, marks = read_text(path), Marks(marks.start or start, marks.goal or goal)
    if path.suffix.lower() in (".yaml", ".yml") or re.search(r'^size:\s*(\[|$)|"size"\s*:', text, re.MULTILINE):
        board = parse_board_file(text, str(path), path.stem)
    else:
        try:
            board = _read_grid(text, path.stem, marks)
        except InputError as error:
            raise InputError(f"{path}{',' if str(error).startswith('line ') else ':'} {error}") from None
    return with_marks(board, marks)


def read_or_generate(name: str, seed: int, marks: Marks = NO_MARKS) -> Board:
    """`name` is a file, or a kind of board to generate from `seed`."""
    if name in KINDS and not Path(name).is_file():
        return with_marks(generate(name, seed), marks)
    return read_board(name, marks)


def with_marks(board: Board, marks: Marks) -> Board:
    """The board with the user's start and goal cells."""
    if marks.start is None and marks.goal is None:
        return board
    if board.grid is None:
        raise InputError(f"{board.name} has no cells, so set its start and goal in the file, in metres.")
    return replace(
        board,
        start=board.grid.centre(marks.start) if marks.start else board.start,
        goals=(board.grid.centre(marks.goal),) if marks.goal else board.goals,
    )


def parse_marks(start: str | None, goal: str | None, wall: str | None) -> Marks:
    """Marks as typed on a command line."""
    if wall and wall not in ("0", "1"):
        raise InputError(f"wall must be 0 or 1, not '{wall}'.")
    return Marks(_parse_cell("start", start), _parse_cell("goal", goal), int(wall) if wall else None)


def parse_place(name: str, text: str, board: Board) -> Point:
    """A point in metres or, in whole numbers, a cell of the board's grid."""
    x, y = parse_point(name, text)
    if "." in text:
        return x, y
    if not board.grid:
        raise InputError(f"the board has no cells, so give {name} in metres, such as 0.14,0.22.")
    if not (0 <= x < board.grid.columns and 0 <= y < board.grid.rows):
        raise InputError(f"{name} {text} is outside the {board.grid.columns}x{board.grid.rows} grid.")
    return board.grid.centre((int(x), int(y)))


def parse_size(name: str, text: str) -> Point:
    """A playing area's width and height."""
    size, (least, most) = parse_point(name, text), SIDE_RANGE_M
    if not least <= min(size) <= max(size) <= most:
        hint = f" If that is millimetres, give {size[0] / 1000:g},{size[1] / 1000:g}." if min(size) > most else ""
        raise InputError(f"{name} is in metres, from {least:g} to {most:g} a side, not {text}.{hint}")
    if max(size) > MAX_ELONGATION * min(size):
        raise InputError(f"{name} {text} is too narrow for a board. Are both sides in metres?")
    return size


def parse_point(name: str, text: str) -> Point:
    number = r"\s*(-?\d{0,9}\.?\d{1,20})\s*"
    if not (match := re.fullmatch(f"{number},{number}", text.strip("()[] "))):
        raise InputError(f"{name} must be two numbers with a comma between them, not '{text:.40}'.")
    return float(match[1]), float(match[2])


def format_point(point: Point) -> str:
    return f"{point[0]:.6f},{point[1]:.6f}"


def _parse_cell(name: str, text: str | None) -> Cell | None:
    if not text:
        return None
    if not (match := re.fullmatch(r"\s*(-?\d{1,9})\s*,\s*(-?\d{1,9})\s*", text)):
        raise InputError(f"{name} must be a column and a row, such as 0,3, not '{text}'.")
    return int(match[1]), int(match[2])


def _read_grid(text: str, name: str, marks: Marks) -> Board:
    text = re.sub(r"[]}][ ,]*[\[{]", "\n", text.replace("\N{NO-BREAK SPACE}", " "), count=MAX_LINES + 1)
    if text.count("\n") > MAX_LINES or max(map(len, text.split("\n"))) > MAX_LINE_LENGTH:
        raise InputError(f"the grid is too large: the limit is {MAX_GRID_SIDE} cells a side.")
    numbered = enumerate(_CODE.sub("", text.upper()).splitlines(), 1)
    lines = [Line(number, line) for number, line in numbered if not line.startswith("```")]
    filled = [line for line in lines if line.text.strip()]
    return Board.of_grid(name, *(read_map(filled) if is_map(filled) else read_text_grid(lines, marks)))
