"""Colours as perception compares them: a tone and two chroma values, on scales where equal steps matter alike."""

import math

from maze_plate_ros.arrays import Image, Vector
from maze_plate_ros.compiled import kernel

DARK = 50.0
"""Added to the sum of a pixel's channels, so that noise in the dark has no tone or hue to speak of."""
CHROMA_WEIGHT = 4.0


@kernel
def colour_at(image: Image, u: float, v: float) -> Vector:
    """Red, green and blue between pixels. Beyond the image its border repeats, and NaN counts as 0."""
    u, v = min(u, image.shape[1] - 1.001) if u > 0 else 0.0, min(v, image.shape[0] - 1.001) if v > 0 else 0.0
    column, row = int(u), int(v)
    right, down = u - column, v - row
    a, b, c, d = (1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down
    upper, lower = image[row], image[row + 1]
    return (
        a * upper[column, 0] + b * upper[column + 1, 0] + c * lower[column, 0] + d * lower[column + 1, 0],
        a * upper[column, 1] + b * upper[column + 1, 1] + c * lower[column, 1] + d * lower[column + 1, 1],
        a * upper[column, 2] + b * upper[column + 1, 2] + c * lower[column, 2] + d * lower[column + 1, 2],
    )


@kernel
def tone_and_chroma(red: float, green: float, blue: float) -> Vector:
    """A change of light adds to the tone and leaves the chroma. Grey has no chroma."""
    total = red + green + blue + DARK
    scale = CHROMA_WEIGHT / total
    return math.log(total), scale * (red - green), scale * (red + green - 2 * blue) / math.sqrt(3)
