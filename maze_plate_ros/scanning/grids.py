"""Reading a board as a grid, if it is one."""

from dataclasses import replace

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import GRID_WALL_M, Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.blocks import read_blocks
from maze_plate_ros.scanning.lattice import Cells, Lattice
from maze_plate_ros.scanning.thin_walls import Borders, read_borders
from maze_plate_ros.scanning.top_view import TopView, grown, magnitude, narrow_rises

MIN_GAP = 1.4
"""The faintest wall must be this many times as clear as the clearest open border."""
MIN_WALL_SHARE, MANY_WALLS = 0.15, 20
"""With walls on a smaller share of its borders, and fewer in all, a board could be on a grid by chance."""
MAZE_WALL_SHARE, MIN_CELL_RADII = 0.3, 2.4
"""With walls on this many borders of cells that the ball fits, it is a grid even if it cannot be read."""
MIN_EVIDENCE, DIVISOR_EVIDENCE = 0.85, 0.6
"""The share of the best lattice's evidence that a coarser one needs, and less if the best merely subdivides it."""
NOISE_EVIDENCE = 0.05
"""A bare floor gives less."""
MAX_SCATTER, MAX_THICKNESS_CELLS = 0.06, 0.25
STRAY_CONTRAST, STRAY_HUE = 0.6, 0.35
"""As shares of the walls' own contrast. A solution drawn in another colour is no wall."""
STRAY_CELLS, STRAY_ELONGATION = 0.5, 3.0
BLUR_M = 0.0015
"""Blur and a wall's side add up to this much to the thickness that is seen."""


def read_grid(top: TopView, discs: Floats, ball_radius_m: float, name: str) -> Board | None:
    """The coarsest grid that accounts for every wall in sight. `discs` is (n, 3) x, y, radius of holes and ball."""
    lattice, readings, doubt = Lattice(top), [], None
    for columns, rows in lattice.shapes():
        cells, cell_m = lattice.straightened(columns, rows), round(sum(top.view.size) / (columns + rows), 6)
        in_cells = (discs * (1, -1, 1) + (0, top.view.size[1], 0)) / cell_m
        readings.append((cells, cell_m, read_borders(cells, in_cells)))
    for cells, cell_m, borders in readings:
        best = max((other for *_, other in readings), key=lambda other: other.evidence)
        divides = len(best.east) % len(borders.east) == 0
        if borders.evidence < max((DIVISOR_EVIDENCE if divides else MIN_EVIDENCE) * best.evidence, NOISE_EVIDENCE):
            continue
        if (blocked := read_blocks(cells)) is not None:
            grid = Grid.of_blocks(blocked, cell_m)
            if (borders.east & ~grid.east_wall).sum() + (borders.south & ~grid.south_wall).sum() < 2:
                return Board.of_grid(name, grid, None, [])
        by_design = borders.share >= MIN_WALL_SHARE or (borders.walls >= MANY_WALLS and borders.gap >= 2 * MIN_GAP)
        scattered = borders.scatter > max(MAX_SCATTER, 1.1 / cells.samples)
        if borders.walls < 3 or not by_design or scattered or _has_strays(cells, borders):
            continue
        grid = Grid.of_walls(borders.east, borders.south, cell_m)
        if borders.gap >= MIN_GAP:
            seen_m = min(borders.thickness_cells(), MAX_THICKNESS_CELLS) * cell_m
            thickness_m = GRID_WALL_M if abs(seen_m - GRID_WALL_M) < BLUR_M else round(seen_m, 4)
            return replace(Board.of_grid(name, grid, None, []), wall_thickness=thickness_m)
        if borders.share > MAZE_WALL_SHARE and cell_m > MIN_CELL_RADII * ball_radius_m:
            doubt = f"{grid.columns}x{grid.rows}"
            break
    if doubt:
        raise InputError(
            f"the board looks like a {doubt} grid, but some of its walls are too faint to be sure of. "
            "Light it more evenly, clear the view, and check the corners."
        )
    return None


def _has_strays(cells: Cells, borders: Borders) -> bool:
    """Whether a stroke of the walls' colour lies away from every wall that was read."""
    samples, top = cells.samples, borders.profile[cells.samples // 2].astype(np.float32)
    width = round(min(borders.thickness_cells(), MAX_THICKNESS_CELLS) * samples)
    element = np.ones((max(2 * width, 3) | 1,) * 2, np.uint8)
    likeness = cells.tones @ (top / (top @ top + 1e-9))
    known = np.pad(np.zeros(np.subtract(likeness.shape, 2), np.uint8), 1, constant_values=1)
    segments = Grid.of_walls(borders.east, borders.south, samples).segments().reshape(-1, 2, 2)
    cv2.polylines(known, list((segments * (1, -1) + (0, len(known))).astype(np.int32)), False, (1,))
    beside = grown(known > 0, cells.slack + width / 2)
    rise = narrow_rises(likeness, beside, element)
    hues = cells.tones[..., 1:] - cv2.blur(cells.tones, (samples, samples))[..., 1:] - rise[..., None] * top[1:]
    strays = (rise > STRAY_CONTRAST) & (magnitude(hues) < STRAY_HUE * np.linalg.norm(top))
    for outline in cv2.findContours(strays.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        short, long = sorted(side + 1 for side in cv2.minAreaRect(outline)[1])
        if short >= width / 2 and long > min(max(STRAY_CELLS * samples, STRAY_ELONGATION * short), samples):
            return True
    return False
