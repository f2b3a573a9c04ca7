"""Reading a board as a grid, if it is one."""

import cv2
import numpy as np

from maze_plate_ros.board.grid import Grid
from maze_plate_ros.scanning.blocks import read_blocks
from maze_plate_ros.scanning.lattice import Lattice
from maze_plate_ros.scanning.thin_walls import MIN_GAP, read_borders
from maze_plate_ros.scanning.top_view import TopView

MAX_ASTRAY = 0.05


def read_grid(top: TopView) -> Grid | None:
    lattice = Lattice(top)
    for columns, rows in lattice.shapes():
        cells, cell_m = lattice.straightened(columns, rows), round(sum(top.view.size) / (columns + rows), 6)
        borders = read_borders(cells, columns)
        if (blocked := read_blocks(cells, columns)) is not None:
            grid = Grid.of_blocks(blocked, cell_m)
            if (borders.east & ~grid.east_wall).sum() + (borders.south & ~grid.south_wall).sum() < 2:
                return grid
        if borders.gap >= MIN_GAP and borders.astray <= MAX_ASTRAY:
            return Grid.of_walls(borders.east, borders.south, cell_m)
    return None
