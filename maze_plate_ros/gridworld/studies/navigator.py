"""`study navigator`: an agent that sees only the cells around it crosses grids that it has never met."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from pydantic import Field

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.board.grid import Cell
from maze_plate_ros.board.reading import with_marks
from maze_plate_ros.board.text_grids import Marks
from maze_plate_ros.errors import InputError, unknown_name
from maze_plate_ros.evaluation.findings import Chart, Findings, Progress, Row, column, success_row
from maze_plate_ros.files import Settings
from maze_plate_ros.gridworld.boards import open_floor
from maze_plate_ros.gridworld.dqn import Dqn, Recipe
from maze_plate_ros.gridworld.dynamics import COLLIDED, OUT_OF_TIME, OUTCOMES
from maze_plate_ros.gridworld.games import Games, Played, play
from maze_plate_ros.gridworld.rules import NAVIGATOR
from maze_plate_ros.gridworld.studies.drawing import draw_band, draw_paths, draw_world
from maze_plate_ros.gridworld.studies.tables import path_rows
from maze_plate_ros.gridworld.world import World

CHARTS = ("games",)
MAX_SIDE = 20
STEPS, POINTS, GRIDS, SHOWN = 3_000_000, 20, 1000, (2, 5)
DISCOUNT, RATE, FINAL_RATE_SHARE = 0.99, 6e-3, 0.02
RECIPE = Recipe(games=64, batch=192, memory=2**17, target_every=100, horizon=8, gap=0.5)
"""Many places look alike from within, so targets lean on real rewards more than on the next view's value."""
FIRST_EPSILON, LAST_EPSILON, FIRST_DIFFICULTY = 0.5, 0.02, 0.2
EASY_SHARE = 1 / 3
"""Epsilon falls and the difficulty rises over this share of the training."""
COMPARISONS: dict[str, tuple[object, ...]] = {
    "radius": (1, 2, 3, 5),
    "learner": ("dqn", "ppo"),
    "view": ("relative", "absolute"),
    "curriculum": (True, False),
}

Actor = Callable[[Floats], Ints]


class Variant(Settings):
    radius: int = Field(2, ge=1, le=10)
    learner: Literal["dqn", "ppo"] = "dqn"
    view: Literal["relative", "absolute"] = "relative"
    curriculum: bool = True

    def label(self, setting: str) -> str:
        value = getattr(self, setting)
        return f"{setting} {('off', 'on')[value] if isinstance(value, bool) else value}"


Groups = Mapping[str, Sequence[Variant]]
"""For each setting that is compared, the variants that differ in it."""


def prepare(size: int, obstacles: float, goal: Cell | None) -> World:
    if not 3 <= size <= MAX_SIDE:
        raise InputError(f"--size must be from 3 to {MAX_SIDE}, not {size}.")
    board = with_marks(open_floor(size), Marks(goal=goal))
    return World.of(board, NAVIGATOR.changed(obstacles=obstacles), "study navigator", MAX_SIDE**2)


def groups_for(usual: Variant, settings: Sequence[str]) -> Groups:
    for name in set(settings) - {*COMPARISONS, "all"}:
        raise unknown_name("comparison", name, [*COMPARISONS, "all"])
    compared = {name: values for name, values in COMPARISONS.items() if {name, "all"} & set(settings)}
    groups = {name: [usual.model_copy(update={name: value}) for value in values] for name, values in compared.items()}
    groups = {name: group if usual in group else [*group, usual] for name, group in groups.items()}
    if any(variant.learner == "ppo" for group in (*groups.values(), [usual]) for variant in group):
        import maze_plate_ros.gridworld.ppo  # noqa: F401  A missing torch is reported before any training.
    return groups or {"learner": [usual]}


def run(world: World, usual: Variant, groups: Groups, effort: float, seed: int, progress: Progress) -> Findings:
    """Every variant trains for the same number of steps, and is scored on the same grids."""
    names = {variant: variant.label(setting).replace(" ", "_") for setting in groups for variant in groups[setting]}
    names = {usual: usual.learner} | {variant: name for variant, name in names.items() if variant != usual}
    cases, curves, tests = [], {}, {}
    for index, (variant, name) in enumerate(names.items()):
        seen_so, curve = world.under(world.rules.changed(view=variant.view, radius=variant.radius)), list[Row]()
        for point, (steps, act) in enumerate(_train(seen_so, variant, effort * STEPS, seed), 1):
            solved = int(_play(seen_so, act, seed, Purpose.VALIDATION).won.sum())
            curve.append({"case": name, "steps": steps, **success_row(solved, GRIDS)})
            progress((index + point / POINTS) / len(names), f"{name}: {solved / GRIDS:.0%} solved")
        curves[variant], tests[variant] = curve, (test := _play(seen_so, act, seed, Purpose.PLAY))
        counts = np.bincount(test.outcomes, minlength=len(OUTCOMES)).tolist()
        endings = {"collided": counts[COLLIDED], "out_of_time": counts[OUT_OF_TIME]}
        cases.append(curve[-1] | success_row(int(test.won.sum()), GRIDS) | endings | variant.model_dump())
    remark = "{episodes:,} unseen grids, 95% interval {low:.1%} to {high:.1%}; {collided} collided, {out_of_time} late"
    return Findings(
        cases,
        *_curves_chart(groups, curves, world),
        charts={"games": _games_chart(world, tests[usual], usual.radius)},
        remarks={str(case["case"]): remark.format(**case) for case in cases},
        failure="" if tests[usual].won.any() else "not converged: no grid was solved. Try more --effort.",
    )


def _stream(seed: int, purpose: Purpose) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose,)))


def _play(world: World, act: Actor, seed: int, purpose: Purpose) -> Played:
    return play(Games(world, GRIDS, _stream(seed, purpose)), act)


def _train(world: World, variant: Variant, steps: float, seed: int) -> Iterator[tuple[int, Actor]]:
    """The steps so far and the greedy policy, at each of `POINTS`."""
    rng = _stream(seed, Purpose.TRAINING)
    if variant.learner == "ppo":
        from maze_plate_ros.gridworld.ppo import Ppo

        learner: Dqn | Ppo = Ppo(world, DISCOUNT, rng)
    else:
        learner = Dqn(world, DISCOUNT, rng, RECIPE)
    for point in range(1, POINTS + 1):
        while (done := learner.steps / steps) < point / POINTS:
            rate = RATE * float(np.interp(done, (0, 1), (1, FINAL_RATE_SHARE)))
            if variant.curriculum:
                learner.games.set_difficulty(float(np.interp(done, (0, EASY_SHARE), (FIRST_DIFFICULTY, 1))))
            if isinstance(learner, Dqn):
                learner.practise(100, float(np.interp(done, (0, EASY_SHARE), (FIRST_EPSILON, LAST_EPSILON))), rate)
            else:
                learner.roll_out(rate)
        yield learner.steps, learner.act


def _curves_chart(groups: Groups, curves: Mapping[Variant, list[Row]], world: World) -> Chart:
    across, down = min(len(groups), 2), (len(groups) + 1) // 2
    figure = Figure((3 + 4 * across, 0.6 + 3.2 * down), layout="constrained")
    grids = f"{world.grid.columns}x{world.grid.rows} grids with {world.rules.obstacles:.0%} obstacles"
    figure.suptitle(f"The navigator on {GRIDS:,} unseen {grids}, with 95% bands", fontsize=11)
    for place, (setting, group) in enumerate(groups.items(), 1):
        axes = figure.add_subplot(down, across, place)
        for variant in group:
            middle, low, high = (column(curves[variant], name, 100) for name in ("success_rate", "low", "high"))
            draw_band(axes, column(curves[variant], "steps", 1e-6), middle, low, high, variant.label(setting))
        axes.set(xlabel="Training steps, millions", ylabel="Solved, %", xlim=0, ylim=(0, 102))
        axes.legend(loc="lower right")
    return Chart([row for rows in curves.values() for row in rows], figure)


def _games_chart(world: World, played: Played, radius: int) -> Chart:
    """The first games won, and in the last places the first that were not."""
    figure, table, count = Figure((11, 5.2), layout="constrained"), [], SHOWN[0] * SHOWN[1]
    figure.suptitle("Games on unseen grids, failures last. The square is what the agent sees from its start (dot)")
    failed = np.flatnonzero(~played.won)[: max(2, count - played.won.sum())]
    shown = [*np.flatnonzero(played.won)[: count - len(failed)].tolist(), *failed.tolist()]
    for axes, game in zip(figure.subplots(*SHOWN).flat, shown, strict=True):
        path, outcome = played.paths[game], OUTCOMES[played.outcomes[game]]
        draw_world(axes, world, f"{outcome.capitalize()} at step {len(path) - 1}", played.obstacles[game])
        draw_paths(axes, world, [path], played.won[game : game + 1])
        corner, side = tuple(world.places(path)[0] - radius - 0.5), 2 * radius + 1
        axes.add_patch(Rectangle(corner, side, side, facecolor="#1f77b426", edgecolor="C0", zorder=2))
        obstacles = " ".join(f"{x},{y}" for x, y in world.places(np.flatnonzero(played.obstacles[game])))
        table += path_rows({"game": game, "outcome": outcome, "obstacles": obstacles}, world, path)
    return Chart(table, figure)
