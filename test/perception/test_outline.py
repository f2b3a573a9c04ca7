import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from maze_plate_ros.perception.colour import colour_at
from maze_plate_ros.perception.outline import _locate_edges, fit_outline

BLANK = np.full((60, 80, 3), 200, np.uint8)


@given(st.floats(25, 55), st.floats(25, 35), st.floats(6, 14), st.floats(-0.15, 0.15))
def test_a_disc_is_placed_to_a_fraction_of_a_pixel(u, v, radius, astray):
    large = cv2.resize(BLANK, None, fx=8, fy=8)
    cv2.circle(large, (round(8 * u + 3.5), round(8 * v + 3.5)), round(8 * radius), (30, 90, 220), -1)
    image = cv2.GaussianBlur(cv2.resize(large, (80, 60), interpolation=cv2.INTER_AREA), (0, 0), 0.6)
    *centre, _, roundness = fit_outline(image, u + astray * radius, v, radius)
    assert math.dist(centre, (u, v)) < 0.25
    assert roundness > 0.85


def test_where_there_is_no_edge_the_circle_stays_put():
    """With every index checked, by running the kernel's own Python."""
    assert fit_outline.py_func(BLANK, 30.0, 30.0, 9.0) == pytest.approx((30, 30, 9, 0), abs=1e-3)
    rays, found = np.zeros((32, 15, 6), np.float32), np.empty((32, 2))
    _locate_edges.py_func(rays, rays[..., 0], found)
    assert not found.any()


@given(st.floats(), st.floats())
def test_any_place_at_all_has_a_colour(u, v):
    assert colour_at(BLANK, u, v) == pytest.approx((200, 200, 200))
