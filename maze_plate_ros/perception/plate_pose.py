"""The plate's pose from its corner markers.

ArUco detection finds the plate. After that, each frame only measures how far the markers' edges
have moved, at a few dozen points, so its cost does not grow with the image.
"""

import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.colour import colour_at
from maze_plate_ros.rig.lens import Lens, pixel_of_point
from maze_plate_ros.rig.markers import DICTIONARY, MARKER_CELLS, marker_corners
from maze_plate_ros.rig.urdf import Mechanism

PROBE_SPOTS = (0.25, 0.42, 0.58, 0.75)
"""Where along each marker edge it is probed."""
MAX_REACH_PX = 30
MIN_CONTRAST = 20.0
MAX_MISS_PX = 1.0
MIN_FITTING_SHARE = 0.6
"""More than two markers' worth of probes must fit the pose."""


class PoseTracker:
    def __init__(self, mechanism: Mechanism, lens: Lens) -> None:
        self._lens, self._corners = lens, marker_corners(mechanism)
        self._detector = cv2.aruco.ArucoDetector(DICTIONARY)
        first, edge = self._corners, np.roll(self._corners, -1, axis=1) - self._corners
        cell_along = edge / MARKER_CELLS
        self._probes = np.concatenate([np.dstack([first + s * edge, cell_along]) for s in PROBE_SPOTS]).reshape(-1, 4)
        self._pose: Floats | None = None

    def locate(self, image: Image) -> Floats | None:
        """The (4, 4) pose of the board frame in the camera's, or None if the markers are not seen."""
        if self._pose is None or not _follow_edges(image, self._lens.packed, self._probes, self._pose):
            self._pose = self._detect(image)
        return self._pose

    def _detect(self, image: Image) -> Floats | None:
        corners, ids, _ = self._detector.detectMarkers(image)
        found = {} if ids is None else dict(zip(ids.ravel().tolist(), corners, strict=True))
        seen = [marker for marker in range(len(self._corners)) if marker in found]
        if len(seen) < 3:
            return None
        points = np.pad(self._corners[seen].reshape(-1, 2), ((0, 0), (0, 1)))
        pixels = np.concatenate([found[marker][0] for marker in seen])
        solved, turn, shift = cv2.solvePnP(points, pixels, self._lens.matrix, np.array(self._lens.distortion))
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = cv2.Rodrigues(turn)[0], shift[:, 0]
        return pose if solved and _follow_edges(image, self._lens.packed, self._probes, pose) else None


@kernel
def _find_edge(image: Image, u: float, v: float, nu: float, nv: float, reach: int, rises: Floats) -> float:
    """How many pixels along (nu, nv) the strongest step from dark to bright lies; NaN if there is none."""
    previous, best = colour_at(image, u - (reach + 2) * nu, v - (reach + 2) * nv)[1], 2
    for i in range(2 * reach + 4):
        value = colour_at(image, u + (i - reach - 1) * nu, v + (i - reach - 1) * nv)[1]
        rises[i], previous = max(value - previous, 0.0), value
    for i in range(2, 2 * reach + 2):
        if rises[i] > rises[best]:
            best = i
    contrast = moment = 0.0
    for i in range(best - 2, best + 3):
        contrast += rises[i]
        moment += rises[i] * (i - reach - 1.5)
    return moment / contrast if contrast > MIN_CONTRAST else math.nan


@kernel
def _follow_edges(image: Image, lens: Floats, probes: Floats, pose: Floats) -> bool:
    """Move `pose` until the markers' outlines lie on the image's edges. Returns whether they do."""
    edges, rises = np.empty((len(probes), 4)), np.empty(2 * MAX_REACH_PX + 4)
    for wide in (True, False):
        for i in range(len(probes)):
            x, y = probes[i, 0], probes[i, 1]
            u, v = pixel_of_point(lens, pose, x, y, 0.0)
            next_u, next_v = pixel_of_point(lens, pose, x + probes[i, 2], y + probes[i, 3], 0.0)
            cell_px = math.sqrt((next_u - u) ** 2 + (next_v - v) ** 2)
            if not 0.5 < cell_px < 1e4:
                return False
            nu, nv = (next_v - v) / cell_px, (u - next_u) / cell_px
            reach = min(math.ceil(cell_px), MAX_REACH_PX) if wide else 2
            offset = _find_edge(image, u, v, nu, nv, reach, rises)
            edges[i, 0], edges[i, 1], edges[i, 2], edges[i, 3] = u + offset * nu, v + offset * nv, nu, nv
        _improve(lens, probes, edges, pose, 4.0 if wide else MAX_MISS_PX)
        fitting = _improve(lens, probes, edges, pose, MAX_MISS_PX)
    return fitting >= MIN_FITTING_SHARE * len(probes)


@kernel
def _improve(lens: Floats, probes: Floats, edges: Floats, pose: Floats, scale_px: float) -> int:
    """One Gauss-Newton step that discounts misses over `scale_px`. Returns how many probes were within it."""
    system, slope, fitting = np.zeros((6, 7)), np.empty(7), 0
    for i in range(len(probes)):
        x, y = probes[i, 0], probes[i, 1]
        u, v = pixel_of_point(lens, pose, x, y, 0.0)
        miss = (edges[i, 0] - u) * edges[i, 2] + (edges[i, 1] - v) * edges[i, 3]
        if math.isnan(miss):
            continue
        fitting += abs(miss) < scale_px
        px, py, pz = pose[0, 0] * x + pose[0, 1] * y, pose[1, 0] * x + pose[1, 1] * y, pose[2, 0] * x + pose[2, 1] * y
        depth = pz + pose[2, 3]
        gx, gy = lens[0] * edges[i, 2] / depth, lens[1] * edges[i, 3] / depth
        gz = -(gx * (px + pose[0, 3]) + gy * (py + pose[1, 3])) / depth
        slope[0], slope[1], slope[2] = py * gz - pz * gy, pz * gx - px * gz, px * gy - py * gx
        slope[3], slope[4], slope[5], slope[6] = gx, gy, gz, miss
        weight = 1 / (1 + (miss / scale_px) ** 4)
        for row in range(6):
            for column in range(7):
                system[row, column] += weight * slope[row] * slope[column]
    for row in range(6):  # Gauss-Jordan: Numba's own solver would need SciPy at run time.
        system[row, row] += 1e-3
        for other in range(6):
            if other != row:
                factor = system[other, row] / system[row, row]
                for column in range(7):
                    system[other, column] -= factor * system[row, column]
    for row in range(6):
        slope[row] = system[row, 6] / system[row, row]
    for axis in range(3):
        pose[axis, 3] += slope[3 + axis]
        cos, sin, a, b = math.cos(slope[axis]), math.sin(slope[axis]), (axis + 1) % 3, (axis + 2) % 3
        for column in range(3):
            first, second = pose[a, column], pose[b, column]
            pose[a, column], pose[b, column] = cos * first - sin * second, sin * first + cos * second
    return fitting
