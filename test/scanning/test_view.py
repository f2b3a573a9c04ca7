import numpy as np
import pytest
from studio import random_shot

from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.scanning.view import View

SHAPE, SIZE = (480, 640, 3), (0.276, 0.231)
CORNERS = np.array([(120, 400), (520, 400), (520, 65), (120, 65)])


@pytest.mark.parametrize("seed", range(10))
def test_corners_give_the_floor_exactly_and_wall_tops_nearly(seed):
    rng = np.random.default_rng(seed)
    shot = random_shot(rng, SIZE)
    guessed = View.of_corners(shot.corners(SIZE), SIZE, SHAPE)
    lens = Lens(640, 480, shot.focal, shot.focal, 319.5, 239.5, (0.0,) * 5)
    known = View.of_corners(shot.corners(SIZE), SIZE, SHAPE, lens)
    for point in rng.uniform(0, SIZE, (10, 2)):
        assert guessed.pixels(point) == pytest.approx(shot.pixel(*point), abs=0.01)
        assert guessed.point(shot.pixel(*point)) == pytest.approx(point, abs=1e-5)
        assert guessed.pixels(point, 0.008) == pytest.approx(shot.pixel(*point, 0.008), abs=2)
        assert known.pixels(point, 0.008) == pytest.approx(shot.pixel(*point, 0.008), abs=0.01)
        assert known.seen_at(point, 0.008, 0) == pytest.approx(shot.on_board(shot.pixel(*point, 0.008), 0), abs=1e-5)


@pytest.mark.parametrize(
    ("corners", "cause"),
    [
        (CORNERS[::-1], "clockwise"),
        (CORNERS[[0, 1, 3, 2]], "crossed"),
        (CORNERS[[0, 0, 2, 3]], "flat"),
        (CORNERS[[1, 2, 3, 0]], "do not fit the size"),
        (CORNERS + (200, 0), "corner 2 .* cropped"),
    ],
)
def test_bad_corners_are_named(corners, cause):
    with pytest.raises(InputError, match=cause):
        View.of_corners(corners, SIZE, SHAPE)
