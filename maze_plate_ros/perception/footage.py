"""The ball in photographs and videos, in pixels. It needs no markers and no rig."""

import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Image, Point
from maze_plate_ros.perception.finder import Find, Finder
from maze_plate_ros.perception.look import STILL_COUNT, STILL_SPREAD, learn_look

MARK = (255, 0, 255)


class PixelTracker:
    def __init__(self, image: Image, click: Point) -> None:
        look, find = learn_look(image, click)
        self._finder = Finder(look, STILL_SPREAD)
        self._radius_share = find.radius_px / math.sqrt(image.size)
        self._trail: list[Find] = []

    def locate(self, image: Image, follows: bool) -> Find | None:
        """`follows` says that the image is the frame after the last one."""
        radius_px, find = self._radius_share * math.sqrt(image.size), None
        self._trail = self._trail[-2:] if follows else []
        if self._trail:
            (u0, v0), (u1, v1) = self._trail[0].pixel, self._trail[-1].pixel
            find = self._finder.follow(image, (2 * u1 - u0, 2 * v1 - v0), radius_px)
        if not find:
            whole = (0.0, 0.0, float(image.shape[1]), float(image.shape[0]))
            self._trail, find = [], next(iter(self._finder.search(image, whole, radius_px, STILL_COUNT)), None)
        self._trail += [find] if find else []
        return find


def annotated(image: Image, find: Find | None) -> Image:
    """A copy with the ball ringed."""
    copy, width = image.copy(), max(min(image.shape[:2]) // 240, 1)
    if find:
        centre = np.rint(16 * np.array(find.pixel)).astype(int).tolist()
        cv2.circle(copy, centre, round(16 * 1.4 * find.radius_px), MARK, width, cv2.LINE_AA, 4)
        cv2.circle(copy, centre, 16 * width // 2, MARK, -1, cv2.LINE_AA, 4)
    text = "ball at {:.1f}, {:.1f}".format(*find.pixel) if find else "no ball"
    cv2.putText(copy, text, (4 * width, 11 * width), cv2.FONT_HERSHEY_SIMPLEX, 0.3 * width, MARK, width, cv2.LINE_AA)
    return copy
