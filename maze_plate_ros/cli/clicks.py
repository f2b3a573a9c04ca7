"""Pixels that the user picks: typed as X,Y, or clicked in a window."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.arrays import Image, Point

BallAt = Annotated[str | None, typer.Option(metavar="X,Y", help="A pixel on the ball; without it, you click one.")]


def parse_pixel(option: str, text: str) -> "Point":
    try:
        x, y = map(float, text.strip("()[] ").split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise InputError(f"{option} takes a pixel counted from the top left, such as 320,240, not '{text:.40}'.")
    return x, y


def can_ask_clicks() -> bool:
    """Whether a window can be opened."""
    from matplotlib import pyplot

    figure = pyplot.figure()
    pyplot.close(figure)
    return figure.canvas.required_interactive_framework is not None


def ask_clicks(image: "Image", prompts: Sequence[str]) -> list["Point"]:
    """A click for each prompt, such as "the ball"."""
    from matplotlib import pyplot

    if not can_ask_clicks():
        raise InputError(f"no window can be opened to click {prompts[0]}, so give its pixel in an option; see --help.")
    figure, axes = pyplot.subplots(num="maze-plate", figsize=(10, 8), layout="tight")
    axes.imshow(image)
    clicks: list[Point] = []
    try:
        for prompt in prompts:
            axes.set_title(f"Click {prompt}")
            figure.canvas.draw_idle()
            if not (picked := figure.ginput(1, timeout=0)):
                raise InputError(f"{prompt} was not clicked.")
            clicks.append((float(picked[0][0]), float(picked[0][1])))
            axes.plot(*picked[0], "r+", markersize=14, scalex=False, scaley=False)
    finally:
        pyplot.close(figure)
    return clicks
