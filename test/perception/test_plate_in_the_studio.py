"""The plate's pose from markers and from stickers, in pictures from PyBullet's own renderer."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest
from helpers import rig_for
from studio import Shot, Studio

from maze_plate_ros.board.generators import generate
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import validate
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import Stickers

BOARD = generate("labyrinth", 3)
PLACES = [(-0.012, -0.011, 0.01), (0.288, -0.012, 0.01), (0.289, 0.243, 0.01), (-0.012, 0.242, 0.01)]
STICKERS = {"colour": (230, 95, 140), "size_m": 0.009, "centres_m": PLACES}
BALL = BOARD.start


@pytest.fixture(scope="module", params=["markers", "stickers"])
def plate(request):
    rig = rig_for(BOARD)
    with Studio(BOARD, "white", "yellow") as studio:
        if request.param == "stickers":
            rig = Rig(rig.file.model_copy(update={"stickers": Stickers(**STICKERS)}), BOARD.size)
            for x, y, z in PLACES:
                studio.sticker((x, y), 0.0045, (1, 0.42, 0.62), z=z)
        else:
            for marker, centre in enumerate(rig.mechanism.marker_centres):
                studio.marker(marker, centre, rig.mechanism.marker_size_m)
        yield rig, studio, PLACES if rig.file.stickers else np.pad(rig.mechanism.marker_centres, ((0, 0), (0, 1)))


def shot_at(rig, tilt, bump=(0.0, 0.0, 0.0), **light):
    pose = cv2.Rodrigues(np.array(bump))[0] @ (rig.mechanism.base_in_camera @ rig.mechanism.board_in_base(tilt))[:3]
    return replace(Shot(pose[:, :3], pose[:, 3]), **light)


def clicked_tracker(rig, studio):
    tracker, shot = Tracker(rig, Lens(640, 480, 700, 700, 319.5, 239.5, (0.0,) * 5)), shot_at(rig, (0.0, 0.0))
    tracker.learn_ball(studio.photograph(shot, BALL), shot.pixel(*BALL, 0.006))
    return tracker


def assert_seen(sighting, tilt, degrees):
    assert math.dist(sighting.ball, BALL) < 0.001
    assert sighting.tilt == pytest.approx(tilt, abs=math.radians(degrees))


def test_the_pose_holds_in_changing_light_and_through_a_bump(plate):
    rig, studio, _ = plate
    tracker = clicked_tracker(rig, studio)
    for tilt, gains in [((0.0, 0.0), (1, 1, 1)), ((0.12, -0.1), (0.7, 0.6, 0.48)), ((-0.05, 0.08), (0.8, 0.9, 1.05))]:
        assert_seen(tracker.track(studio.photograph(shot_at(rig, tilt, gains=gains), BALL)), tilt, 0.5)
    assert_seen(tracker.track(studio.photograph(shot_at(rig, tilt, (0.02, -0.04, 0.1)), BALL)), tilt, 0.5)
    assert tracker.mounting.bumps == 1


def test_one_covered_is_borne_from_the_first_frame_and_two_are_not(plate):
    rig, studio, places = plate
    shot = shot_at(rig, tilt := (0.06, 0.09))
    photo = studio.photograph(shot, BALL)
    for first in range(4):
        tracker, image = clicked_tracker(rig, studio), photo.copy()
        cv2.circle(image, np.int32(shot.pixel(*places[first])), 32, (200, 150, 125), -1)
        assert_seen(tracker.track(image), tilt, 0.7)
        cv2.circle(image, np.int32(shot.pixel(*places[first - 1])), 32, (200, 150, 125), -1)
        assert tracker.track(image) is None


@pytest.mark.parametrize(
    ("change", "cause"), [({"centres_m": PLACES[::-1]}, "anticlockwise"), ({"colour": (200, 190, 180)}, "vivid")]
)
def test_stickers_that_could_not_work_are_refused(change, cause):
    with pytest.raises(InputError, match=cause):
        validate(STICKERS | change, Stickers, "rig.yaml")
