"""Close-ups: small square pictures around a place in an image, scaled so that the ball has one size in all."""

import numpy as np

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.colour import colour_at

SIDE = 24
HALF_WIDTH = 2.0
"""In ball radii."""


@kernel
def cut_close_ups(image: Image, circles: Floats) -> Floats:
    """(n, SIDE, SIDE, 3) for (n, 3) u, v and radius. Each value is the mean of four samples."""
    close_ups = np.zeros((len(circles), SIDE, SIDE, 3), np.float32)
    for i in range(len(circles)):
        step = HALF_WIDTH * circles[i, 2] / SIDE
        left, top = circles[i, 0] - (SIDE - 0.5) * step, circles[i, 1] - (SIDE - 0.5) * step
        for row in range(2 * SIDE):
            for column in range(2 * SIDE):
                red, green, blue = colour_at(image, left + column * step, top + row * step)
                pixel = close_ups[i, row // 2, column // 2]
                pixel[0], pixel[1], pixel[2] = pixel[0] + red / 4, pixel[1] + green / 4, pixel[2] + blue / 4
    return close_ups
