"""The pictures of a report and of a replay."""

import io
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.board import RIM_M, Board
from maze_plate_ros.board.picture import draw_board
from maze_plate_ros.recording.comparison import TILT_TOLERANCE_DEG
from maze_plate_ros.recording.replay import BALL_TOLERANCE_M, Frame
from maze_plate_ros.tasks.game import Scene

BLUE, GREEN, ORANGE, RED = "#2563eb", "#2f9e55", "#ea7a1e", "#d92626"
PURPLE = "#9646c8"
MAX_PATH_POINTS = 5000


class Traces(NamedTuple):
    """One run. The first column of each array is seconds from its start."""

    ball: Floats
    """Then x, y and speed."""
    commands: Floats
    """Then roll and pitch in degrees, and the delay from the exposure in milliseconds."""


def run_chart(board: Board, routes: Sequence[Floats], traces: Traces, failed: bool, scenes: Sequence[Scene]) -> bytes:
    """Of a quest, it shows where the key lay, where the pursuers went, and where they were at the end."""
    figure = Figure((11.5, 5.2), layout="constrained")
    axes = figure.subplot_mosaic([["board", name] for name in ("speed", "tilt", "delay")], width_ratios=(1.1, 1))
    (width, height), ball, commands = board.size, traces.ball, traces.commands
    extent = 1000 * np.array([-RIM_M, width + RIM_M, -RIM_M, height + RIM_M])
    axes["board"].imshow(draw_board(replace(board, start=None, goals=())), extent=tuple(extent))
    for route in routes:
        axes["board"].plot(*(1000 * route.T), color="#777", linewidth=0.8, linestyle="--")
    for places, colour in ((ball[:1, 1:3], BLUE), (routes[-1][-1:] if routes else np.zeros((0, 2)), GREEN)):
        axes["board"].plot(*(1000 * places.T), "o", color=colour, markersize=13, markeredgecolor="white")
    if scenes:
        prints = np.reshape([place for scene in scenes[::2] for place in scene.pursuers], (-1, 2))
        axes["board"].plot(*(1000 * prints.T), ".", color=PURPLE, markersize=2)
        for outline, shade in scenes[-1].model_copy(update={"has_key": False}).shapes():
            axes["board"].fill(*(1000 * outline.T), color=np.divide(shade, 255), zorder=3)
    few = ball[:: len(ball) // MAX_PATH_POINTS + 1]
    path = LineCollection(list(1000 * np.stack([few[:-1, 1:3], few[1:, 1:3]], 1)), array=few[1:, 3], cmap="plasma")
    path.set(linewidth=2.5, capstyle="round")
    figure.colorbar(axes["board"].add_collection(path), label="speed, m/s", shrink=0.7, pad=0.02)
    if failed and len(ball):
        axes["board"].plot(*(1000 * ball[-1, 1:3]), "X", color=RED, markersize=16, markeredgecolor="white")
    axes["board"].set(xlabel="x, mm", ylabel="y, mm", xlim=extent[:2], ylim=extent[2:])

    axes["speed"].plot(ball[:, 0], ball[:, 3], color=BLUE, linewidth=1)
    for column, name, colour in ((1, "roll", BLUE), (2, "pitch", ORANGE)):
        axes["tilt"].plot(commands[:, 0], commands[:, column], color=colour, linewidth=1, label=name)
    axes["tilt"].legend(loc="lower right", bbox_to_anchor=(1, 0.97), ncols=2, frameon=False, borderpad=0)
    axes["delay"].plot(commands[:, 0], commands[:, 3], color=BLUE, linewidth=1)
    for name, label in (("speed", "speed, m/s"), ("tilt", "command, degrees"), ("delay", "delay, ms")):
        axes[name].set_ylabel(label)
        axes[name].grid(alpha=0.25)
        axes[name].sharex(axes["speed"])
    axes["delay"].set(xlabel="time, s", ylim=(0, None))
    return _png(figure)


def replay_chart(frames: Sequence[Frame]) -> bytes:
    figure, nothing = Figure((10, 7), layout="constrained"), (np.nan, np.nan)
    ball, roll, pitch = figure.subplots(3, sharex=True)
    time = np.array([frame.time for frame in frames]) - frames[0].time
    now, then = (np.array([frame[i].position if frame[i] else nothing for frame in frames]) for i in (1, 2))  # type: ignore[union-attr]
    ball.plot(time, 1000 * np.hypot(*(now - then).T), color=BLUE, linewidth=1)
    ball.axhline(1000 * BALL_TOLERANCE_M, color=RED, linewidth=0.8, linestyle="--", label="tolerance")
    only = np.isnan(now[:, 0]) != np.isnan(then[:, 0])
    ball.plot(time[only], 0 * time[only], "x", color=RED, label="seen in only one")
    ball.set_ylabel("ball's position differs, mm")
    now, then = (np.degrees([frame[i] or nothing for frame in frames]) for i in (3, 4))  # type: ignore[arg-type]
    for axis, (panel, name) in enumerate(((roll, "roll"), (pitch, "pitch"))):
        panel.plot(time, then[:, axis], color=ORANGE, linewidth=2, label="recorded")
        panel.plot(time, now[:, axis], color=BLUE, linewidth=1, label="today")
        apart = np.hypot(*(now - then).T) > TILT_TOLERANCE_DEG
        panel.fill_between(time, 0, 1, apart, color=RED, alpha=0.15, transform=panel.get_xaxis_transform())
        panel.set_ylabel(f"{name} command, degrees")
    pitch.set_xlabel("time, s")
    for panel in (ball, roll):
        panel.legend(loc="upper right", ncols=2)
    return _png(figure)


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", dpi=110)
    return buffer.getvalue()
