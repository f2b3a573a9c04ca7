import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers import distance_to_segments, open_board
from scanning.pictures import same_free_form, same_grid, share_near, sim_picture, studio_picture
from studio import FINISHES, Studio, random_shot

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.scan import scan_board
from maze_plate_ros.scanning.view import View

MAZE, LABYRINTH = generate("maze", 1), generate("labyrinth", 2)


def staged(board, finish="white", ball="yellow", stickers=(), **scene):
    shot = random_shot(np.random.default_rng(4), board.size)
    with Studio(board, finish, ball) as studio:
        for sticker in stickers:
            studio.sticker(*sticker)
        image = studio.photograph(shot, **{"ball": scene.pop("at", None)} | scene)
    return image, View.of_corners(shot.corners(board.size), board.size, image.shape)


@pytest.mark.parametrize(
    ("kind", "size", "rig"),
    [("maze", None, "brio"), ("loops", (9, 6), "printed"), ("blocks", None, "reference"), ("obstacles", None, "brio")],
)
def test_grids_in_the_simulated_camera(kind, size, rig):
    board = generate(kind, 3, size)
    found = scan_board(*sim_picture(board, 3, rig)).board
    assert same_grid(found, board)
    assert (found.size, found.wall_thickness) == (pytest.approx(board.size), 0.002)
    assert (found.start, found.goals, found.line) == (None, (), None)


@pytest.mark.parametrize(("kind", "seed"), [*(("maze", seed) for seed in range(5)), ("blocks", 3), ("obstacles", 2)])
def test_grids_in_every_finish(kind, seed):
    board = generate(kind, seed)
    assert same_grid(scan_board(*studio_picture(board, seed, grey=seed % 2 == 0)).board, board)


@pytest.mark.parametrize("across_m", [0.0, 0.002, 0.004, 0.005, 0.006])
def test_a_ball_on_an_open_border_is_no_wall(across_m):
    row, column = np.argwhere(~MAZE.grid.east_wall)[20].tolist()
    ball = tuple(np.add(MAZE.grid.centre((column, row)), (0.01 - across_m, 0)))
    found = scan_board(*sim_picture(MAZE, 0, ball=ball))
    assert same_grid(found.board, MAZE)
    assert math.dist(found.ball, ball) < 0.001


def test_marks_on_the_start_and_goal_are_neither_walls_nor_holes():
    stickers = [(MAZE.start, 0.007, (0.1, 0.7, 0.2), 24), (MAZE.goals[0], 0.007, (0.9, 0.1, 0.1))]
    assert same_grid(scan_board(*staged(MAZE, stickers=stickers)).board, MAZE)


@pytest.mark.parametrize("picture", [sim_picture, studio_picture])
@pytest.mark.parametrize("seed", [1, 3])
def test_a_labyrinth_with_its_line_and_numbers(picture, seed):
    found = scan_board(*picture(LABYRINTH, seed))
    assert same_free_form(found.board, LABYRINTH)
    assert found.board.wall_thickness == pytest.approx(0.005, abs=0.002)
    guide = np.hstack([found.guide[:-1], found.guide[1:]])
    assert distance_to_segments(resample(LABYRINTH.line, 0.002), guide).min(axis=1).max() < 0.008
    assert share_near(guide, np.hstack([LABYRINTH.line[:-1], LABYRINTH.line[1:]]), 0.003) > 0.98


def test_a_broken_line_is_neither_a_route_nor_walls():
    image, view = staged(LABYRINTH)
    line = resample(LABYRINTH.line, 0.001)
    straightest = np.linalg.norm(line[150:-100] - line[100:-150], axis=1).argmax()
    hidden = np.int32(view.pixels(line[100 + straightest :][:50]))
    floor = np.median(image[200:280, 280:360], axis=(0, 1))
    found = scan_board(cv2.polylines(image, [hidden], False, floor.tolist(), 5), view)
    assert found.guide is None
    assert same_free_form(found.board, LABYRINTH)


def test_a_ball_in_a_hole_leaves_it_a_hole():
    found = scan_board(*staged(LABYRINTH, "wood", at=tuple(LABYRINTH.holes[0, :2]), sunk=0.005))
    assert same_free_form(found.board, LABYRINTH)
    assert found.ball is None


def test_walls_at_any_angle_are_not_snapped():
    angles = np.radians(np.arange(0, 180, 20))
    centres = 0.04 + 0.06 * np.argwhere(np.ones((3, 3)))
    reach = 0.018 * np.column_stack([np.cos(angles), np.sin(angles)])
    board = replace(open_board(np.hstack([centres - reach, centres + reach]), size=(0.2, 0.2)), wall_thickness=0.003)
    found = scan_board(*staged(board, ball="black", at=(0.07, 0.07)))
    assert same_free_form(found.board, board)
    assert (len(found.board.walls), found.guide) == (9, None)


def test_one_slanting_wall_makes_a_grid_free_form():
    grid = generate("maze", 0, (6, 6)).with_cell(0.035)
    slanting = np.array([[0.111, 0.111, 0.134, 0.134]])
    board = replace(grid, grid=None, wall_thickness=0.004, walls=np.vstack([grid.walls, slanting]))
    found = scan_board(*staged(board)).board
    assert same_free_form(found, board)
    assert share_near(slanting, found.walls, 0.003) == 1


def test_a_grid_with_holes_keeps_them_and_its_snapped_walls():
    board = replace(MAZE, grid=None, holes=np.array([[0.05, 0.07, 0.0075], [0.13, 0.15, 0.0075]]))
    found = scan_board(*staged(board, "wood")).board
    assert same_free_form(found, board)
    assert found.walls == pytest.approx(MAZE.walls)


def test_a_broad_shadow_changes_nothing():
    image, view = staged(LABYRINTH)
    shade = cv2.line(np.ones(image.shape, np.float32), (0, 100), (400, 260), (0.6,) * 3, 130)
    assert same_free_form(scan_board(np.uint8(image * cv2.blur(shade, (7, 7))), view).board, LABYRINTH)


@pytest.mark.parametrize("board", [MAZE, LABYRINTH], ids=["maze", "labyrinth"])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda image: image // 10, "too dark"),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 5), "blurred"),
        (lambda image: cv2.blur(image, (25, 1)), "blurred"),
        (lambda image: cv2.line(image, (320, 240), (400, 480), (200, 130, 120), 36), "covers the board"),
        (lambda image: cv2.circle(image, (300, 220), 50, (15, 15, 15), -1), "covers the board"),
        (lambda image: np.random.default_rng(0).integers(0, 255, image.shape, np.uint8), "no plain floor"),
    ],
)
def test_a_spoilt_picture_is_refused_with_its_cause(board, spoil, cause):
    image, view = sim_picture(board, 0)
    with pytest.raises(InputError, match=cause):
        scan_board(spoil(image), view)


def test_a_board_cut_off_at_the_edge_is_refused():
    image, view = sim_picture(MAZE, 0)
    corners = np.minimum(view.corners, (459, 379))
    with pytest.raises(InputError, match="cropped"):
        scan_board(image[:380, :460], View.of_corners(corners, MAZE.size, (380, 460)))


def test_a_bare_floor_is_no_board():
    with pytest.raises(InputError, match="no walls or holes"):
        scan_board(*sim_picture(open_board(size=(0.2, 0.2)), 0, ball=(0.1, 0.1)))


@pytest.mark.parametrize(
    ("size", "seed"), [((2, 2), 1), ((4, 6), 1), ((4, 6), 3), ((5, 5), 1), ((6, 6), 2), ((7, 5), 4)]
)
def test_a_small_board_with_only_a_few_solid_cells(size, seed):
    board = generate("obstacles", seed, size)
    assert same_grid(scan_board(*sim_picture(board, seed, ball=board.start), ball=board.start).board, board)


def test_a_bare_floor_is_no_grid():
    with pytest.raises(InputError, match="no walls or holes"):
        scan_board(*sim_picture(open_board(size=(0.04, 0.04), start=(0.01, 0.03)), 0, ball=(0.01, 0.03)))


def test_an_overexposed_labyrinth_is_refused():
    image, view = staged(LABYRINTH)
    with pytest.raises(InputError, match="overexposed"):
        scan_board(cv2.convertScaleAbs(image, alpha=4.5), view)


def test_glare_on_a_labyrinth_is_refused():
    image, view = staged(LABYRINTH, "grey")
    with pytest.raises(InputError, match="glare"):
        scan_board(cv2.circle(image, (320, 240), 30, (255, 255, 255), -1), view)


def test_wooden_walls_on_a_wooden_floor_are_not_their_shadows(monkeypatch):
    monkeypatch.setitem(FINISHES, "pine", ((0.84, 0.75, 0.55), (0.75, 0.6, 0.4), (0.03, 0.03, 0.03)))
    assert same_free_form(scan_board(*staged(LABYRINTH, "pine")).board, LABYRINTH)
