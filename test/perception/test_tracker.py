import math

import cv2
import numpy as np
import pytest
from helpers import RADIUS, rig_for

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.geometry import clearance, resample
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.rig.lens import pixel_of_point
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import Truth


def scene(board, seed=0, **changes):
    rig = rig_for(board, **changes)
    return rig, Camera(board, rig, np.random.default_rng(seed)), Tracker(rig, rig.lens)


def at(position, tilt=(0.0, 0.0), z=0.0, velocity=(0.0, 0.0)):
    return Truth(0.0, *position, z, *tilt, *velocity)


def cover(image, rig, point, half_px, colour=(190, 150, 130)):
    pose = rig.mechanism.base_in_camera @ rig.mechanism.board_in_base((0, 0))
    u, v = map(round, pixel_of_point(rig.lens.packed, pose, *point, 0.0))
    cv2.rectangle(image, (u - half_px, v - half_px), (u + half_px, v + half_px), colour, -1)
    return image


@pytest.mark.parametrize("board", [generate("maze", 0, (14, 14)), generate("labyrinth", 0)], ids=["maze", "labyrinth"])
@pytest.mark.parametrize("roll", [-10, 0, 10])
@pytest.mark.parametrize("pitch", [-10, 0, 10])
def test_under_half_a_millimetre_at_every_tilt(board, roll, pitch):
    _, camera, tracker = scene(board, 100 + roll + 3 * pitch)
    rng, tilt, errors = np.random.default_rng(0), np.radians([roll, pitch]), []
    while len(errors) < 40:
        x, y = rng.uniform(0, board.size)
        if clearance(x, y, board.wall_capsules()) >= RADIUS:
            sighting = tracker.track(camera.render(at((x, y), tilt, velocity=rng.uniform(-0.3, 0.3, 2))))
            errors.append(math.dist(sighting.ball, (x, y)))
            assert sighting.tilt == pytest.approx(tilt, abs=math.radians(0.15))
    assert np.sqrt(np.mean(np.square(errors))) < 0.0005


def test_the_camera_puts_things_where_opencv_does():
    """Guards against a mistake that the renderer and the tracker could share."""
    board = generate("maze", 0)
    rig, camera, _ = scene(board, camera={"noise": 0.0})
    image = camera.render(at((0.19, 0.03), (0.1, -0.15))).astype(int)
    rotation = cv2.Rodrigues(np.array([0.1, 0, 0]))[0] @ cv2.Rodrigues(np.array([0, -0.15, 0]))[0]
    height = rig.mechanism.camera_in_base[2, 3] - rig.mechanism.pivot_in_base[2]
    ball = (rotation @ (0.09, -0.07, 0.003 + RADIUS) - (0, 0, height)) * (1, -1, -1)
    expected = cv2.projectPoints(ball[None], np.zeros(3), np.zeros(3), rig.lens.matrix, np.array(rig.lens.distortion))[
        0
    ]
    rows, columns = np.nonzero(image[..., 2] - image[..., 0] > 15)
    assert ((columns.min() + columns.max()) / 2, (rows.min() + rows.max()) / 2) == pytest.approx(
        expected.ravel(), abs=1
    )


def test_the_pose_follows_the_fastest_plate_and_survives_a_jump():
    board = generate("maze", 0)
    _, camera, tracker = scene(board)
    for degrees in [*np.arange(-10, 10, 2.0), -10, 10, 0]:
        tilt = np.radians([degrees, -degrees])
        assert tracker.track(camera.render(at(board.start, tilt))).tilt == pytest.approx(tilt, abs=0.003)


def test_one_covered_marker_is_borne_and_two_are_not():
    board = generate("maze", 0)
    rig, camera, tracker = scene(board)
    image = cover(camera.render(at((0.11, 0.11))), rig, rig.mechanism.marker_centres[1], 28)
    assert tracker.track(image).ball == pytest.approx((0.11, 0.11), abs=0.0005)
    assert tracker.track(cover(image, rig, rig.mechanism.marker_centres[2], 28)) is None
    assert tracker.track(np.zeros_like(image)) is None


def test_a_hidden_or_fallen_ball_is_not_reported_and_is_found_again():
    board = generate("labyrinth", 0)
    rig, camera, tracker = scene(board)
    assert tracker.track(cover(camera.render(at(board.start)), rig, board.start, 18)).ball is None
    assert tracker.track(camera.render(at(board.holes[0, :2], z=-0.016))).ball is None
    assert tracker.track(camera.render(at(board.goals[0]))).ball == pytest.approx(board.goals[0], abs=0.0005)


@pytest.mark.parametrize("half_px", [2, 40])
def test_a_patch_of_the_balls_colour_but_not_its_size_is_no_ball(half_px):
    board = generate("maze", 0)
    rig, camera, tracker = scene(board)
    image = cover(camera.render(at(board.start, z=-1)), rig, (0.1, 0.1), half_px, rig.file.ball.colour)
    assert tracker.track(image).ball is None


@pytest.mark.parametrize("colour", [(30, 200, 60), (225, 30, 40), (230, 60, 200)])
def test_other_vivid_balls(colour):
    board = generate("maze", 0)
    _, camera, tracker = scene(board, ball={"colour": colour})
    assert tracker.track(camera.render(at((0.11, 0.11)))).ball == pytest.approx((0.11, 0.11), abs=0.0005)


def test_a_bumped_camera_moves_neither_the_ball_nor_the_tilt():
    board, tilt = generate("maze", 0), (0.05, -0.08)
    _, camera, tracker = scene(board)
    tracker.track(camera.render(at((0.11, 0.11), tilt)))
    bumped = scene(board, camera={"turn": (0.03, -0.04, 0.06)})[1]
    for tilt in ((0.05, -0.08), (0.02, -0.06), (0.0, -0.03)):
        sighting = tracker.track(bumped.render(at((0.11, 0.11), tilt)))
        assert sighting.ball == pytest.approx((0.11, 0.11), abs=0.0003)
        assert sighting.tilt == pytest.approx(tilt, abs=0.004)
    assert tracker.mounting.bumps == 1


def test_a_learned_ball_is_followed_in_grey_through_dusk():
    board = generate("labyrinth", 0)
    _, camera, tracker = scene(board)

    def grey(position, gain):
        return np.uint8(gain * cv2.cvtColor(camera.render(at(position)), cv2.COLOR_RGB2GRAY))[..., None].repeat(3, 2)

    route = plan_board(board, RADIUS).points
    image = grey(route[0], 1.0)
    tracker.learn_ball(image, tracker.pixel_of(tracker.track(image), tuple(route[0])))
    for position, gain in zip(resample(route, 0.004), np.linspace(1, 0.3, 60), strict=False):
        assert tracker.track(grey(position, gain)).ball == pytest.approx(position, abs=0.0006)
    assert tracker.track(np.uint8(camera.render(at(route[0], z=-1))[..., [1, 1, 1]])).ball is None


def test_an_image_of_another_size_is_refused():
    with pytest.raises(InputError, match="320x240"):
        scene(generate("maze", 0))[2].track(np.zeros((240, 320, 3), np.uint8))
