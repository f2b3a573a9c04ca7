"""A generator of the quest's boards."""

import cv2
import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Grid

MOST_WALLS, MAX_WALL_SHARE = 0.2, 0.4
"""The greatest share of blocked cells that is drawn, and that may be asked for."""


def dungeon(rng: np.random.Generator, columns: int, rows: int, wall_share: float | None = None) -> Board:
    """Scattered solid cells that cut no free cell off; from one corner to another. The share is drawn if not given."""
    wanted = round((rng.uniform(0, MOST_WALLS) if wall_share is None else wall_share) * columns * rows)
    corners = [(column, row) for column in (0, columns - 1) for row in (0, rows - 1)]
    free = np.ones((rows, columns), np.uint8)
    for index in rng.permutation(free.size).tolist():
        row, column = divmod(index, columns)
        if wanted and (column, row) not in corners:
            free[row, column] = 0
            if cv2.connectedComponents(free, connectivity=4)[0] == 2:
                wanted -= 1
            else:
                free[row, column] = 1
    start, key = rng.permutation(4)[:2]
    return Board.of_grid("quest", Grid.of_blocks(free == 0), corners[start], [corners[key]])
