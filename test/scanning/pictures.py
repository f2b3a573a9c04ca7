"""Pictures of known boards, and measures of how well a scan recovers them."""

import cv2
import numpy as np
from helpers import distance_to_segments, rig_for
from studio import BALLS, FINISHES, Studio, free_spot, random_shot

from maze_plate_ros.board.geometry import resample
from maze_plate_ros.perception.plate_pose import PoseTracker
from maze_plate_ros.scanning.view import View
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import Truth


def studio_picture(board, seed, **fixed):
    """Any finish and ball, a quarter of them monochrome. The corners are up to a pixel off, and the lens is unknown."""
    rng = np.random.default_rng(seed)
    shot = random_shot(rng, board.size, **{"grey": rng.random() < 0.25} | fixed)
    with Studio(board, list(FINISHES)[seed % len(FINISHES)], rng.choice(list(BALLS)), seed) as studio:
        image = studio.photograph(shot, free_spot(rng, board))
    return image, View.of_corners(shot.corners(board.size) + rng.uniform(-1, 1, (4, 2)), board.size, image.shape)


def sim_picture(board, seed, rig_name="reference", ball=None):
    """A frame of the simulated camera at some tilt, located by its markers."""
    rng, rig = np.random.default_rng(seed), rig_for(board, rig_name)
    truth = Truth(0.0, *(ball or free_spot(rng, board)), 0.0, *rng.uniform(-0.06, 0.06, 2), 0.0, 0.0)
    image = Camera(board, rig, rng).render(truth)
    return image, View(rig.lens, PoseTracker(rig.mechanism, rig.lens).locate(image), board.size)


def line_drawing(grid, cell=30, line=2, margin=20, ink=(0, 0, 0), paper=(255, 255, 255)):
    """As maze generators on the web draw it, with an entrance and an exit in the outline."""
    width, height = grid.columns * cell, grid.rows * cell
    image = np.full((height + line + 2 * margin, width + line + 2 * margin, 3), paper, np.uint8)
    outline = [(cell, height, width, height), (0, 0, width - cell, 0), (0, 0, 0, height), (width, 0, width, height)]
    for x0, y0, x1, y1 in [*np.rint(grid.segments() / grid.cell_m * cell).astype(int), *outline]:
        image[margin + height - y1 : margin + height - y0 + line, margin + x0 : margin + x1 + line] = ink
    return image


def pixel_drawing(grid, cell=1, margin=0):
    pixels = np.pad(np.kron(~grid.blocked, np.ones((cell, cell), np.uint8)), margin, constant_values=1)
    return cv2.cvtColor(255 * pixels, cv2.COLOR_GRAY2RGB)


def same_grid(found, true):
    parts = ("east_wall", "south_wall", "blocked")
    return bool(found.grid) and all(np.array_equal(getattr(found.grid, p), getattr(true.grid, p)) for p in parts)


def share_near(walls, others, within_m=0.005):
    points = np.vstack([resample(wall.reshape(2, 2), 0.001) for wall in walls])
    return (distance_to_segments(points, others).min(axis=1) < within_m).mean()


def same_free_form(found, true):
    """Every hole within 3 mm and no other, and 95% of the walls' length within 5 mm, both ways."""
    apart = np.linalg.norm(found.holes[:, None, :2] - true.holes[:, :2], axis=2)
    holes = len(found.holes) == len(true.holes) and (apart.min(axis=0, initial=1) < 0.003).all()
    walls = min(share_near(found.walls, true.walls), share_near(true.walls, found.walls)) >= 0.95
    return found.grid is None and holes and walls
