"""The plate's pose from four stickers of one colour.

Nothing tells one sticker from another, so of the ways in which they fit, the one nearest to the last pose counts.
"""

import cmath
import itertools
import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Vector
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.candidates import likely_circles
from maze_plate_ros.perception.colour import colour_at, tone_and_chroma
from maze_plate_ros.rig.lens import Lens, pixel_of_point
from maze_plate_ros.rig.rig_file import Stickers

SAMPLES = 19
"""Along each side of a window twice as wide as a sticker."""
MIDDLE = SAMPLES // 2
MIN_CONTRAST = 0.3
"""Between a sticker and its surroundings, as a share of its own chroma."""
AREA_RANGE = (0.3, 3.5)
MIN_WHOLE = 0.62
"""A sticker with less than this share of the others' area is partly covered."""
CANDIDATES = 12
MATCH_SHARE, MAX_MISS_SHARE = 0.12, 0.008
"""Of the distance across the stickers: how far one may be from a flat view's place, and from the fitted pose's."""
MAX_TURN_OF_THREE_RAD, MAX_MOVE_OF_THREE = 0.5, 0.08
"""Any three blobs fit some pose, so it must be near the last one. The move is a share of the camera's distance."""


class StickerTracker:
    def __init__(self, stickers: Stickers, centres: Floats, lens: Lens, likely_pose: Floats) -> None:
        """`centres` is (4, 3) in the board frame."""
        self._size_m, self._centres, self._lens = stickers.size_m, centres, lens
        red, green, blue = map(float, stickers.colour)
        self._colour, self._pose = (red, green, blue), likely_pose

    def locate(self, image: Image) -> Floats | None:
        """The (4, 4) pose of the board frame in the camera's, or None if three stickers are not seen."""
        expected = self._circles(self._pose)
        seen = _centred(image, expected, self._colour)
        seen[seen[:, 2] < MIN_WHOLE * np.sort(seen[:, 2])[2], 2] = 0
        pose = self._fit(seen, self._pose)
        if pose is None:
            pose = self._search(image, expected)
        if pose is not None:
            self._pose = pose
        return pose

    def _circles(self, pose: Floats) -> Floats:
        """Each sticker's u, v and half width."""
        pixels = [pixel_of_point(self._lens.packed, pose, x, y, z) for x, y, z in self._centres.tolist()]
        return np.column_stack([pixels, self._size_m / 2 * self._lens.fx / (self._centres @ pose[2, :3] + pose[2, 3])])

    def _search(self, image: Image, expected: Floats) -> Floats | None:
        frame = (0.0, 0.0, float(self._lens.width), float(self._lens.height))
        blobs = _centred(
            image, likely_circles(image, frame, expected[:, 2].mean(), self._colour, CANDIDATES), self._colour
        )
        blobs = blobs[blobs[:, 2] > 0]
        places, layout = blobs[:, 0] + 1j * blobs[:, 1], expected[:, 0] + 1j * expected[:, 1]
        ways = {}
        for (one, other), side in itertools.product(itertools.permutations(places, 2), range(4)):
            turn = (other - one) / (layout[side] - layout[side - 1])
            if 0.6 < abs(turn) < 1.6:
                gaps = np.abs(one + turn * (layout - layout[side - 1]) - places[:, None])
                near = gaps.min(axis=0) < MATCH_SHARE * abs(turn * (layout[2] - layout[0]))
                ways[tuple(np.where(near, gaps.argmin(axis=0), -1))] = (-near.sum(), abs(cmath.phase(turn)), turn)
        for way, (_, _, turn) in sorted(ways.items(), key=lambda item: item[1][:2]):
            guess = self._pose.copy()
            guess[:3] = cv2.Rodrigues(np.array([0, 0, cmath.phase(turn)]))[0] @ guess[:3]
            seen = np.vstack([blobs, np.zeros(3)])[list(way)]
            if (pose := self._fit(seen, guess)) is not None:
                return pose
        return None

    def _fit(self, seen: Floats, guess: Floats) -> Floats | None:
        """`seen` holds each sticker's u, v and area, which is 0 for one to leave out."""
        whole = seen[:, 2] > 0
        if whole.sum() < 3:
            return None
        turn, shift = cv2.solvePnPRefineLM(
            self._centres[whole],
            seen[whole, :2],
            self._lens.matrix,
            np.array(self._lens.distortion),
            cv2.Rodrigues(guess[:3, :3])[0],
            guess[:3, 3:].copy(),
        )
        pose, last, middle = np.eye(4), self._pose, np.append(self._centres.mean(axis=0), 1)
        pose[:3, :3], pose[:3, 3] = cv2.Rodrigues(turn)[0], shift[:, 0]
        circles = self._circles(pose)
        miss = np.hypot(*(circles - seen)[whole, :2].T).max() / math.dist(circles[0, :2], circles[2, :2])
        turned = np.linalg.norm(cv2.Rodrigues(pose[:3, :3] @ last[:3, :3].T)[0])
        moved = math.dist(pose @ middle, last @ middle) / (last @ middle)[2]
        likely = whole.all() or (turned < MAX_TURN_OF_THREE_RAD and moved < MAX_MOVE_OF_THREE)
        return pose if likely and miss < MAX_MISS_SHARE and pose[2, 2] < -0.7 else None


@kernel
def _centred(image: Image, circles: Floats, colour: Vector) -> Floats:
    """The u, v and area of the sticker at each circle. The area is a share of the circle's square, or 0 for none."""
    blobs, vivid = np.zeros((len(circles), 3)), np.empty((SAMPLES, SAMPLES))
    for i in range(len(circles)):
        u, v, area = circles[i, 0], circles[i, 1], 1.0
        for _ in range(3):
            step = 4 * circles[i, 2] * math.sqrt(min(max(area, AREA_RANGE[0]), AREA_RANGE[1])) / SAMPLES
            _sample_vividness(image, u, v, step, colour, vivid)
            across, down, count = _centroid(vivid)
            u, v, area = u + step * across, v + step * down, count * (step / 2 / circles[i, 2]) ** 2
        blobs[i, 0], blobs[i, 1], blobs[i, 2] = u, v, area * (AREA_RANGE[0] < area < AREA_RANGE[1])
    return blobs


@kernel
def _sample_vividness(image: Image, u: float, v: float, step: float, colour: Vector, vivid: Floats) -> None:
    """0 for grey and 1 for `colour`. Another hue, or a much deeper one, counts for less."""
    _, own_a, own_b = tone_and_chroma(colour[0], colour[1], colour[2])
    own_a, own_b = own_a / (own_a**2 + own_b**2), own_b / (own_a**2 + own_b**2)
    for row in range(SAMPLES):
        for column in range(SAMPLES):
            red, green, blue = colour_at(image, u + (column - MIDDLE) * step, v + (row - MIDDLE) * step)
            _, a, b = tone_and_chroma(red, green, blue)
            along, across = a * own_a + b * own_b, a * own_b - b * own_a
            vivid[row, column] = along - max(abs(across) - 0.5, 0.0) - 2 * max(along - 1.5, 0.0)


@kernel
def _centroid(vivid: Floats) -> tuple[float, float, float]:
    """In samples: the offset from the middle, and the area, of what is more vivid than the border."""
    ground = (vivid[0].mean() + vivid[-1].mean() + vivid[:, 0].mean() + vivid[:, -1].mean()) / 4
    contrast = vivid[MIDDLE - 2 : MIDDLE + 3, MIDDLE - 2 : MIDDLE + 3].mean() - ground
    if contrast < MIN_CONTRAST:
        return 0.0, 0.0, 0.0
    area = across = down = 0.0
    for row in range(SAMPLES):
        for column in range(SAMPLES):
            weight = min(max(2 * (vivid[row, column] - ground) / contrast - 0.5, 0.0), 1.0)
            area, across, down = area + weight, across + weight * (column - MIDDLE), down + weight * (row - MIDDLE)
    return across / area, down / area, area
