"""The ball in pictures from PyBullet's own renderer, from one click a series."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from ball_trials import every_case, photo_series
from studio import BALLS, FINISHES

from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.footage import PixelTracker

pytestmark = pytest.mark.acceptance

FIRST_SEED = 5000


def group_of(ball, finish, grey):
    """A ball is camouflaged if the camera sees its colour within 0.2 of the floor's in every channel."""
    difference = np.subtract((0.4, 0.4, 0.4) if ball == "steel" else BALLS[ball], FINISHES[finish][0])
    if np.abs(difference @ (0.3, 0.59, 0.11) if grey else difference).max() < 0.2:
        return "camouflaged"
    return "grey camera" if grey else "steel" if ball == "steel" else "colour"


def test_the_ball_in_unrelated_photographs():
    counts, errors = defaultdict(Counter), defaultdict(list)
    for seed, (ball, finish, kind, grey) in enumerate(every_case(), FIRST_SEED):
        group, series = group_of(ball, finish, grey), photo_series(seed, ball, finish, kind, grey, 15, 15)
        first = next(series)
        try:
            tracker = PixelTracker(first.image, tuple(np.add(first.pixel, (2, -3))))
        except InputError:
            counts[group]["clicks refused"] += 1
            continue
        for image, shot, truth in series:
            find = tracker.locate(image, follows=False)
            miss = math.dist(shot.on_board(find.pixel), truth) if find and truth else math.inf
            errors[group] += [miss] * (miss < 0.003)
            outcome = "found" if miss < 0.003 else "wrong" if find else "missed"
            counts[group][outcome if truth else "false" if find else "empty"] += 1
    for group, count in counts.items():
        print(group, dict(count), f"{1000 * np.sqrt(np.mean(np.square(errors[group]))):.2f} mm RMS")
    total = sum(counts.values(), Counter())
    assert np.sqrt(np.mean(np.square(np.concatenate(list(errors.values()))))) < 0.001
    assert total["false"] < 0.001 * total["empty"]
    total -= counts["camouflaged"]
    assert total["found"] >= 0.995 * (total["found"] + total["missed"] + total["wrong"])
