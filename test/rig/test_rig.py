import math
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import CONFIG, user_config
from maze_plate_ros.rig.lens import pixel_of_point, point_of_pixel
from maze_plate_ros.rig.markers import marker_corners
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import read_rig_file

REFERENCE = (CONFIG / "rigs" / "reference.yaml").read_text()
tilts = st.floats(-0.174, 0.174)


def test_the_urdf_has_the_named_links_and_joints():
    robot = ElementTree.fromstring(Rig.load("reference", (0.276, 0.231)).mechanism.xml)
    assert {"base", "gimbal", "plate", "board", "camera"} <= {link.get("name") for link in robot.iter("link")}
    axes = {joint.get("name"): joint.find("axis").get("xyz") for joint in robot.iterfind("joint[@type='revolute']")}
    assert axes == {"roll": "1 0 0", "pitch": "0 1 0"}


@pytest.mark.parametrize(
    ("name", "degrees", "rest"),
    [
        ("reference", (10, 100, 0.2, 0.3, 0.5), (40, 45, 0.9, 0.02, 1 / 60, 0, 0.05, 0.005, 0.3)),
        ("budget", (8, 60, 0.6, 1, 2), (25, 30, 0.9, 0.02, 1 / 30, 0.02, 0.13, 0.008, 0.3)),
    ],
)
def test_the_benchmark_rigs_keep_their_figures(name, degrees, rest):
    rig = Rig.load(name, (0.1, 0.1)).dynamics
    angles = ["max_tilt", "max_rate", "backlash", "level_error", "breakaway"]
    others = (
        "max_acceleration response damping servo_period frame_period lost_frames delay rolling_resistance restitution"
    )
    assert np.degrees(rig[angles].item()) == pytest.approx(degrees)
    assert rig[others.split()].item() == pytest.approx(rest)


def test_a_large_board_slows_the_plate_and_enlarges_the_image():
    small, large = Rig.load("reference", (0.32, 0.32)), Rig.load("reference", (0.64, 0.4))
    assert large.dynamics["max_acceleration"] == pytest.approx(0.8 * 9.81 / 0.52)
    assert (small.lens.width, small.lens.height) == (640, 480)
    assert large.lens.width > 640
    with pytest.raises(InputError, match="too large to drive"):
        Rig.load("reference", (2.56, 2.56)).check_drivable("big")


@pytest.mark.parametrize("size", [(0.04, 0.02), (0.2, 0.2), (0.32, 0.32), (0.6, 0.1), (0.1, 0.6), (1.2, 1.2)])
def test_the_markers_stay_in_view_at_full_tilt(size):
    rig = Rig.load("reference", size)
    for tilt in np.radians([(10, 10), (10, -10), (-10, 10), (-10, -10)]):
        pose = rig.mechanism.base_in_camera @ rig.mechanism.board_in_base(tilt)
        for x, y in marker_corners(rig.mechanism).reshape(-1, 2):
            u, v = pixel_of_point(rig.lens.packed, pose, x, y, 0.0)
            assert 5 < u < rig.lens.width - 5
            assert 5 < v < rig.lens.height - 5


@given(st.floats(0, 0.2), st.floats(0, 0.2), tilts, tilts)
def test_projection_matches_opencv_and_inverts(x, y, roll, pitch):
    rig = Rig.load("reference", (0.2, 0.2))
    lens, pose = rig.lens, rig.mechanism.base_in_camera @ rig.mechanism.board_in_base((roll, pitch))
    in_camera = (pose @ (x, y, 0.006, 1))[None, :3]
    expected, _ = cv2.projectPoints(in_camera, np.zeros(3), np.zeros(3), lens.matrix, np.array(lens.distortion))
    pixel = pixel_of_point(lens.packed, pose, x, y, 0.006)
    assert pixel == pytest.approx(expected.ravel(), abs=1e-6)
    assert math.dist(point_of_pixel(lens.packed, pose, *pixel, 0.006), (x, y)) < 1e-7


def test_a_users_rig_is_found_by_name():
    (user_config() / "rigs").mkdir(parents=True)
    (user_config() / "rigs" / "mine.yaml").write_text(REFERENCE.replace("0.050", "0.08"))
    assert read_rig_file("mine").camera.delay_s == 0.08
    with pytest.raises(InputError, match="Did you mean 'budget'"):
        read_rig_file("budgit")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.050", "50", "camera, delay_s: .*0.4"),
        ("damping", "dampng", "Did you mean 'damping'"),
        ("max_tilt_deg: 10", "max_tilt_deg: 10\n  plate_width_m: 0.2", "both plate_width_m and plate_height_m"),
        ("walls:", "print: {bed_m: 220}\nwalls:", "print, bed_m"),
        ("[35, 95, 225]", "[200, 200, 200]", "must be vivid"),
    ],
)
def test_bad_rig_files(tmp_path, old, new, message):
    (tmp_path / "rig.yaml").write_text(REFERENCE.replace(old, new))
    with pytest.raises(InputError, match=message):
        read_rig_file(tmp_path / "rig.yaml")


def test_a_fixed_plate_sets_the_geometry_and_centres_a_smaller_board():
    full, small = Rig.load("reference", (0.2, 0.2)), Rig.load("printed", (0.12, 0.08))
    assert small.mechanism.pivot_in_board == pytest.approx((0.06, 0.04, -0.003))
    assert marker_corners(small.mechanism) == pytest.approx(marker_corners(full.mechanism) - (0.04, 0.06))
    assert small.px_per_m == pytest.approx(full.px_per_m)
    assert small.dynamics["max_acceleration"] == pytest.approx(0.8 * 9.81 / 0.2)
    small.check_drivable("small")


def test_the_benchmark_rigs_keep_their_geometry():
    mechanism = Rig.load("reference", (0.2, 0.2)).mechanism
    assert mechanism.plate_size == pytest.approx((0.268, 0.208))
    assert mechanism.pivot_in_board == pytest.approx((0.1, 0.1, -0.003))
    assert mechanism.marker_centres[0] == pytest.approx((-0.019, 0.011))
    assert mechanism.camera_in_base[:3, 3] == pytest.approx((0, 0, 0.413723), abs=1e-6)


def test_a_large_fixed_plate_enlarges_the_image(tmp_path):
    printed = (CONFIG / "rigs" / "printed.yaml").read_text()
    (tmp_path / "wide.yaml").write_text(printed.replace("plate_width_m: 0.2", "plate_width_m: 0.4"))
    assert Rig.load(tmp_path / "wide.yaml", (0.1, 0.1)).lens.width == 960


@pytest.mark.parametrize("size", [(0.22, 0.1), (0.1, 0.22)])
def test_a_board_larger_than_the_plate_is_refused_with_the_size_that_fits(size):
    with pytest.raises(InputError, match="at most 200 by 200 mm fits"):
        Rig.load("printed", size).check_drivable("big")
