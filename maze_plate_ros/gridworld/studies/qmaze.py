"""`study qmaze`: a network that sees the whole maze learns to reach the goal from every cell."""

from collections.abc import Mapping

import numpy as np
from matplotlib.figure import Figure

from maze_plate_ros.board.board import Board
from maze_plate_ros.evaluation.findings import Chart, Findings, Progress, Row, column
from maze_plate_ros.gridworld.dqn import Dqn, Recipe
from maze_plate_ros.gridworld.games import Games, play
from maze_plate_ros.gridworld.rules import QMAZE
from maze_plate_ros.gridworld.studies.drawing import draw_policy, draw_values, draw_world, scale_of
from maze_plate_ros.gridworld.studies.known_model import ARROWS
from maze_plate_ros.gridworld.studies.tables import cell_rows
from maze_plate_ros.gridworld.teaching import Course, teach
from maze_plate_ros.gridworld.world import World

CHARTS = ("policies",)
MAX_CELLS, MAX_MAZES = 21 * 21, 12
DISCOUNT = 0.98
COURSE = Course(epsilon=0.6, rate=3e-3, round_episodes=16, budget_steps=8000, rate_halved_at=200)
LEAST_STEPS = 1000
"""For each start. The first policy to win everywhere still has rough values."""
PANELS_ACROSS = 3


def prepare(board: Board) -> World:
    return World.of(board, QMAZE, "study qmaze", MAX_CELLS, "Use the planner policy_iteration or astar.")


def run(worlds: Mapping[str, World], effort: float, seed: int, progress: Progress) -> Findings:
    course, cases, curves, learners = COURSE._replace(budget_steps=effort * COURSE.budget_steps), [], {}, {}
    for index, (name, world) in enumerate(worlds.items()):
        rng, rows = np.random.default_rng(seed), list[Row]()
        learner = Dqn(world, DISCOUNT, rng, Recipe())
        for number, values in enumerate(teach(learner, world, course), 1):
            share, episodes = float(world.arrives(values.argmax(1)).mean()), number * course.round_episodes
            rows.append({"case": name, "episodes": episodes, "steps": learner.steps, "success_rate": share})
            progress((index + share) / len(worlds), f"{name}: {share:.0%} of the cells")
            if share == 1 and learner.steps >= LEAST_STEPS * len(world.starts):
                break
        played = play(Games(world, len(world.starts), rng, world.starts), learner.act)
        shortest = played.won & ([len(path) - 1 for path in played.paths] == world.distances[world.starts])
        score = {"success_rate": float(played.won.mean()), "shortest_rate": float(shortest.mean())}
        first = next((row["episodes"] for row in rows if row["success_rate"] == 1), None)
        cases.append(rows[-1] | score | {"starts": len(world.starts), "converged_episode": first})
        curves[name], learners[name] = rows, learner
    unconverged = [name for name, case in zip(worlds, cases, strict=True) if case["success_rate"] != 1]
    return Findings(
        cases,
        *_curves_chart(curves),
        charts={"policies": _policies_chart(learners)},
        remarks={name: _remark(case) for name, case in zip(worlds, cases, strict=True)},
        failure=f"not converged on {', '.join(unconverged)}. Try more --effort." if unconverged else "",
    )


def _remark(case: Row) -> str:
    first = "; it first won everywhere after {converged_episode:,}" if case["converged_episode"] else ""
    return ("{starts} starts, {shortest_rate:.0%} by a shortest route; {episodes:,} episodes" + first).format(**case)


def _plain(name: str) -> str:
    """A file's name, safe from Matplotlib's markup."""
    return " " + name.replace("$", r"\$")


def _curves_chart(curves: Mapping[str, list[Row]]) -> Chart:
    figure = Figure((7.5, 4), layout="constrained")
    axes = figure.add_subplot(title="Deep Q-learning on a view of the whole maze")
    for name, rows in curves.items():
        axes.plot(column(rows, "episodes"), column(rows, "success_rate", 100), "-o", markevery=[-1], label=_plain(name))
    axes.set(xlabel="Episodes", ylabel="Starts from which the greedy policy wins, %", xlim=0, ylim=(0, 103))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    return Chart([row for rows in curves.values() for row in rows], figure)


def _policies_chart(learners: Mapping[str, Dqn]) -> Chart:
    across, down = min(len(learners), PANELS_ACROSS), -(-len(learners) // PANELS_ACROSS)
    figure, table = Figure((max(4.2 * across, 7.5), 0.5 + 3.5 * down), layout="constrained"), []
    figure.suptitle(f"The network's best action in each cell. {ARROWS}", fontsize=11)
    for place, (name, learner) in enumerate(learners.items(), 1):
        axes, world, values = figure.add_subplot(down, across, place), learner.games.world, learner.action_values()
        image = draw_values(axes, world, values.max(1), scale_of(world, values.max(1)))
        figure.colorbar(image, label="Value of the best action", shrink=0.8)
        draw_world(axes, world, _plain(name))
        draw_policy(axes, world, values.argmax(1))
        table += cell_rows({"case": name}, world, values.argmax(1), values.max(1))
    return Chart(table, figure)
