"""The board file: YAML, format 1."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Grid, check_grid_size
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Document, Settings, dump_yaml, parse_yaml

MAX_FREE_FORM_SIDE_M = 2.0
MAX_FREE_FORM_WALLS = 10_000
MAX_WALLS = 120_000
MAX_HOLES = 1_000
MAX_LINE_POINTS = 10_000

Positive = Annotated[float, Field(gt=0, lt=1e6)]
Length = Annotated[float, Field(gt=-1e6, lt=1e6)]
Index = Annotated[int, Field(gt=-(10**6), lt=10**6)]
Place = tuple[Length, Length]


class GridSection(Settings):
    cell: float = Field(ge=0.001, le=1)
    blocked: list[tuple[int, int, int]] = []
    """Runs of solid cells: column, row, length to the right."""
    other_goals: list[tuple[Index, Index]] = []


class BoardFile(Document):
    name: str | None = Field(None, max_length=200)
    size: tuple[Positive, Positive]
    wall_thickness: float = Field(0.002, gt=0, le=0.05)
    walls: list[tuple[float, float, float, float]] | None = Field(None, max_length=MAX_WALLS)
    holes: list[tuple[float, float, Positive]] | None = Field(None, max_length=MAX_HOLES)
    start: Place | None = None
    goal: Place | None = None
    route: list[tuple[float, float]] | None = Field(None, max_length=MAX_LINE_POINTS)
    grid: GridSection | None = None


def parse_board_file(text: str, source: str, default_name: str = "board") -> Board:
    file = parse_yaml(text, BoardFile, source)
    try:
        return _to_board(file, default_name)
    except InputError as error:
        raise InputError(f"{source}: {error}") from None


def format_board_file(board: Board) -> str:
    if len(board.walls) > MAX_WALLS:
        raise InputError(f"{board.name} has {len(board.walls):,} walls, and a board file holds {MAX_WALLS:,}.")
    content: dict[str, Any] = {"format": 1, "name": board.name}
    numbers = {
        "size": board.size,
        "wall_thickness": board.wall_thickness,
        "start": board.start,
        "goal": board.goals[0] if board.goals else None,
        "walls": board.walls,
        "holes": board.holes,
        "route": board.line,
    }
    content |= {key: np.round(np.asarray(value), 6).tolist() for key, value in numbers.items() if value is not None}
    if grid := board.grid:
        content["grid"] = {
            "cell": grid.cell_m,
            "blocked": grid.blocked_runs().tolist(),
            "other_goals": [list(grid.cell_at(goal)) for goal in board.goals[1:]],
        }
    return dump_yaml(content)


def _to_board(file: BoardFile, default_name: str) -> Board:
    if not file.grid and max(file.size) > MAX_FREE_FORM_SIDE_M:
        raise InputError(
            f"the board is too large: {file.size[0]:g} by {file.size[1]:g} m, and the limit is "
            f"{MAX_FREE_FORM_SIDE_M:g} m a side. Are its lengths in metres?"
        )
    walls, holes = np.reshape(file.walls or [], (-1, 4)), np.reshape(file.holes or [], (-1, 3))
    line = np.array(file.route) if file.route else None
    _check_inside("wall", walls.reshape(-1, 2, 2), file)
    _check_inside("hole", holes[:, None, :2], file)
    if (holes[:, 2] > max(file.size)).any():
        raise InputError("a hole is wider than the board. Are its lengths in metres?")
    if line is not None:
        _check_inside("route point", line[:, None], file)
        if len(line) < 2:
            raise InputError("a route needs at least two points.")
    grid, goals = None, [file.goal] if file.goal else []
    if file.grid:
        if len(holes) or line is not None:
            raise InputError("a grid has no holes or route. Delete the 'grid' section to make a free-form board.")
        grid = Grid.of_segments(walls, _blocked_cells(file.grid, file.size), file.grid.cell)
        walls, goals = grid.segments(), [*goals, *map(grid.centre, file.grid.other_goals)]
    elif len(walls) > MAX_FREE_FORM_WALLS:
        raise InputError(f"the board has {len(walls):,} walls; without a grid the limit is {MAX_FREE_FORM_WALLS:,}.")
    name = file.name or default_name
    return Board(name, file.size, file.wall_thickness, walls, file.start, tuple(goals), holes, line, grid)


def _check_inside(kind: str, points: np.ndarray, file: BoardFile) -> None:
    """`points` is (items, points of an item, 2). A wall may end in the rim."""
    slack = 0.01
    outside = ((points < -slack) | (points > np.add(file.size, slack))).any(axis=(1, 2))
    if outside.any():
        raise InputError(f"{kind} {outside.argmax() + 1} lies off the board. Are its lengths in metres?")


def _blocked_cells(section: GridSection, size: tuple[float, float]) -> np.ndarray:
    counts = np.minimum(np.divide(size, section.cell), 1e9)
    columns, rows = np.rint(counts).astype(int).tolist()
    check_grid_size(columns, rows)
    if np.abs(counts - (columns, rows)).max() > 0.01:
        raise InputError(f"the size is not a whole number of {section.cell:g} m cells.")
    blocked = np.zeros((rows, columns), bool)
    for column, row, length in section.blocked:
        if not (0 <= row < rows and 0 <= column < column + length <= columns):
            raise InputError(f"the blocked run {[column, row, length]} does not fit the {columns}x{rows} grid.")
        blocked[row, column : column + length] = True
    return blocked
