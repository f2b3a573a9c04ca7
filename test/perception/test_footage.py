"""One click, then the ball in other pictures, all from PyBullet's own renderer."""

import math
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest
from ball_trials import photo_series
from helpers import RADIUS, json_lines, maze_plate
from studio import Studio, random_shot

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.footage import PixelTracker
from maze_plate_ros.perception.images import read_image
from maze_plate_ros.planning.route import plan_board

BOARD = generate("labyrinth", 2)
SHOT = random_shot(np.random.default_rng(4), BOARD.size)
BALL_PX = SHOT.pixel(*BOARD.start, RADIUS)


@pytest.fixture(scope="module")
def studio():
    with Studio(BOARD, "white", "orange") as studio:
        yield studio


@pytest.fixture(scope="module")
def photo(studio):
    return studio.photograph(SHOT, BOARD.start)


@pytest.mark.parametrize(
    "case",
    [("red", "wood", "maze", False), ("steel", "white", "labyrinth", False), ("blue", "grey", "labyrinth", True)],
    ids=["red", "steel", "grey"],
)
def test_one_click_finds_the_ball_among_decoys_and_nothing_without_it(case):
    first, *rest = photo_series(7, *case, with_ball=4, without=2)
    tracker = PixelTracker(first.image, tuple(np.add(first.pixel, (-3, 2))))
    for image, shot, ball in rest:
        find = tracker.locate(image, follows=False)
        assert math.dist(shot.on_board(find.pixel), ball) < 0.001 if ball else find is None


def test_a_ball_that_lies_in_a_hole_is_seen(studio, photo):
    hole = tuple(BOARD.holes[0, :2])
    find = PixelTracker(photo, BALL_PX).locate(studio.photograph(SHOT, hole, sunk=0.004), follows=False)
    assert math.dist(find.pixel, SHOT.pixel(*hole, 0.002)) < 2


@pytest.mark.parametrize(
    ("click", "change", "cause"),
    [
        (SHOT.pixel(-0.03, 0.1), None, "misses the ball"),
        (SHOT.pixel(*BOARD.walls[0].reshape(2, 2).mean(axis=0), 0.008), None, "misses the ball"),
        (SHOT.pixel(*BOARD.holes[0, :2]), None, "hole"),
        ((700, 10), None, "outside the picture"),
        (BALL_PX, lambda image: image // 12, "too dark"),
        (BALL_PX, lambda image: cv2.GaussianBlur(image, (0, 0), 9), "blurred"),
    ],
)
def test_a_click_that_cannot_teach_the_ball_names_the_cause(photo, click, change, cause):
    with pytest.raises(InputError, match=cause):
        PixelTracker(change(photo) if change else photo, click)


def test_track_takes_phone_photos_and_videos_and_writes_copies(tmp_path, studio, photo):
    exif, scale = PIL.Image.Exif(), 6.25
    exif[0x0112] = 6  # The camera was held upright, so the rows are stored turned.
    PIL.Image.fromarray(np.rot90(cv2.resize(photo, None, fx=scale, fy=scale))).save(tmp_path / "phone.JPG", exif=exif)
    path = [*resample(plan_board(BOARD, RADIUS).points, 0.005)[:6].tolist(), None, BOARD.goals[0]]
    video = cv2.VideoWriter(str(tmp_path / "run.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, SHOT.size)
    for index, place in enumerate(path):
        video.write(studio.photograph(replace(SHOT, gains=(1, 1 - 0.04 * index, 1 - 0.06 * index)), place)[..., ::-1])
    video.release()
    (tmp_path / "cut.jpg").write_bytes((tmp_path / "phone.JPG").read_bytes()[:9000])
    click = np.add(BALL_PX, 0.5) * scale - 0.5
    words = ["track", "phone.JPG", "cut.jpg", "run.avi", "--ball-at", "{:.0f},{:.0f}".format(*click), "--annotate=out"]

    phone, cut, *frames = json_lines(maze_plate(*words, "--json", status=2, cwd=tmp_path))
    assert math.dist(phone["ball_px"], click) < scale
    assert (cut["ball_px"], "cut short" in cut["error"]) == (None, True)
    for frame, place in zip(frames, path, strict=True):
        assert math.dist(frame["ball_px"], SHOT.pixel(*place, RADIUS)) < 1 if place else frame["ball_px"] is None
    assert read_image(tmp_path / "out" / "phone.tracked.png").shape == (3000, 4000, 3)
    assert cv2.VideoCapture(str(tmp_path / "out" / "run.tracked.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == len(path)
    assert "already exists" in maze_plate(*words, status=2, cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("mode", "suffix"), [("RGBA", "png"), ("P", "gif"), ("L", "pgm"), ("I;16", "png"), ("CMYK", "tif")]
)
def test_every_way_of_saving_a_picture_opens_alike(tmp_path, mode, suffix):
    ramp = np.tile(np.arange(256, dtype=np.uint8), (20, 1))
    picture = (
        PIL.Image.fromarray(ramp.astype(np.uint16) * 257) if mode == "I;16" else PIL.Image.fromarray(ramp).convert(mode)
    )
    picture.save(tmp_path / f"ramp.{suffix}")
    np.testing.assert_array_equal(read_image(tmp_path / f"ramp.{suffix}"), ramp[..., None].repeat(3, 2))


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "not a readable"), (b"P5 20000 20000 255 ", "too large"), (None, "No such")]
)
def test_an_unreadable_picture_names_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_image(tmp_path / "a.png")
