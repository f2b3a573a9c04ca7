"""The methods of `study fences` side by side: their values as they learn, and then a game by each."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.gridworld.dynamics import PLAYING
from maze_plate_ros.gridworld.games import Games
from maze_plate_ros.gridworld.studies.drawing import draw_policy, draw_values, draw_world, scale_of
from maze_plate_ros.gridworld.world import World

LEARNING_FRAMES, MAX_PLAYING_FRAMES = 15, 60

Stage = tuple[str, Ints, Floats]
"""A caption, a policy and its values."""


def animate(world: World, methods: Mapping[str, Sequence[Stage]], rng: np.random.Generator) -> list[Image.Image]:
    figure = Figure((1 + 3.2 * len(methods), 3.8), dpi=80, layout="constrained")
    canvas, panels, frames = FigureCanvasAgg(figure), figure.subplots(1, len(methods)), []
    scale = scale_of(world, *(stages[-1][2] for stages in methods.values()), room_below=0.2)

    def shoot() -> None:
        canvas.draw()  # type: ignore[no-untyped-call]
        figure.set_layout_engine("none")
        frames.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))  # type: ignore[no-untyped-call]

    figure.suptitle("Learning. White arrows lead to the goal; red ones never do")
    for share in np.linspace(0, 1, LEARNING_FRAMES) ** 2:
        for axes, (name, stages) in zip(panels, methods.items(), strict=True):
            caption, policy, values = stages[round(share * (len(stages) - 1))]
            axes.clear()
            image = draw_values(axes, world, values, scale)
            draw_world(axes, world, f"{name}, {caption}")
            draw_policy(axes, world, policy)
        if not frames:
            figure.colorbar(image, ax=panels, label="Value", shrink=0.8)
        shoot()

    figure.suptitle("A greedy game from the farthest cell" + (". Squares are obstacles" if world.rules.movers else ""))
    games = Games(world, len(methods), rng, np.full(len(methods), world.distances.argmax()))
    playing, policies = np.ones(len(methods), bool), np.array([stages[-1][1] for stages in methods.values()])
    agents = [axes.plot([], [], "o", color="orangered", mec="k", ms=12, zorder=6)[0] for axes in panels]
    movers = [axes.plot([], [], "s", color="k", ms=12, zorder=5)[0] for axes in panels]
    cells = games.games["cell"].copy()
    for _ in range(MAX_PLAYING_FRAMES):
        for index, (agent, obstacles) in enumerate(zip(agents, movers, strict=True)):
            agent.set_data(world.places(cells[index : index + 1]).T)
            if playing[index]:
                obstacles.set_data(world.places(np.flatnonzero(games.cells[index]["obstacles"])).T)
        shoot()
        if not playing.any():
            break
        steps = games.step(policies[np.arange(len(methods)), cells])
        cells[playing] = steps["cell"][playing]
        playing &= steps["outcome"] == PLAYING
    return frames
