"""Photographs of a board from PyBullet's own renderer, which shares no code with the simulated camera.

A `Studio` is one board in one set of colours. A `Shot` is one placing of the camera and the lamp.
"""

import math
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
import pybullet
from helpers import RADIUS, distance_to_segments

UNIT = 10.0
SIZE = (640, 480)
WALL_HEIGHT, RIM, MARGIN = 0.008, 0.004, 0.05
SKIN = (0.85, 0.62, 0.5)
FINISHES = {  # floor, walls, what shows through the holes
    "wood": ((0.9, 0.78, 0.58), (0.45, 0.3, 0.18), (0.04, 0.03, 0.03)),
    "white": ((0.92, 0.92, 0.92), (0.1, 0.1, 0.11), (0.05, 0.4, 0.65)),
    "grey": ((0.72, 0.74, 0.76), (0.2, 0.3, 0.6), (0.03, 0.03, 0.03)),
    "dark": ((0.25, 0.27, 0.3), (0.92, 0.9, 0.85), (0.02, 0.02, 0.02)),
    "green": ((0.35, 0.6, 0.4), (0.95, 0.85, 0.5), (0.02, 0.02, 0.02)),
}
BALLS = {
    "red": (0.85, 0.12, 0.1),
    "orange": (1.0, 0.5, 0.1),
    "yellow": (0.9, 0.8, 0.15),
    "blue": (0.12, 0.3, 0.9),
    "purple": (0.55, 0.2, 0.65),
    "white": (1.0, 1.0, 1.0),
    "black": (0.13, 0.13, 0.13),
    "steel": (1.0, 1.0, 1.0),
}


@dataclass(frozen=True)
class Shot:
    rotation: np.ndarray
    """With `shift`, takes board points into OpenCV's camera frame."""
    shift: np.ndarray
    focal: float = 700.0
    lamp: tuple = (0.3, -0.2, 1.0)
    ambient: float = 0.55
    gains: tuple = (1.0, 1.0, 1.0)
    falloff: tuple = (0.0, 0.0)
    penumbra_px: float = 2.0
    blur_px: float = 0.6
    noise: float = 2.0
    quality: int = 90
    grey: bool = False
    size: tuple = SIZE

    @property
    def matrix(self):
        return np.array([[self.focal, 0, self.size[0] / 2 - 0.5], [0, self.focal, self.size[1] / 2 - 0.5], [0, 0, 1]])

    def resized(self, scale):
        return replace(self, focal=scale * self.focal, size=tuple(round(scale * side) for side in self.size))

    def pixel(self, x, y, z=0.0):
        u, v, w = self.matrix @ (self.rotation @ (x, y, z) + self.shift)
        return u / w, v / w

    def on_board(self, pixel, z=RADIUS):
        ray, eye = self.rotation.T @ np.linalg.solve(self.matrix, (*pixel, 1)), -self.rotation.T @ self.shift
        return tuple((eye + ray * (z - eye[2]) / ray[2])[:2])

    def corners(self, size):
        return [self.pixel(x * size[0], y * size[1]) for x, y in ((0, 0), (1, 0), (1, 1), (0, 1))]


def random_shot(rng, size, **fixed):
    """Up to 15 degrees off the vertical, in any light. The board and a margin around it are in view."""
    while True:
        turn = np.radians([*rng.uniform(-11, 11, 2), rng.uniform(-12, 12)])
        rotation, focal = cv2.Rodrigues(turn)[0] @ np.diag([1.0, -1, -1]), rng.uniform(560, 900)
        distance = focal * max(size[0] / SIZE[0], size[1] / SIZE[1]) * rng.uniform(1.2, 1.55)
        shift = np.array([*rng.uniform(-0.012, 0.012, 2), distance]) - rotation @ (size[0] / 2, size[1] / 2, 0)
        heading, lean, warmth = rng.uniform(0, math.tau), rng.uniform(0.1, 0.8), rng.uniform(-0.16, 0.16)
        shot = Shot(
            rotation,
            shift,
            focal,
            lamp=(lean * math.cos(heading), lean * math.sin(heading), 1.0),
            ambient=rng.uniform(0.45, 0.7),
            gains=tuple(rng.uniform(0.55, 1.05) * np.array([1 + warmth, 1, 1 - warmth])),
            falloff=tuple(rng.uniform(-0.2, 0.2, 2)),
            penumbra_px=rng.uniform(0.5, 4),
            blur_px=rng.uniform(0.4, 1.2),
            noise=rng.uniform(1, 4),
            quality=int(rng.integers(55, 96)),
        )
        corners = np.array(shot.corners(size))
        if (corners > 16).all() and (corners < np.subtract(SIZE, 16)).all():
            return replace(shot, **fixed)


def free_spot(rng, board):
    """A place where the ball could rest; about a third of them touch a wall."""
    while True:
        spot = rng.uniform(RADIUS, np.subtract(board.size, RADIUS))
        gap = distance_to_segments(spot[None], board.walls).min(initial=1) - board.wall_thickness / 2 - RADIUS
        in_block = board.grid and board.grid.blocked[board.grid.cell_at(spot)[::-1]]
        over_hole = (np.hypot(*(board.holes[:, :2] - spot).T) < board.holes[:, 2]).any()
        if gap > 0 and not in_block and not over_hole and (gap < 0.001 or rng.random() < 0.6):
            return tuple(spot)


class Studio:
    """Use it in a `with` block."""

    def __init__(self, board, finish="wood", ball="red", seed=0):
        self._client, self._rng = pybullet.connect(pybullet.DIRECT), np.random.default_rng(seed)
        self._folder, self._board = tempfile.TemporaryDirectory(), board
        floor, wall, beneath = FINISHES[finish]
        width, height = board.size
        self._table = np.uint8(self._rng.uniform(30, 110, (90, 120, 1)) * self._rng.uniform(0.7, 1.3, (90, 120, 3)))
        whole = (-MARGIN, -MARGIN, width + MARGIN, height + MARGIN)
        self._floor_body = self.sheet(whole, self._floor(floor, beneath), 0.0)
        x0, y0, x1, y1 = -RIM / 2, -RIM / 2, width + RIM / 2, height + RIM / 2
        self._outlines = outlines = [_rounded(ends, board.wall_thickness / 2) for ends in board.walls]
        outlines += [_rounded(ends, RIM / 2) for ends in ((x0, y0, x1, y0), (x1, y0, x1, y1), (x1, y1, x0, y1))]
        outlines.append(_rounded((x0, y1, x0, y0), RIM / 2))
        for left, low, right, high in board.grid.blocked_boxes() if board.grid else []:
            outlines.append(np.array([(left, low), (right, low), (right, high), (left, high)]))
        self._mesh([face for outline in outlines for face in _prism(outline)], wall)
        self._ball = self._sphere(RADIUS, BALLS[ball], _mirror_of(floor, self._rng) if ball == "steel" else None)
        self._finger = self._mesh(_finger(), SKIN)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pybullet.disconnect(self._client)
        self._folder.cleanup()

    def sheet(self, box, picture, z=0.0002):
        """Lay a picture, with values from 0 to 1, over the box left, low, right, high."""
        left, low, right, high = box
        points = np.array([(left, low, z), (right, low, z), (right, high, z), (left, high, z)])
        return self._body(points, [0, 1, 2, 0, 2, 3], [(0, 0, 1)] * 4, [(0, 0), (1, 0), (1, 1), (0, 1)], picture)

    def sticker(self, centre, half, colour, sides=4, z=0.0003):
        angles = np.pi / 4 + np.arange(sides) * math.tau / sides
        reach = half * (math.sqrt(2) if sides == 4 else 1)
        self._mesh([[(centre[0] + reach * math.cos(a), centre[1] + reach * math.sin(a), z) for a in angles]], colour)

    def marker(self, marker_id, centre, side):
        code = cv2.aruco.generateImageMarker(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50), marker_id, 120)
        picture = np.pad(code, 30, constant_values=255)[..., None].repeat(3, 2) / 290 + 0.06
        self.sheet((*np.subtract(centre, 0.75 * side), *np.add(centre, 0.75 * side)), picture)

    def photograph(self, shot, ball=None, sunk=0.0, fingertip=None):
        """RGB. The finger reaches in from the nearest side of the board."""
        self._place(self._ball, (*ball, RADIUS - sunk) if ball else (0, 0, -1))
        outward = np.subtract(fingertip or (1, 1), np.divide(self._board.size, 2))
        self._place(self._finger, (*fingertip, 0.018) if fingertip else (0, 0, -1), math.atan2(*outward[::-1]))
        large = shot.resized(1.5)
        (width, height), near, far = large.size, 0.05 * UNIT, 5 * UNIT
        view = np.eye(4)
        view[:3] = np.diag([1, -1, -1]) @ np.column_stack([shot.rotation, UNIT * shot.shift])
        # The renderer samples each pixel at its lower left corner, not at its centre.
        lens = np.diag([2 * large.focal / width, 2 * large.focal / height, (near + far) / (near - far), 0])
        lens[0, 2], lens[1, 2], lens[2, 3], lens[3, 2] = 1 / width, 1 / height, 2 * near * far / (near - far), -1
        *_, pixels, _, bodies = pybullet.getCameraImage(
            width,
            height,
            view.T.ravel().tolist(),
            lens.T.ravel().tolist(),
            lightDirection=shot.lamp,
            lightAmbientCoeff=shot.ambient,
            lightDiffuseCoeff=1 - shot.ambient,
            lightSpecularCoeff=0.08,
            physicsClientId=self._client,
        )
        image, bodies = np.uint8(pixels).reshape(height, width, 4)[..., :3], np.reshape(bodies, (height, width))
        image = np.where(bodies[..., None] < 0, cv2.resize(self._table, large.size), image)
        shade = self._shadows(large, None if sunk else ball) * (bodies == self._floor_body)
        image = image * (1 - np.float32(0.8 * (1 - shot.ambient)) * shade[..., None])
        return self._develop(cv2.resize(image, shot.size, interpolation=cv2.INTER_AREA), shot)

    def _shadows(self, shot, ball):
        """From 0 to 1, where the lamp does not reach the floor. PyBullet's own shadows are too faint to matter."""
        lean, angles = np.array(shot.lamp[:2]), np.linspace(0, math.tau, 24)
        shapes = [np.vstack([outline, outline - WALL_HEIGHT * lean]) for outline in self._outlines]
        if ball:
            disc = RADIUS * np.column_stack([np.cos(angles), np.sin(angles)])
            shapes.append(ball - RADIUS * lean + disc + np.outer(disc @ lean, lean) / 2)
        mask = np.zeros(shot.size[::-1], np.float32)
        for shape in shapes:
            pixels = np.int32([16 * np.array(shot.pixel(x, y)) for x, y in shape])
            cv2.fillConvexPoly(mask, cv2.convexHull(pixels), 1, shift=4)
        return cv2.GaussianBlur(mask, (0, 0), shot.penumbra_px)

    def _develop(self, image, shot):
        x, y = np.meshgrid(*(np.linspace(-1, 1, side, dtype=np.float32) for side in shot.size))
        light = (1 + shot.falloff[0] * x + shot.falloff[1] * y) * (1 - 0.1 * (x * x + y * y))
        image = cv2.GaussianBlur(image * light[..., None] * np.float32(shot.gains), (0, 0), shot.blur_px)
        image = np.clip(image + shot.noise * self._rng.standard_normal(image.shape, np.float32), 0, 255).astype(
            np.uint8
        )
        image = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY if shot.grey else cv2.COLOR_RGB2BGR)
        saved = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, shot.quality])[1]
        return cv2.cvtColor(cv2.imdecode(saved, cv2.IMREAD_COLOR), cv2.COLOR_BGR2RGB)

    def _floor(self, colour, beneath):
        board, scale = self._board, 4000
        columns, rows = (round((side + 2 * MARGIN) * scale) for side in board.size)
        grain = cv2.resize(self._rng.normal(1, 0.02, (90, 6)), (columns, rows), interpolation=cv2.INTER_CUBIC)
        floor = np.uint8(np.clip(255 * grain[..., None] * colour, 0, 255))

        def at(points):
            return np.int32(16 * (np.add(points, MARGIN) * (scale, -scale) + (-0.5, rows - 0.5)))

        ink = (30, 30, 30) if sum(colour) > 1.5 else (220, 220, 220)
        if board.line is not None:
            cv2.polylines(floor, [at(board.line)], False, ink, 4, cv2.LINE_AA, 4)
        for number, (x, y, _) in enumerate(board.holes, 1):
            cv2.putText(floor, str(number), at((x + 0.008, y + 0.006)) // 16, 0, 0.8, ink, 2, cv2.LINE_AA)
        for x, y, radius in board.holes:
            cv2.circle(floor, at((x, y)), round(16 * radius * scale), np.multiply(beneath, 255), -1, cv2.LINE_AA, 4)
        return floor / 255

    def _mesh(self, faces, colour):
        """Convex faces, anticlockwise as seen from outside."""
        points, indices, normals = [], [], []
        for face in map(np.array, faces):
            normal = np.cross(face[1] - face[0], face[-1] - face[0])
            indices += [len(points) + k for i in range(1, len(face) - 1) for k in (0, i, i + 1)]
            points += list(face)
            normals += [normal / (np.linalg.norm(normal) + 1e-30)] * len(face)
        return self._body(np.array(points), indices, normals, [(0, 0)] * len(points), colour=colour)

    def _sphere(self, radius, colour, picture):
        down, around = np.meshgrid(np.linspace(0, np.pi, 19), np.linspace(0, math.tau, 37), indexing="ij")
        normals = np.dstack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)]).reshape(-1, 3)
        indices = [37 * i + j + k for i in range(18) for j in range(36) for k in (0, 37, 38, 0, 38, 1)]
        return self._body(radius * normals, indices, normals, 0.5 + 0.49 * normals[:, :2], picture, colour)

    def _body(self, points, indices, normals, uvs, picture=None, colour=(1, 1, 1)):
        own = {"physicsClientId": self._client}
        lists = {"vertices": UNIT * points, "indices": indices, "normals": normals, "uvs": uvs}
        lists = {name: np.asarray(values).tolist() for name, values in lists.items()}
        shape = pybullet.createVisualShape(pybullet.GEOM_MESH, rgbaColor=(*colour, 1), **lists, **own)
        body = pybullet.createMultiBody(baseVisualShapeIndex=shape, **own)
        if picture is not None:
            path = str(Path(self._folder.name, f"{body}.bmp"))
            cv2.imwrite(path, np.uint8(np.clip(picture[..., ::-1], 0, 1) * 255))
            pybullet.changeVisualShape(body, -1, textureUniqueId=pybullet.loadTexture(path, **own), **own)
        return body

    def _place(self, body, position, heading=0.0):
        turn = pybullet.getQuaternionFromEuler((0, 0, heading))
        pybullet.resetBasePositionAndOrientation(body, UNIT * np.array(position), turn, self._client)


def _rounded(ends, half):
    x0, y0, x1, y1 = ends
    angles = math.atan2(y1 - y0, x1 - x0) + np.linspace(-np.pi / 2, np.pi / 2, 5)
    arc = half * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([arc + (x1, y1), (x0, y0) - arc])


def _prism(outline):
    edges = zip(outline, np.roll(outline, -1, axis=0), strict=True)
    sides = [[(*a, 0), (*b, 0), (*b, WALL_HEIGHT), (*a, WALL_HEIGHT)] for a, b in edges]
    return [[(x, y, WALL_HEIGHT) for x, y in outline], *sides]


def _finger():
    """A round tip at the origin, with the finger along x."""
    rings = [(-0.007 * math.cos(a), 0.007 * math.sin(a)) for a in np.linspace(0.05, np.pi / 2, 7)] + [(0.15, 0.011)]
    skin = [[(x, r * math.cos(a), r * math.sin(a)) for a in np.linspace(0, math.tau, 21)] for x, r in rings]
    return [[skin[i][j], skin[i][j + 1], skin[i + 1][j + 1], skin[i + 1][j]] for i in range(7) for j in range(20)]


def _mirror_of(floor, rng):
    """A steel ball from above: the room and its lamps in the middle, and the floor in the outer ring."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, 128)] * 2)
    room = cv2.resize(rng.uniform(0.1, 0.5, (6, 6)), (128, 128), interpolation=cv2.INTER_CUBIC)[..., None].repeat(3, 2)
    for lamp_x, lamp_y in rng.uniform(-0.4, 0.4, (2, 2)):
        room += 2 * np.exp(-((x - lamp_x) ** 2 + (y - lamp_y) ** 2) / 0.012)[..., None]
    ring = np.clip((np.hypot(x, y)[..., None] - 0.68) / 0.08, 0, 1)
    return room * (1 - ring) + 0.6 * np.array(floor) * ring
