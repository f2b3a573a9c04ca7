import cv2
import numpy as np
import pytest
from helpers import rig_for
from scanning.pictures import line_drawing, pixel_drawing, same_free_form, same_grid, studio_picture

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.picture import draw_board
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.locating import unaided
from maze_plate_ros.scanning.scan import scan_board


def read(image, board):
    view, flat = unaided(image, rig_for(board), None)
    assert flat
    return scan_board(image, view, wall_height_m=0.0).board


@pytest.mark.parametrize("size", [(5, 5), (17, 9)])
@pytest.mark.parametrize(
    "style",
    [
        {},
        {"cell": 16, "margin": 0},
        {"cell": 40, "line": 10},
        {"line": 1},
        {"ink": (255, 255, 255), "paper": (0, 0, 0)},
    ],
    ids=["plain", "no margin", "bold", "hairline", "white on black"],
)
def test_line_drawings(size, style):
    board = generate("maze", 0, size)
    assert same_grid(read(line_drawing(board.grid, **style), board), board)


@pytest.mark.parametrize(("cell", "margin"), [(1, 0), (12, 0), (20, 15)])
def test_pixel_mazes(cell, margin):
    board = generate("blocks", 0, (10, 8))
    assert same_grid(read(pixel_drawing(board.grid, cell, margin), board), board)


def test_a_screenshot_with_posts_faint_lines_a_robot_and_half_its_outline():
    board = generate("loops", 0, (8, 8))
    image = line_drawing(board.grid, cell=50, line=7, margin=0, ink=(20, 80, 150))[:-8, :-8].copy()
    lines = np.arange(len(image)) % 50 < 7
    image[(lines | lines[:, None]) & (image[..., 0] == 255)] = (225, 238, 250)
    image[lines & lines[:, None]] = 60
    cv2.rectangle(image, (15, 365), (43, 393), (120, 120, 10), -1)
    assert same_grid(read(image, board), board)


def test_a_caption_and_a_drawn_solution_are_not_walls():
    board = generate("maze", 0)
    image = line_drawing(board.grid, margin=50)
    cv2.putText(image, "Maze 1", (60, 35), 0, 1, (0, 0, 0), 2)
    row, column = np.argwhere(~board.grid.east_wall[:, 1:] & ~board.grid.east_wall[:, :-1])[0].tolist()
    cv2.line(image, (66 + 30 * column, 66 + 30 * row), (126 + 30 * column, 66 + 30 * row), (230, 0, 0), 2)
    assert same_grid(read(image, board), board)


def test_our_own_picture_of_a_labyrinth():
    board = generate("labyrinth", 0)
    assert same_free_form(read(draw_board(board), board), board)


def test_a_drawing_of_another_shape_suggests_a_size():
    with pytest.raises(InputError, match=r"--size 0\.2,0\.1,"):
        read(line_drawing(generate("maze", 0, (10, 5)).grid), generate("maze", 0))


def test_a_photograph_is_not_taken_for_a_drawing():
    board = generate("maze", 0)
    assert unaided(studio_picture(board, 1)[0], rig_for(board), None) is None
