"""What the agent sees, as a row of numbers.

cell       the number of the cell that it stands in
maze       a number for each cell of the board
relative   the cells within the radius, in reading order around the agent, and the share of its steps that is left
absolute   the same cells and steps, but each cell where it lies on an otherwise blank map of the board
"""

from typing import get_args

from maze_plate_ros.arrays import Floats, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.rules import Rules, View

VIEWS = get_args(View)
CELL, MAZE, RELATIVE, ABSOLUTE = range(len(VIEWS))
FREE, TARGET, OBSTACLE, AGENT = 0.0, 1.0, -1.0, 0.5
FAINT = 0.05
"""The maze view scales all but the agent by this, or the one number that changes would be lost among the rest."""


def view_size(rules: Rules, cells: int) -> int:
    return {"cell": 1, "maze": cells, "relative": (2 * rules.radius + 1) ** 2, "absolute": cells + 1}[rules.view]


@kernel
def look(cells: Record, rules: Record, game: Record, seen: Floats) -> None:
    if rules.sight == CELL:
        seen[0] = game.cell
    elif rules.sight == MAZE:
        for cell in range(len(cells)):
            seen[cell] = FAINT * _content(cells[cell])
        seen[game.cell] = 1.0
    else:
        _look_around(cells, rules, game, seen)


@kernel
def _content(cell: Record) -> float:
    return OBSTACLE if cell.solid or cell.obstacles else TARGET if cell.distance == 0 else FREE


@kernel
def _look_around(cells: Record, rules: Record, game: Record, seen: Floats) -> None:
    seen[:], count = FREE, 0
    row, column = game.cell // rules.columns, game.cell % rules.columns
    for y in range(row - rules.radius, row + rules.radius + 1):
        for x in range(column - rules.radius, column + rules.radius + 1):
            cell = y * rules.columns + x
            inside = 0 <= x < rules.columns and 0 <= cell < len(cells)
            if rules.sight == ABSOLUTE and inside:
                seen[cell] = AGENT if cell == game.cell else _content(cells[cell])
            elif rules.sight == RELATIVE and (x != column or y != row):
                seen[count] = _content(cells[cell]) if inside else OBSTACLE
                count += 1
    seen[-1] = 1 - game.steps / rules.max_steps
