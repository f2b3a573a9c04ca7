"""A world on Matplotlib axes, in cells, with row 0 at the top."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator

from maze_plate_ros.arrays import Floats, Ints, Mask
from maze_plate_ros.gridworld.dynamics import HEADINGS
from maze_plate_ros.gridworld.world import World

SOLID = "0.2"
PATH_SPREAD = 0.3
"""Paths are drawn up to this far from the cells' centres, so that they do not hide each other."""
ARROW: dict[str, Any] = {"angles": "xy", "scale_units": "xy", "scale": 1.7, "units": "xy", "pivot": "middle"}
ARROW |= {"width": 0.1, "headwidth": 3.5, "headlength": 3, "headaxislength": 3, "edgecolor": "k", "linewidth": 0.3}


def draw_world(axes: Axes, world: World, title: str, obstacles: Mask | None = None) -> None:
    """Its walls, solid cells and goals."""
    grid = world.grid
    solid = grid.blocked if obstacles is None else grid.blocked | obstacles.reshape(grid.blocked.shape)
    axes.imshow(np.where(solid, 1, np.nan), cmap=ListedColormap([SOLID]), zorder=1)
    walls = grid.segments().reshape(-1, 2, 2) / (grid.cell_m, -grid.cell_m) + (-0.5, grid.rows - 0.5)
    width = 0.5 if grid.blocked.any() else min(30 / max(solid.shape), 3)
    for colour, rim in (("white", 0 if grid.blocked.any() else 1.5), (SOLID, 0)):
        axes.add_collection(LineCollection(list(walls), colors=colour, linewidths=width + rim, capstyle="projecting"))
    axes.plot(*np.transpose(world.goals), "*", color="gold", markeredgecolor="k", markersize=_size(world), zorder=5)
    axes.set(xlim=(-0.5, grid.columns - 0.5), ylim=(grid.rows - 0.5, -0.5))
    axes.set_title(title, fontsize=10)
    axes.tick_params(labelsize=7, length=2)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True))


def draw_values(axes: Axes, world: World, values: Floats, scale: Normalize, colours: str = "viridis") -> AxesImage:
    return axes.imshow(world.value_map(values), cmap=colours, norm=scale, zorder=0)


def draw_policy(axes: Axes, world: World, policy: Ints) -> None:
    """A white arrow in each cell from which the policy reaches the goal, and a red one in the rest."""
    colours = np.where(world.arrives(policy), "white", "tomato").tolist()
    across, down = np.array(HEADINGS)[policy[world.starts]].T
    axes.quiver(*world.places(world.starts).T, across, down, color=colours, zorder=3, **ARROW)


def draw_paths(axes: Axes, world: World, paths: list[Ints], won: Mask) -> None:
    """A dot at each start, and a cross where a game ended short of the goal."""
    shifts = np.linspace(-PATH_SPREAD, PATH_SPREAD, len(paths)) * (len(paths) > 1)
    for index, (path, shift) in enumerate(zip(paths, shifts, strict=True)):
        points, colour = world.places(path) + shift, f"C{index}"
        axes.plot(*points.T, "-o", color=colour, markevery=[0], markersize=6, linewidth=1.5, zorder=4)
        if not won[index]:
            axes.plot(*points[-1], "x", color=colour, markersize=8, markeredgewidth=2, zorder=4)


def draw_band(axes: Axes, x: list[float], middle: list[float], low: list[float], high: list[float], label: str) -> None:
    (line,) = axes.plot(x, middle, label=label)
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.25, linewidth=0)
    axes.grid(alpha=0.3, visible=True)


def scale_of(world: World, *values: Floats, room_below: float = 0.0) -> Normalize:
    """One colour scale for several maps, reaching lower by the share `room_below` of their range."""
    shown = np.array(values)[:, world.starts]
    span = max(np.ptp(shown), 1e-6)
    return Normalize(shown.min() - room_below * span, shown.min() + span)


def _size(world: World) -> float:
    return max(130 / max(*world.grid.blocked.shape, 10), 7)
