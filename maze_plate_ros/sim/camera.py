"""The simulated camera: a ray a pixel, with lens distortion, wall parallax, uneven light, blur and noise."""

import functools
import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Ints
from maze_plate_ros.board.board import Board
from maze_plate_ros.compiled import kernel
from maze_plate_ros.rig.lens import Lens, pixel_of_point, ray_of_pixel, rotate_back
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import Stickers
from maze_plate_ros.sim.textures import INK, PAPER, WALL_SIDE, WALL_TOP, paint_textures
from maze_plate_ros.sim.world import GONE_RADII, Truth

NOISE_TABLE = 2**17
BLUR_SAMPLES = 4
LAMP = (-0.35, 0.3, 0.887)
"""Unit vector toward the light."""


class Camera:
    def __init__(self, board: Board, rig: Rig, rng: np.random.Generator) -> None:
        """`rng` draws the lighting and the noise."""
        self._base_in_camera = _mounting(rig) @ rig.mechanism.base_in_camera
        self._rig, self._rng = rig, rng
        self._textures = paint_textures(board, rig)
        self._rays = _rays_of(rig.lens)
        self._light = _uneven_light(self._rays, rng)
        self._noise = np.rint(rng.normal(0, rig.file.camera.noise, NOISE_TABLE)).astype(np.int16)
        self._colour = np.array(rig.file.ball.colour, float)
        self._image = np.empty((rig.lens.height, rig.lens.width, 3), np.uint8)

    def change_board(self, board: Board) -> None:
        self._textures = paint_textures(board, self._rig)

    def render(self, truth: Truth, out: Image | None = None) -> Image:
        """The frame whose exposure is centred on `truth`. Without `out`, the next frame overwrites it."""
        image, rig = self._image if out is None else out, self._rig
        floor, walls, left, top, scale = self._textures
        pose = self._base_in_camera @ rig.mechanism.board_in_base((truth.roll, truth.pitch))
        starts = self._rng.integers(NOISE_TABLE - 3 * image.shape[1], size=len(image))
        scene = (pose, self._rays, floor, walls, (left, top, scale), rig.file.walls.height_m)
        sensor = (self._light, self._noise, starts)
        _draw_plate(image.reshape(len(image), -1), *scene, *sensor)
        if truth.z > -GONE_RADII * rig.ball_radius_m:
            exposure = rig.file.camera.exposure_s
            centre, smear = (truth.x, truth.y, truth.z + rig.ball_radius_m), (truth.vx * exposure, truth.vy * exposure)
            _draw_ball(image, *scene, *sensor, rig.lens.packed, centre, smear, rig.ball_radius_m, self._colour)
        if rig.file.stickers:
            _draw_stickers(image, rig, rig.file.stickers, pose)
        if rig.file.camera.mirrored:
            cv2.flip(image, 1, dst=image)
        return image


def _draw_stickers(image: Image, rig: Rig, stickers: Stickers, pose: Floats) -> None:
    square = stickers.size_m / 2 * np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    for centre in rig.sticker_centres:
        corners = np.array([pixel_of_point(rig.lens.packed, pose, *corner) for corner in (centre + square).tolist()])
        cv2.fillConvexPoly(image, np.rint(16 * corners).astype(np.int32), stickers.colour, cv2.LINE_AA, 4)


def _mounting(rig: Rig) -> Floats:
    """How the scene moves when the camera is turned as the rig file says, and raised to keep the plate in view."""
    move, (width, height) = np.eye(4), rig.mechanism.plate_size
    move[:3, :3] = cv2.Rodrigues(np.array(rig.file.camera.turn or (0.0, 0.0, 0.0)))[0].T
    across, down = np.abs(move[:2, :2]) @ (width, height)
    move[2, 3] = max(max(across, down * 4 / 3) - max(width, height * 4 / 3), 0) * rig.file.urdf.focal_ratio
    return move


@functools.lru_cache(maxsize=2)
def _rays_of(lens: Lens) -> Floats:
    return _trace_rays(lens.packed, lens.height, lens.width)


@kernel
def _trace_rays(lens: Floats, height: int, width: int) -> Floats:
    rays = np.empty((2, height, width), np.float32)
    for v in range(height):
        for u in range(width):
            rays[0, v, u], rays[1, v, u] = ray_of_pixel(lens, float(u), float(v))
    return rays


def _uneven_light(rays: Floats, rng: np.random.Generator) -> Ints:
    """Each pixel's gain, in 128ths: a lamp to one side, a soft shadow and the lens's dark corners."""
    x, y = rays
    slope_x, slope_y, shadow_x, shadow_y = rng.uniform(-0.3, 0.3, 4).tolist()
    shadow = 1 - 0.25 * np.exp(-((x - shadow_x) ** 2 + (y - shadow_y) ** 2) / 0.02)
    gain = rng.uniform(0.8, 1.0) * (1 + slope_x * x + slope_y * y) * shadow * (1 - 0.5 * (x * x + y * y))
    return np.asarray(np.clip(128 * gain, 0, 128), np.uint8)


@kernel
def _draw_plate(
    rows: Image,
    pose: Floats,
    rays: Floats,
    floor: Image,
    walls: Image,
    placement: tuple[float, float, float],
    wall_height: float,
    light: Ints,
    noise: Ints,
    noise_starts: Ints,
) -> None:
    """Each row is made in three simple loops, of which the first and last run as vector instructions."""
    f32, width, stride = np.float32, rays.shape[2], np.int32(floor.shape[1])
    left, top, scale = placement
    eye_x, eye_y, eye_z = rotate_back(pose, -pose[0, 3], -pose[1, 3], -pose[2, 3])
    eye_u, eye_v = f32((eye_x - left) * scale), f32((top - eye_y) * scale)
    last_u, last_v = f32(floor.shape[1] - 1), f32(floor.shape[0] - 1)
    drops = (f32(eye_z * scale), f32((eye_z - wall_height / 2) * scale), f32((eye_z - wall_height) * scale))
    r = pose.astype(np.float32)
    along_x, along_y, along_z = (r[0, 0], r[1, 0], r[2, 0]), (r[0, 1], r[1, 1], r[2, 1]), (r[0, 2], r[1, 2], r[2, 2])
    flat_floor, flat_walls = floor.ravel(), walls.ravel()
    texels, shade = np.empty((3, width), np.uint32), np.empty(width, np.int32)
    for v in range(len(rows)):
        for level in range(3):
            ray_x, ray_y, found, drop = rays[0, v], rays[1, v], texels[level], drops[level]
            for u in range(width):
                x, y = ray_x[u], ray_y[u]
                reach = drop / (along_z[0] * x + along_z[1] * y + along_z[2])
                across = eye_u - (along_x[0] * x + along_x[1] * y + along_x[2]) * reach
                down = eye_v + (along_y[0] * x + along_y[1] * y + along_y[2]) * reach
                across, down = min(max(across, f32(0)), last_u), min(max(down, f32(0)), last_v)
                found[u] = np.int32(down) * stride + np.int32(across)
        for u in range(width):
            value = np.int64(flat_floor[texels[0, u]])
            value += (WALL_SIDE - value) * flat_walls[texels[1, u]] >> 8
            shade[u] = value + ((WALL_TOP - value) * flat_walls[texels[2, u]] >> 8)
        out, gains, grain = rows[v], light[v], noise[noise_starts[v] :]
        for u in range(width):
            green, gain = f32(shade[u]), f32(gains[u]) * f32(1 / 128)
            tint = max(min(green - f32(2 * INK), (f32(PAPER) - green) * f32(3), f32(80)), f32(0))
            red, blue = green + f32(0.3) * tint, green - f32(0.5) * tint
            out[3 * u] = np.int32(min(max(red * gain + f32(grain[u]), f32(0)), f32(255)))
            out[3 * u + 1] = np.int32(min(max(green * gain + f32(grain[u + width]), f32(0)), f32(255)))
            out[3 * u + 2] = np.int32(min(max(blue * gain + f32(grain[u + 2 * width]), f32(0)), f32(255)))


@kernel
def _texel(layer: Image, placement: tuple[float, float, float], x: float, y: float) -> float:
    row = min(max(int((placement[1] - y) * placement[2]), 0), layer.shape[0] - 1)
    return float(layer[row, min(max(int((x - placement[0]) * placement[2]), 0), layer.shape[1] - 1)])


@kernel
def _draw_ball(
    image: Image,
    pose: Floats,
    rays: Floats,
    floor: Image,
    walls: Image,
    placement: tuple[float, float, float],
    wall_height: float,
    light: Ints,
    noise: Ints,
    noise_starts: Ints,
    lens: Floats,
    centre: tuple[float, float, float],
    smear: tuple[float, float],
    radius: float,
    colour: Floats,
) -> None:
    """A shaded, shiny sphere and its shadow, smeared over the exposure and hidden by what stands before it."""
    height, width = image.shape[:2]
    eye_x, eye_y, eye_z = rotate_back(pose, -pose[0, 3], -pose[1, 3], -pose[2, 3])
    pixel_m = (eye_z - centre[2]) / lens[0]
    middle_u, middle_v = pixel_of_point(lens, pose, centre[0], centre[1], centre[2])
    reach = (2 * radius + (abs(smear[0]) + abs(smear[1])) / 2) / pixel_m
    shadow_x, shadow_y = centre[0] - centre[2] * LAMP[0] / LAMP[2], centre[1] - centre[2] * LAMP[1] / LAMP[2]
    for v in range(max(int(middle_v - reach), 0), min(int(middle_v + reach) + 1, height)):
        for u in range(max(int(middle_u - reach), 0), min(int(middle_u + reach) + 1, width)):
            dx, dy, dz = rotate_back(pose, float(rays[0, v, u]), float(rays[1, v, u]), 1.0)
            norm = math.sqrt(dx * dx + dy * dy + dz * dz)
            dx, dy, dz = dx / norm, dy / norm, dz / norm
            floor_x, floor_y = eye_x - dx * eye_z / dz, eye_y - dy * eye_z / dz
            top_x, top_y = floor_x + dx * wall_height / dz, floor_y + dy * wall_height / dz
            past_walls = 1 - _texel(walls, placement, top_x, top_y) / 255
            in_shadow = 1.2 - math.sqrt((floor_x - shadow_x) ** 2 + (floor_y - shadow_y) ** 2) / radius
            dimming = 1 - 0.35 * past_walls * min(max(2.5 * in_shadow, 0.0), 1.0)

            cover = diffuse = shine = 0.0
            for sample in range(BLUR_SAMPLES):
                when = (sample + 0.5) / BLUR_SAMPLES - 0.5
                ox, oy, oz = eye_x - centre[0] - when * smear[0], eye_y - centre[1] - when * smear[1], eye_z - centre[2]
                along = -(ox * dx + oy * dy + oz * dz)
                miss = math.sqrt(max(ox * ox + oy * oy + oz * oz - along * along, 0.0))
                share = min(0.5 + (radius - miss) / (1.8 * pixel_m), 1.0) / BLUR_SAMPLES
                if share <= 0:
                    continue
                along -= math.sqrt(max(radius * radius - miss * miss, 0.0))
                nx, ny, nz = (ox + along * dx) / radius, (oy + along * dy) / radius, (oz + along * dz) / radius
                z = centre[2] + nz * radius
                if z < wall_height:
                    share *= past_walls
                if z < 0:  # Under the floor it shows only through the hole, and fades into the dark.
                    share *= (_texel(floor, placement, floor_x, floor_y) < 2 * INK) * max(1 + z / radius, 0.0)
                facing = min(max(nx * LAMP[0] + ny * LAMP[1] + nz * LAMP[2], 0.0), 1.0)
                glint = min(max(nx * LAMP[0] / 2 + ny * LAMP[1] / 2 + nz * 0.973, 0.0), 1.0)
                cover += share
                diffuse += share * (0.5 + 0.5 * facing)
                shine += share * glint**48

            for channel in range(3):
                grain = noise[noise_starts[v] + u + channel * width]
                behind = (image[v, u, channel] - grain) * dimming * (1 - cover)
                own = (colour[channel] * diffuse + 190 * shine) * light[v, u] / 128
                image[v, u, channel] = min(max(behind + own + grain + 0.5, 0.0), 255.0)
