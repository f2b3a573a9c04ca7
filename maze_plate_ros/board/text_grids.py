"""Readers for mazes typed as text: micromouse files, drawings and 0/1 tables."""

import re
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Ints, Mask
from maze_plate_ros.board.grid import Cell, Grid, check_grid_size
from maze_plate_ros.errors import InputError


class Line(NamedTuple):
    number: int
    text: str


class Marks(NamedTuple):
    """What the user says about a grid file, over and above the file."""

    start: Cell | None = None
    goal: Cell | None = None
    wall: int | None = None
    """The value that means a wall in a 0/1 table."""


class MarkedGrid(NamedTuple):
    grid: Grid
    start: Cell
    goals: list[Cell]


class LineError(InputError):
    def __init__(self, line: Line, message: str) -> None:
        super().__init__(f"line {line.number}: {message}")


POSTS = re.compile(r"\s*([O+.*#])(-+| +)\1((-+| +)\1?)*\s*")
_SEPARATORS = re.compile(r"""[\s,;|\[\](){}"']+""")
_DRAWING = "#. SGE"


def read_text_grid(every_line: list[Line], marks: Marks) -> MarkedGrid:
    """Read whichever of the three formats the first row of the maze shows. Titles above it are skipped."""
    lines = [line for line in every_line if line.text.strip()]
    for index, (_, text) in enumerate(lines):
        if "-" in text and POSTS.fullmatch(text):
            return _read_micromouse(lines[index:])
        if (_mostly(text, "#.") or set(text) <= set(_DRAWING)) and not _is_ruled_heading(lines, index):
            blank = [line for line in every_line if not line.text.strip()]
            return _read_drawing(_without_footer(lines[index:], "#."), blank)
        if _mostly(_SEPARATORS.sub("", text), "01.") and not _is_column_numbers(text):
            if index and _ends_in_a_row(lines[index - 1].text, text):
                raise LineError(lines[index - 1], "is this a title or the first row? Take the words off it.")
            return _read_table(_without_footer(lines[index:], "01"), marks)
    raise InputError(
        "no maze found. A board is a .yaml board file, micromouse text, a MovingAI map, "
        "a drawing of # and ., or a table of 0 and 1."
    )


def characters(lines: list[Line], allowed: str) -> Ints:
    """The lines as a (rows, columns) array of character codes. They must be equally long."""
    width = len(lines[0].text)
    check_grid_size(width, len(lines))
    for line in lines:
        if strange := set(line.text) - set(allowed):
            position = min(map(line.text.index, strange))
            legend = " ".join(allowed.replace(" ", ""))
            raise LineError(line, f"{line.text[position]!r} in column {position + 1} is not one of {legend}.")
        if len(line.text) != width:
            raise LineError(line, f"the row has {len(line.text)} cells and the rows above have {width}.")
    return np.frombuffer("".join(line.text for line in lines).encode(), np.uint8).reshape(len(lines), width)


def largest_region(free: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(free.astype(np.uint8), connectivity=4)
    return np.asarray(labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()) if free.any() else free


def first_and_last(free: Mask) -> tuple[Cell, Cell]:
    """The first and last free cells in reading order."""
    cells = np.flatnonzero(free)
    if not len(cells):
        raise InputError("every cell is a wall.")
    width = free.shape[1]
    first, last = cells[[0, -1]].tolist()
    return (first % width, first // width), (last % width, last // width)


def _mostly(text: str, symbols: str) -> bool:
    """Whether a line is a row made of `symbols`, even with a typing error, rather than a title."""
    count = sum(map(text.count, symbols))
    marks = text.count("S") + text.count("G")
    return 2 * (count + marks) > len("".join(text.split())) and count > 0


def _is_ruled_heading(lines: list[Line], index: int) -> bool:
    """Whether a line of # belongs to a comment above a maze of another format."""
    last = lines[-1].text
    return set(lines[index].text) <= set("# ") and (_mostly(_SEPARATORS.sub("", last), "01") or "--" in last)


def _ends_in_a_row(title: str, first_row: str) -> bool:
    words, width = _SEPARATORS.sub(" ", title).split(), len(_SEPARATORS.sub(" ", first_row).split())
    return 2 < width <= len(words) and all(re.fullmatch(r"[01](\.0*)?", word) for word in words[-width:])


def _is_column_numbers(text: str) -> bool:
    values = _SEPARATORS.sub(" ", text).split()
    return len(values) > 2 and any(values == [str(first + i) for i in range(len(values))] for first in (0, 1))


def _without_footer(lines: list[Line], symbols: str) -> list[Line]:
    """Drop closing lines of prose, such as a credit. A line of symbols and marks always stays."""
    end = len(lines)
    while re.search(r"[A-FH-RT-Z]{2}", lines[end - 1].text) and not _mostly(lines[end - 1].text, symbols + ","):
        end -= 1
        if end == 0:
            return lines
    return lines[:end]


def _marked(grid: Grid, codes: Ints, start: Cell, goals: list[Cell]) -> MarkedGrid:
    """Let the S, and the G or else E, among the cells' character codes replace the default start and goals."""
    starts, ends, exits = ([(c, r) for r, c in np.argwhere(codes == ord(mark)).tolist()] for mark in "SGE")
    if len(starts) > 1:
        raise InputError(f"there are {len(starts)} start marks, at {starts[0]} and {starts[1]}; keep one.")
    return MarkedGrid(grid, starts[0] if starts else start, ends or exits or goals)


def _dedent(lines: list[Line]) -> list[Line]:
    indent = min(len(text) - len(text.lstrip()) for _, text in lines)
    return [Line(number, text[indent:]) for number, text in lines]


def _read_drawing(lines: list[Line], blank: list[Line]) -> MarkedGrid:
    """Blanks are mere spacing where the floor is dotted or the sides are walls. Elsewhere they are floor."""
    dotted = any("." in text for _, text in lines)
    trimmed = [Line(number, text.rstrip()) for number, text in _dedent(lines)]
    if any(re.search(r"[,;\t]", text) for _, text in trimmed) or (
        dotted and not any(t[1::2].strip() for _, t in trimmed)
    ):
        lines = [Line(number, _SEPARATORS.sub("", text)) for number, text in lines]
    elif len({len(text) for _, text in trimmed}) == 1 and (dotted or all(t[0] == t[-1] == "#" for _, t in trimmed)):
        lines = trimmed
    else:
        lines = sorted(lines + [line for line in blank if len(line.text) == len(lines[0].text)])
    codes = characters(lines, _DRAWING)
    blocked = codes == ord("#")
    start, goal = first_and_last(~blocked)
    return _marked(Grid.of_blocks(blocked), codes, start, [goal])


def _read_table(lines: list[Line], marks: Marks) -> MarkedGrid:
    rows = [Line(line.number, _table_row(line)) for line in lines]
    codes = characters([row for row in rows if row.text], "01SG")
    wall = _wall_value(codes, marks) if marks.wall is None else marks.wall
    blocked = codes == ord(str(wall))
    start, goal = first_and_last(~blocked)
    return _marked(Grid.of_blocks(blocked), codes, start, [goal])


def _table_row(line: Line) -> str:
    """One character a cell, whatever the separator and however the numbers are spelt."""
    text = line.text.replace(",", ".") if re.search(r"\d,0+\"?[;\t]", line.text) else line.text
    if re.search(r"[01SG]\s*([,;])\s*\1[\s,;]*[01SG]", text):
        raise LineError(line, "a cell is empty. Fill it with 0 or 1.")
    values = _SEPARATORS.sub(" ", re.sub(r"\b([01])(\.0*)?(E\+0+)?(?![\d.])", r"\1", text)).split()
    if len(values) > 1 and (odd := [value for value in values if len(value) > 1]):
        raise LineError(line, f"the value {odd[0]:.20} is not 0 or 1.")
    return "".join(values)


def _wall_value(codes: Ints, marks: Marks) -> int:
    """The value that is not under the start and goal, which by default are opposite corners."""
    rows, columns = codes.shape
    given = [(marks.start, (0, 0), "S"), (marks.goal, (columns - 1, rows - 1), "G")]
    ends = [cell or corner for cell, corner, mark in given if cell or ord(mark) not in codes]
    under = {chr(codes[r, c]) for c, r in ends if 0 <= c < columns and 0 <= r < rows} & {"0", "1"}
    if len(under) != 1:
        reason = "its start and goal do not stand on one value"
    else:
        free = under.pop()
        if (marks.start and marks.goal) or (codes == ord(free)).all() or not _is_enclosure(codes == ord(free)):
            return 1 - int(free)
        reason = f"the {free}s along its border could be an outer wall or a way round"
    raise InputError(f"cannot tell whether 0 or 1 is a wall in this table: {reason}. Add --wall 0 or --wall 1.")


def _is_enclosure(ring: Mask) -> bool:
    """Whether `ring` could be an outer wall, with at most two doors that lead into a maze."""
    inside = ~ring
    if min(inside.shape) < 3:
        return False
    doors = inside.sum() - inside[1:-1, 1:-1].sum()
    leading_in = sum((side[0, 1:-1] & side[1, 1:-1]).sum() for side in (np.rot90(inside, k) for k in range(4)))
    return bool(leading_in == doors <= 2 and (doors == 0 or 3 * largest_region(inside).sum() > inside[1:-1, 1:-1].size))


def _read_micromouse(lines: list[Line]) -> MarkedGrid:
    """Posts with - and | between them. Without marks, the contest's start and goal apply."""
    post = lines[0].text.strip()[0]
    last = max(i for i, (_, text) in enumerate(lines) if text.strip()[0] in (post, "|") and _mostly(text, post + "-|"))
    lines = [Line(number, text.rstrip()) for number, text in _dedent(lines[: last + 1])]
    width = len(lines[0].text)
    pitch = lines[0].text.index(post, 1)
    for index, line in enumerate(lines):
        if len(line.text) != width:
            hint = " Is a wall missing at its end?" if len(line.text) < width else ""
            raise LineError(line, f"the row has {len(line.text)} characters and the rows above have {width}.{hint}")
        if strange := set(line.text) - set("| SGE" if index % 2 else post + "- "):
            expected = "a row of cells" if index % 2 else "a row of posts"
            raise LineError(line, f"{min(strange)!r} does not belong in {expected}.")
    if len(lines) % 2 == 0 or len(lines) < 3 or (width - 1) % pitch:
        raise LineError(lines[-1], "the maze does not close with a whole row of posts. Is the file cut off?")
    columns, rows = (width - 1) // pitch, len(lines) // 2
    check_grid_size(columns, rows)
    codes = np.frombuffer("".join(text for _, text in lines).encode(), np.uint8).reshape(-1, width)
    between = codes[:, :-1].reshape(len(lines), columns, pitch)[:, :, 1:]
    dashes = between[::2] == ord("-")
    faults = np.zeros(len(lines), bool)
    faults[1::2] = (between[1::2] == ord("|")).any(axis=(1, 2))
    faults[::2] = (dashes.any(axis=2) != dashes.all(axis=2)).any(axis=1) | (between[::2] == ord(post)).any(axis=(1, 2))
    if faults.any():
        raise LineError(lines[faults.argmax()], "a wall or post does not line up with the posts of the first row.")
    grid = Grid.of_walls(codes[1::2, pitch:-1:pitch] == ord("|"), dashes[1:-1, :, 0])
    centre = sorted({(c, r) for c in ((columns - 1) // 2, columns // 2) for r in ((rows - 1) // 2, rows // 2)})
    return _marked(grid, between[1::2].max(axis=2), (0, rows - 1), centre)
