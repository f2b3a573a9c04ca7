"""Drawing things that lie on the board over a camera's picture."""

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Point
from maze_plate_ros.board.picture import GOAL, ROUTE, START, Colour
from maze_plate_ros.rig.lens import Lens, pixels_of_points

ESTIMATE, EDGE = (255, 255, 255), (30, 30, 30)
AHEAD_S = 0.15
"""The line from the ball shows where its speed would take it in this time."""
VALUE_COLOURS = ((70, 0, 130), (30, 110, 240), (20, 210, 170), (240, 255, 70))
"""From the lowest value to the highest. The dashboard's key repeats them."""
TILE_SHARE, TILE_SHADES, TILE_OPACITY = 0.8, 64, 0.5
_PALETTE = cv2.resize(np.array([VALUE_COLOURS], np.uint8), (TILE_SHADES, 1))[0].tolist()
_SHIFT = 4


class Overlay:
    def __init__(self, image: Image, lens: Lens, pose: Floats, ball_radius_m: float) -> None:
        """Draws on `image`, in which the board frame has `pose`."""
        self._image, self._lens, self._pose, self._radius_m = image, lens, pose, ball_radius_m
        self._radius = round(2**_SHIFT * ball_radius_m * lens.fx / pose[2, 3])

    def values(self, centres: Floats, shares: Floats, cell_m: float, ball: Point | None) -> None:
        """Tints the cells at `centres` by their values, which run from 0 to 1. The ball keeps its colour."""
        corners = centres[:, None] + TILE_SHARE * cell_m / 2 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        tiles, tinted = self._fixed(corners.reshape(-1, 2)).reshape(-1, 4, 2), self._image.copy()
        shades = np.rint(shares * (TILE_SHADES - 1)).astype(int)
        for shade in np.unique(shades):
            cv2.fillPoly(tinted, list(tiles[shades == shade]), _PALETTE[shade], shift=_SHIFT)
        if ball:
            spared, (here,) = np.zeros(tinted.shape[:2], np.uint8), self._fixed(np.array([ball]), self._radius_m)
            cv2.copyTo(self._image, cv2.circle(spared, here.tolist(), self._radius, 1, -1, shift=_SHIFT), tinted)
        cv2.addWeighted(tinted, TILE_OPACITY, self._image, 1 - TILE_OPACITY, 0, self._image)

    def route(self, points: Floats, width_px: int = 1) -> None:
        """With a ring at its end."""
        self.path(points, ROUTE, width_px)
        for goal in self._fixed(points[-1:]).tolist():
            cv2.circle(self._image, goal, self._radius, GOAL, 2, cv2.LINE_AA, _SHIFT)

    def trail(self, points: Floats, width_px: int = 1) -> None:
        self.path(points, START, width_px)

    def path(self, points: Floats, colour: Colour, width_px: int) -> None:
        cv2.polylines(self._image, [self._fixed(points)], False, colour, width_px, cv2.LINE_AA, _SHIFT)

    def shape(self, outline: Floats, colour: Colour) -> None:
        """Filled, with a dark edge so that it shows on any floor."""
        corners = [self._fixed(outline)]
        cv2.fillPoly(self._image, corners, colour, cv2.LINE_AA, _SHIFT)
        cv2.polylines(self._image, corners, True, EDGE, 1, cv2.LINE_AA, _SHIFT)

    def estimate(self, position: Point, velocity: Point) -> None:
        here, ahead = self._fixed(position + np.outer((0, AHEAD_S), velocity), self._radius_m).tolist()
        cv2.circle(self._image, here, round(1.25 * self._radius), ESTIMATE, 1, cv2.LINE_AA, _SHIFT)
        cv2.line(self._image, here, ahead, ESTIMATE, 2, cv2.LINE_AA, _SHIFT)

    def _fixed(self, points: Floats, height_m: float = 0.0) -> np.ndarray:
        pixels = pixels_of_points(self._lens.packed, self._pose, np.ascontiguousarray(points, float), height_m)
        return np.asarray(np.rint(2**_SHIFT * pixels), np.int32)
