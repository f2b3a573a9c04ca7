"""The boards that the grid world knows by name."""

from pathlib import Path

import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.board.reading import NO_MARKS, read_board, read_or_generate, with_marks
from maze_plate_ros.board.text_grids import Marks
from maze_plate_ros.paths import DATA

QMAZES = ("7x7", "8x8", "10x10")
SHIPPED = {"fences": "fences.txt"} | {name: f"{name}.csv" for name in QMAZES}
OPEN = "open"


def open_floor(side: int = 10) -> Board:
    return Board.of_grid(OPEN, Grid.of_blocks(np.zeros((side, side), bool)), (0, 0), [(side - 1, side - 1)])


def find_board(name: str, seed: int = 0, marks: Marks = NO_MARKS) -> Board:
    """`name` is a file, a shipped board, or a kind of board to generate from `seed`."""
    if name in (*SHIPPED, OPEN) and not Path(name).is_file():
        return with_marks(open_floor() if name == OPEN else read_board(DATA / "mazes" / SHIPPED[name]), marks)
    return read_or_generate(name, seed, marks)
