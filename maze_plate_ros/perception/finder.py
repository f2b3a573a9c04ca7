"""Finding the ball in an image, in pixels, from one close-up of it."""

import math
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.perception.candidates import Box, likely_circles
from maze_plate_ros.perception.close_up import SIDE, cut_close_ups
from maze_plate_ros.perception.outline import fit_outline
from maze_plate_ros.perception.recogniser import BALL, ROUND, Recogniser

SURE_ODDS, KEEP_ODDS = 1.5, -0.5
"""The log odds needed to take something for the ball, and to go on doing so close to where it just was."""
SHORTLIST, HOPELESS_ODDS = 12, -5.0
OUTLINE_ODDS = 8.0
"""Added for each unit of roundness above the lower end of `CRISP`. It is evidence that the network has not seen."""
ROUND_SHARE, USUAL_ROUND, MOST_ROUND = 0.35, 5.0, 7.0
"""This share of the odds of being round at all is added too, counted from the usual and up to the most."""
NEARBY_RADII, NEARBY_COUNT = 4.0, 8
MAX_SLIP_RADII = 0.5
"""A ball further than this from where it was expected is searched for."""
CRISP = (0.6, 0.85)
"""Over this range of roundness, the outline's centre takes over from the network's, which is ten times coarser."""


class Find(NamedTuple):
    pixel: Point
    radius_px: float
    odds: float


class Finder:
    def __init__(self, look: Image, size_spread: float) -> None:
        """The ball's radius is expected to be within about `size_spread`, as a share, of what the caller says."""
        self._recogniser, self._size_spread = Recogniser(look), size_spread
        middle = look[SIDE // 2 - 4 : SIDE // 2 + 4, SIDE // 2 - 4 : SIDE // 2 + 4]
        red, green, blue = middle.mean(axis=(0, 1)).tolist()
        self._colour = red, green, blue

    def search(self, image: Image, box: Box, radius_px: float, count: int, least: float = SURE_ODDS) -> list[Find]:
        """All in `box` that look like the ball, the likeliest first, out of `count` candidates."""
        odds, circles = self._recogniser.examine(image, likely_circles(image, box, radius_px, self._colour, count))
        best = np.argsort(-odds[:, BALL])[:SHORTLIST]
        circles = circles[best[odds[best, BALL] > HOPELESS_ODDS]]
        if not len(circles):
            return []
        odds, circles = self._recogniser.examine_twice(image, self._recogniser.examine(image, circles)[1])
        judged = [self._judge(image, *pair, radius_px) for pair in zip(odds, circles, strict=True)]
        finds: list[Find] = []
        for find in sorted(judged, key=lambda find: -find.odds):
            if find.odds > least and all(math.dist(find.pixel, better.pixel) > radius_px for better in finds):
                finds.append(find)
        return finds

    def follow(self, image: Image, expected: Point, radius_px: float) -> Find | None:
        """The ball, if it is at or near the pixel where it is expected."""
        odds, circles = self._recogniser.examine(image, np.array([(*expected, radius_px)]))
        find = self._judge(image, odds[0], circles[0], radius_px)
        if find.odds > SURE_ODDS and math.dist(find.pixel, expected) < MAX_SLIP_RADII * radius_px:
            return find
        (u, v), reach = expected, NEARBY_RADII * radius_px
        nearby = self.search(image, (u - reach, v - reach, u + reach, v + reach), radius_px, NEARBY_COUNT, KEEP_ODDS)
        for one in (*nearby, find):
            if one.odds > (KEEP_ODDS if math.dist(one.pixel, expected) < radius_px else SURE_ODDS):
                return one
        return None

    def _judge(self, image: Image, odds: Floats, circle: Floats, radius_px: float) -> Find:
        """Weigh the network's odds with the outline and the size."""
        u, v, radius = circle.tolist()
        fine_u, fine_v, _, roundness = fit_outline(image, u, v, radius)
        agrees = math.dist((fine_u, fine_v), (u, v)) < MAX_SLIP_RADII * radius
        crisp = min(roundness * agrees, CRISP[1]) - CRISP[0]
        misfit = (math.log(radius / radius_px) / self._size_spread) ** 4
        share = max(crisp, 0.0) / (CRISP[1] - CRISP[0])
        pixel = u + share * (fine_u - u), v + share * (fine_v - v)
        ball_odds, round_odds = float(odds[BALL]), min(float(odds[ROUND]), MOST_ROUND) - USUAL_ROUND
        return Find(pixel, radius, ball_odds + ROUND_SHARE * round_odds + OUTLINE_ODDS * crisp - misfit)


def load_kernels(image: Image) -> None:
    """For images laid out like this one. It takes seconds the first time, which a moving plate could not wait."""
    cut_close_ups(image, likely_circles(image, (0.0, 0.0, 1.0, 1.0), 4.0, (0.0, 0.0, 0.0), 1))
    fit_outline(image, 0.0, 0.0, 4.0)
