"""Unrelated photographs of one ball on one board, among things that could be taken for it."""

import math
from typing import NamedTuple

import numpy as np
from helpers import RADIUS
from studio import BALLS, FINISHES, Shot, Studio, free_spot, random_shot

from maze_plate_ros.board.generators import generate


class Photo(NamedTuple):
    image: np.ndarray
    shot: Shot
    ball: tuple | None

    @property
    def pixel(self):
        return self.shot.pixel(*self.ball, RADIUS)


def photo_series(seed, ball, finish, kind, grey=False, with_ball=9, without=3):
    """The camera, the lamp and the white balance differ in each photograph. The first is the one to click on."""
    rng, board = np.random.default_rng(seed), generate(kind, seed)
    with Studio(board, finish, ball, seed) as studio:
        taken = []

        def spot(room):
            while (place := free_spot(rng, board)) and any(math.dist(place, other) < room for other in taken):
                pass
            return place

        own = (0.4, 0.4, 0.4) if ball == "steel" else np.multiply(BALLS[ball], 0.85)
        for colour, sides, half in ((own, 4, 0.005), ((1, 0.4, 0.6), 32, 0.005), ((0.2, 0.8, 0.3), 32, RADIUS)):
            taken.append(spot(0.02))
            studio.sticker(taken[-1], half, colour, sides)
        for marker, x in enumerate((-0.02, board.size[0] + 0.02)):
            studio.marker(marker, (x, 0.02), 0.02)
        for index in range(1 + with_ball + without):
            shot, place = random_shot(rng, board.size, grey=grey), spot(0.013)
            tip, middle = rng.uniform(0, board.size), np.divide(board.size, 2)
            finger = tip + np.outer(np.linspace(0, 0.15, 30), (tip - middle) / math.dist(tip, middle))
            reaching = index % 2 and np.hypot(*(finger - place).T).min() > 0.025
            place = place if index <= with_ball else None
            yield Photo(studio.photograph(shot, place, fingertip=tuple(tip) if reaching else None), shot, place)


def every_case():
    """Each ball on each finish, in colour and in grey."""
    kinds = ("maze", "labyrinth", "maze", "labyrinth", "blocks", "labyrinth", "maze")
    cases = [(ball, finish, grey) for grey in (False, True) for ball in BALLS for finish in FINISHES]
    return [(ball, finish, kinds[index % len(kinds)], grey) for index, (ball, finish, grey) in enumerate(cases)]
