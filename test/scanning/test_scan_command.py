import json
import math

import cv2
import numpy as np
import PIL.Image
import pytest
from helpers import maze_plate
from scanning.pictures import same_free_form, same_grid, sim_picture
from typer.testing import CliRunner

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.picture import save_png
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.cli.main import app
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.images import read_image
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.scanning.overlay import WALL

MAZE, LABYRINTH = generate("maze", 0), generate("labyrinth", 0)


def scan(*words):
    return CliRunner().invoke(app, ["scan", *map(str, words)], catch_exceptions=False).stdout


def pixels(points):
    return [f"{u:.1f},{v:.1f}" for u, v in points]


@pytest.fixture
def maze_view(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image, view = sim_picture(MAZE, 0, ball=(0.052, 0.068))
    save_png(image, tmp_path / "maze.png")
    return view


def test_markers_locate_the_board_and_the_ball_is_the_start(maze_view, tmp_path):
    report = json.loads(scan("maze.png", "--size", "0.2,0.2", "--goal", "9,9", "-o", "out.yaml", "--json"))
    board = read_board("out.yaml")
    assert same_grid(board, MAZE)
    assert (board.start, board.goals) == ((0.05, 0.07), ((0.19, 0.01),))
    assert (report["grid"], report["holes"], report["guide_line"]) == ([10, 10], 0, False)
    overlay = read_image(tmp_path / report["overlay"])
    u, v = np.rint(2 * maze_view.pixels(MAZE.walls.reshape(-1, 2, 2).mean(axis=1), 0.008) + 0.5).astype(int).T
    assert np.abs(overlay[v, u] - np.array(WALL)).max() < 60


def test_ends_in_pixels_and_metres(maze_view):
    start = pixels([maze_view.pixels((0.112, 0.148))])
    scan("maze.png", "--size", "0.2,0.2", "--start-at", *start, "--goal", "0.013,0.19", "-o", "out.yaml")
    assert read_board("out.yaml").ends() == ((0.11, 0.15), ((0.01, 0.19),))


def test_a_phone_photo_and_its_guide_line(tmp_path):
    image, view = sim_picture(LABYRINTH, 0)
    exif, photo, output = PIL.Image.Exif(), tmp_path / "photo.jpg", tmp_path / "out.yaml"
    exif[0x0112] = 6
    PIL.Image.fromarray(np.rot90(cv2.resize(image, (4032, 3024)))).save(photo, exif=exif)
    words = photo, "--size", "0.276,0.231", "--corners", *pixels(6.3 * (view.corners + 0.5)), "-o", output, "--force"
    assert "Add --route" in scan(*words)
    assert same_free_form(read_board(output), LABYRINTH)
    assert (read_board(output).line, read_board(output).goals) == (None, ())
    upper, lower = sorted(LABYRINTH.line[[0, -1]].tolist(), key=lambda end: -end[1])
    save_png(image, tmp_path / "small.png")
    for option, start, goal in (("--route", upper, lower), ("--reverse", lower, upper)):
        scan(tmp_path / "small.png", "--size", "0.276,0.231", "-o", output, "--force", option)
        board = read_board(output)
        assert max(math.dist(board.start, start), math.dist(board.goals[0], goal)) < 0.005
    assert plan_board(board, 0.006, "astar").length_m > 0.7 * plan_board(LABYRINTH, 0.006, "astar").length_m


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--size 200,200", r"give 0\.2,0\.2"),
        ("--size 0.2", "two numbers"),
        ("--size 0.2,0.2 --corners 1,1 2,2 3,3 x", "--corners takes a pixel"),
        ("--size 0.2,0.2 --goal 10,0", "outside the 10x10 grid"),
        ("--size 0.2,0.2 --goal 0.3,0.1", "off the board"),
        ("--size 0.2,0.2 --goal 1,1 --goal-at 5,5", "not both"),
        ("--size 0.2,0.2 --route", "no guide line"),
        ("--size 0.3,0.1", "corners are needed"),
    ],
)
def test_bad_options_write_nothing(maze_view, tmp_path, words, cause):
    with pytest.raises(InputError, match=cause):
        scan("maze.png", *words.split(), "-o", "out.yaml")
    assert not list(tmp_path.glob("out*"))


def test_an_existing_board_is_kept(tmp_path):
    (tmp_path / "out.yaml").write_text("mine")
    result = maze_plate("scan", "missing.png", "--size", "0.2,0.2", "-o", "out.yaml", status=2, cwd=tmp_path)
    assert "--force" in result.stderr
    assert (tmp_path / "out.yaml").read_text() == "mine"
