"""A quick look at the board, to notice that it has changed without reading it."""

from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.colour import colour_at, tone_and_chroma
from maze_plate_ros.rig.lens import pixel_of_point
from maze_plate_ros.scanning.view import View

STEP_M, MAX_SIDE = 0.0015, 300
SHIFT_STEPS = 7
"""Things below the walls' tops seem to move within a square of this many steps as the plate tilts."""
PLAIN_CHANGE = 0.14
"""In tone or chroma."""
MIN_CHANGED = 4
BARE_STEPS, BARE_RANGE, MAX_SHADE = 1, 0.14, 0.5
BALL_RADII = 2.8
"""The ball and its shadow."""


class Glance(NamedTuple):
    colours: Floats
    """(rows, columns, 3) tone and chroma at the height of the walls' tops, less their medians."""
    ball: tuple[int, int, int] | None
    """Its column, row and reach."""
    step_m: float

    @classmethod
    def of(cls, image: Image, view: View, height_m: float, ball: Point | None, ball_radius_m: float) -> "Glance":
        step = max(STEP_M, max(view.size) / MAX_SIDE)
        colours = np.empty((int(view.size[1] / step), int(view.size[0] / step), 3), np.float32)
        _sample(image, view.lens.packed, view.pose, step, height_m, colours)
        colours -= np.median(colours[::5, ::5], axis=(0, 1))
        reach = int(BALL_RADII * ball_radius_m / step)
        return cls(colours, ball and (int(ball[0] / step), int(ball[1] / step), reach), step)

    def against(self, floor: list[Point]) -> "Glance":
        """Less the colour of the floor at these points. The median is not that where blocks cover half the board."""
        usual = np.median([self.colours[self._index(point)] for point in floor] or [np.zeros(3)], axis=0)
        return self._replace(colours=self.colours - usual)

    def _index(self, point: Point) -> tuple[int, int]:
        rows, columns, _ = self.colours.shape
        column, row = (int(value / self.step_m) for value in point)
        return min(max(row, 0), rows - 1), min(max(column, 0), columns - 1)

    def is_bare(self, point: Point) -> bool:
        """Whether nothing shows around a point but an even stretch of floor."""
        row, column = self._index(point)
        near = self.colours[
            max(row - BARE_STEPS, 0) : row + BARE_STEPS + 1, max(column - BARE_STEPS, 0) : column + BARE_STEPS + 1
        ]
        return bool(np.ptp(near, axis=(0, 1)).max() < BARE_RANGE and np.abs(near).max() < MAX_SHADE)

    def differs_from(self, other: "Glance") -> bool:
        changed = _stands_out(self.colours, other.colours) | _stands_out(other.colours, self.colours)
        for column, row, reach in filter(None, (self.ball, other.ball)):
            cv2.circle(changed, (column, row), reach, (0,), -1)
        inside = np.s_[SHIFT_STEPS // 2 : -(SHIFT_STEPS // 2)]  # The rim's side comes and goes.
        return cv2.countNonZero(changed[inside, inside]) >= MIN_CHANGED


def _stands_out(colours: Floats, before: Floats) -> Image:
    """Where a colour lies well outside the range of those that were near it."""
    square = np.ones((SHIFT_STEPS, SHIFT_STEPS), np.uint8)
    least, most = cv2.erode(before, square), cv2.dilate(before, square)
    margin = PLAIN_CHANGE + (most - least)
    return ~np.asarray(cv2.inRange(colours, least - margin, most + margin), np.uint8)


@kernel
def _sample(image: Image, lens: Floats, pose: Floats, step: float, height: float, colours: Floats) -> None:
    for row in range(colours.shape[0]):
        for column in range(colours.shape[1]):
            u, v = pixel_of_point(lens, pose, (column + 0.5) * step, (row + 0.5) * step, height)
            red, green, blue = colour_at(image, u, v)
            colours[row, column, 0], colours[row, column, 1], colours[row, column, 2] = tone_and_chroma(
                red, green, blue
            )
