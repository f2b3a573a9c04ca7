"""The ball's position on the board, from frame to frame."""

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.perception.finder import Find, Finder
from maze_plate_ros.rig.lens import Lens, pixel_of_point, point_of_pixel

SIZE_SPREAD = 0.2
SEARCH_COUNT = 80


class BallTracker:
    def __init__(self, lens: Lens, board_size: Point, radius_m: float, look: Image) -> None:
        self._lens, self._size, self._radius = lens, board_size, radius_m
        self._finder = Finder(look, SIZE_SPREAD)
        self._last: Point | None = None
        self._step = (0.0, 0.0)
        self.pixel: Point | None = None

    def locate(self, image: Image, pose: Floats) -> Point | None:
        """The ball's centre in the board frame. It is sought where it was heading, then on the whole board."""
        last, (width, height) = self._last, self._size
        if last:
            x, y = last[0] + self._step[0], last[1] + self._step[1]
            find = self._finder.follow(image, self._pixel_of(pose, x, y), self._radius_px(pose, x, y))
            if find and (ball := self._take(find, pose)):
                self._step = ball[0] - last[0], ball[1] - last[1]
                return ball
        self._last, self.pixel, self._step = None, None, (0.0, 0.0)
        outline = np.array([self._pixel_of(pose, x, y) for x in (0, width / 2, width) for y in (0, height / 2, height)])
        frame = (self._lens.width, self._lens.height)
        (left, top), (right, bottom) = np.clip([outline.min(axis=0), outline.max(axis=0)], 0, frame).tolist()
        radius_px = self._radius_px(pose, width / 2, height / 2)
        finds = self._finder.search(image, (left, top, right, bottom), radius_px, SEARCH_COUNT)
        return next(filter(None, (self._take(find, pose) for find in finds)), None)

    def _take(self, find: Find, pose: Floats) -> Point | None:
        """Where the find is on the board, if it is on it."""
        x, y = point_of_pixel(self._lens.packed, pose, *find.pixel, self._radius)
        if not (0 <= x <= self._size[0] and 0 <= y <= self._size[1]):
            return None
        self._last, self.pixel = (x, y), find.pixel
        return self._last

    def _pixel_of(self, pose: Floats, x: float, y: float) -> Point:
        return pixel_of_point(self._lens.packed, pose, float(x), float(y), self._radius)

    def _radius_px(self, pose: Floats, x: float, y: float) -> float:
        along_x, along_y, along_z, origin = pose[2].tolist()
        return float(self._radius * self._lens.fx / (along_x * x + along_y * y + along_z * self._radius + origin))
