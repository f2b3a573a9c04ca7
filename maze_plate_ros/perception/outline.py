"""Fitting a circle to the outline of a round thing. The work is the same at any image size."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.compiled import kernel
from maze_plate_ros.perception.colour import CHROMA_WEIGHT, colour_at, tone_and_chroma

RAYS = 32
COS, SIN = np.cos(np.arange(RAYS) * math.tau / RAYS), np.sin(np.arange(RAYS) * math.tau / RAYS)
STEP, STEPS = 0.1, 15
"""Each ray is sampled this many radii apart, this many times, with the middle sample on the circle."""
MIDDLE = STEPS // 2
FAINT = 0.05
"""A change of colour over two steps that is half convincing as an edge."""
TOLERANCE = 0.08
"""How far, in radii, an edge may lie off the circle and count half."""


@kernel
def _sample_rays(image: Image, u: float, v: float, radius: float, rays: Floats) -> None:
    """Each sample is red, green, blue, the tone and the two chromas."""
    for ray in range(RAYS):
        for step in range(STEPS):
            distance = radius * (1 + STEP * (step - MIDDLE))
            red, green, blue = colour_at(image, u + distance * COS[ray], v + distance * SIN[ray])
            tone, a, b = tone_and_chroma(red, green, blue)
            sample = rays[ray, step]
            sample[0], sample[1], sample[2] = red, green, blue
            sample[3], sample[4], sample[5] = tone, a, b


@kernel
def _apart(rays: Floats, ray: int, step: int, other_ray: int, other_step: int) -> float:
    """The squared difference in colour between two samples."""
    total = 0.0
    for part in range(3, 6):
        total += (rays[ray, step, part] - rays[other_ray, other_step, part]) ** 2
    return total


@kernel
def _rate_edges(rays: Floats, edges: Floats) -> None:
    """From 0 to 1 at each sample: how surely an edge crosses the ray squarely, with the thing's colour inside it."""
    tone = a = b = 0.0
    for ray in range(RAYS):
        tone, a, b = tone + rays[ray, 1, 3] / RAYS, a + rays[ray, 1, 4] / RAYS, b + rays[ray, 1, 5] / RAYS
    for ray in range(RAYS):
        before, after = (ray - 1) % RAYS, (ray + 1) % RAYS
        for step in range(2, STEPS - 1):
            along = _apart(rays, ray, step - 1, ray, step + 1)
            across = _apart(rays, before, step, after, step) * (STEP * RAYS / math.tau) ** 2
            across /= (1 + STEP * (step - MIDDLE)) ** 2
            inside = rays[ray, step - 2]
            foreign = (inside[3] - tone) ** 2 + (inside[4] - a) ** 2 + (inside[5] - b) ** 2
            edges[ray, step] = max(along - 2 * across, 0.0) / (along + across + FAINT**2 + 0.3 * foreign)


@kernel
def _locate_edges(rays: Floats, edges: Floats, found: Floats) -> None:
    """For each ray, how many radii outside the circle its edge lies, and how sure that is."""
    for ray in range(RAYS):
        total, moment = 1e-9, 0.0
        for step in range(MIDDLE - 4, MIDDLE + 4):
            inner, outer, offset = rays[ray, step], rays[ray, step + 1], STEP * (step + 0.5 - MIDDLE)
            red, green, blue = outer[0] - inner[0], outer[1] - inner[1], outer[2] - inner[2]
            change = (red + green + blue) ** 2
            change += CHROMA_WEIGHT**2 * ((red - green) ** 2 + (red + green - 2 * blue) ** 2 / 3)
            weight = change * (edges[ray, step] + edges[ray, step + 1]) / (1 + (offset / 0.25) ** 4)
            total, moment = total + weight, moment + weight * offset
        found[ray, 0] = moment / total
        step = round(MIDDLE + moment / total / STEP)
        found[ray, 1] = max(edges[ray, step - 1], edges[ray, step], edges[ray, step + 1])


@kernel
def _fit_circle(found: Floats) -> tuple[float, float, float, float]:
    """The shift and growth, in radii, that fit the edges best; and the share of the outline that fits."""
    du = dv = growth = fitting = 0.0
    for _ in range(12):
        pull_u = pull_v = pull_out = 0.0
        hold_u = hold_v = fitting = 1e-3
        for ray in range(RAYS):
            miss = found[ray, 0] - du * COS[ray] - dv * SIN[ray] - growth
            weight = found[ray, 1] / (1 + (miss / TOLERANCE) ** 4)
            pull_u, hold_u = pull_u + weight * miss * COS[ray], hold_u + weight * COS[ray] ** 2
            pull_v, hold_v = pull_v + weight * miss * SIN[ray], hold_v + weight * SIN[ray] ** 2
            pull_out, fitting = pull_out + weight * miss, fitting + weight
        du, dv, growth = du + 0.8 * pull_u / hold_u, dv + 0.8 * pull_v / hold_v, growth + 0.8 * pull_out / fitting
    return du, dv, growth, fitting / RAYS


@kernel
def fit_outline(image: Image, u: float, v: float, radius: float) -> tuple[float, float, float, float]:
    """The centre, radius and roundness (0 to 1) of an outline that is within a fifth of a radius of a circle."""
    rays, edges = np.empty((RAYS, STEPS, 6), np.float32), np.zeros((RAYS, STEPS), np.float32)
    found, roundness = np.empty((RAYS, 2)), 0.0
    for _ in range(2):
        _sample_rays(image, u, v, radius, rays)
        _rate_edges(rays, edges)
        _locate_edges(rays, edges, found)
        du, dv, out, roundness = _fit_circle(found)
        u, v, radius = u + radius * du, v + radius * dv, radius * (1 + out)
    return u, v, radius, roundness
