"""The image redrawn as if from straight above, in colours that light shifts but does not stretch."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from maze_plate_ros.arrays import Floats, Image, Mask
from maze_plate_ros.scanning.view import View

PX_PER_M = 2000
SIDE_RANGE_PX = (400, 1200)
MESH_PX = 8
"""The lens is evaluated this far apart, and interpolated between."""
PIXEL_ART_PX = 240
"""No camera takes smaller pictures. They are drawings, whose pixels are enlarged as squares."""
BLACK_LEVEL = 16
"""Added before the logarithm, so that noise in the dark does not pass for contrast."""
TONES = np.array([[0.3, 0.5, 0.2], [0.7, -0.7, 0.0], [0.3, 0.3, -0.6]], np.float32)
"""Brightness and two hues from the logarithms of red, green and blue. A shadow changes only the first."""


@dataclass(frozen=True, eq=False)
class TopView:
    tones: Floats
    """(rows, columns, 3) over the playing area. Row 0 is its upper edge."""
    view: View
    height_m: float
    """Things at this height appear where they are."""

    @classmethod
    def of_image(cls, image: Image, view: View, height_m: float) -> "TopView":
        scale = float(np.clip(PX_PER_M * max(view.size), *SIDE_RANGE_PX)) / max(view.size)
        columns, rows = (max(round(side * scale), MESH_PX) for side in view.size)
        across, down = ((np.arange(-1, -(-count // MESH_PX) + 1) + 0.5) * MESH_PX / count for count in (columns, rows))
        mesh = view.pixels(np.dstack(np.meshgrid(across * view.size[0], (1 - down) * view.size[1])), height_m)
        if (shrink := int(view.px_per_m / scale + 0.5)) > 1:
            image = image[: len(image) // shrink * shrink, : image.shape[1] // shrink * shrink]
            image = np.asarray(cv2.resize(image, None, fx=1 / shrink, fy=1 / shrink, interpolation=cv2.INTER_AREA))
            mesh = (mesh + 0.5) / shrink - 0.5
        elif (times := int(scale / view.px_per_m)) > 1 and max(image.shape) < PIXEL_ART_PX:
            image = np.asarray(cv2.resize(image, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST))
            mesh = (mesh + 0.5) * times - 0.5
        sources = cv2.resize(mesh.astype(np.float32), None, fx=MESH_PX, fy=MESH_PX)
        sources = sources[MESH_PX : MESH_PX + rows, MESH_PX : MESH_PX + columns]
        warped = cv2.remap(image, sources[..., 0], sources[..., 1], cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        logarithms = cv2.LUT(warped, np.log(np.arange(256, dtype=np.float32) + BLACK_LEVEL))
        return cls(np.asarray(cv2.transform(logarithms, TONES)), view, height_m)

    @cached_property
    def px_per_m(self) -> float:
        return float(self.tones.shape[1] / self.view.size[0])

    def points(self, pixels: ArrayLike, height_m: float) -> Floats:
        """The board positions of things `height_m` high that appear at (..., 2) pixels."""
        flat = (np.asarray(pixels) + 0.5) / self.px_per_m * (1, -1) + (0, self.view.size[1])
        return self.view.seen_at(flat, self.height_m, height_m)

    def pixels(self, points: ArrayLike, height_m: float) -> Floats:
        flat = self.view.seen_at(points, height_m, self.height_m)
        return np.asarray((flat - (0, self.view.size[1])) * (1, -1) * self.px_per_m - 0.5)


def light_ratios(contrast: Floats) -> Floats:
    """Differences in tone as ratios of red, green and blue. Blur leaves an edge in place only on this scale."""
    return np.asarray(cv2.exp(cv2.transform(contrast, np.linalg.inv(TONES))))


def magnitude(tones: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", tones, tones)))


def blurred(image: Floats, sigma_px: float) -> Floats:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), sigma_px, borderType=cv2.BORDER_REPLICATE))


def disc(diameter_px: float) -> Image:
    """A structuring element with a middle pixel."""
    reach = np.arange(-int(diameter_px / 2), int(diameter_px / 2) + 1)
    return np.asarray(np.hypot(reach, reach[:, None]) <= diameter_px / 2, np.uint8)


def depth(mask: Mask) -> Floats:
    """Each pixel's distance from the nearest one outside the mask."""
    return np.asarray(cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_5))


def grown(mask: Mask, reach_px: float) -> Mask:
    return depth(~mask) <= reach_px


def narrow_rises(level: Floats, beside: Mask, element: Image) -> Floats:
    """How far the level rises in strokes narrower than `element`.

    What lies along the edge of `beside`, such as a wall's shadow, counts as part of one wide stroke with it.
    """
    return np.asarray(cv2.morphologyEx(np.where(beside, level.max(), level), cv2.MORPH_TOPHAT, element) * ~beside)


def opened(mask: Mask, width_px: float) -> Mask:
    """The parts of a mask that are at least this wide."""
    return mask & grown(depth(mask) >= width_px / 2 + 0.5, width_px / 2 + 0.5)
