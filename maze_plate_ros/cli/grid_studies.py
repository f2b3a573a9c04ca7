"""The commands of the grid world's studies."""

from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Force, Goal, Json, Seed, Wall
from maze_plate_ros.cli.study_run import RESULTS, Effort, Results, StudyRun
from maze_plate_ros.errors import InputError


def fences(
    board: Annotated[str, typer.Argument(help="A grid board in any format, or a kind to generate.")] = "fences",
    seeds: Annotated[int, typer.Option(help="Runs of each learner; 2 to 100.")] = 30,
    epsilon: Annotated[float, typer.Option(help="The chance of a random action while learning.")] = 0.1,
    decay: Annotated[bool, typer.Option("--decay", help="Let epsilon fall to a hundredth.")] = False,
    rate: Annotated[float, typer.Option(help="The learning rate; it falls over the second half.")] = 0.2,
    discount: Annotated[float | None, typer.Option(help="By default 0.99, or more for long routes.")] = None,
    slip: Annotated[float, typer.Option(help="The chance that a move goes to one side; up to 0.5.")] = 0.0,
    movers: Annotated[int, typer.Option(help="Moving obstacles; up to 16.")] = 0,
    dqn: Annotated[bool, typer.Option("--dqn", help="Add DQN as a third learner.")] = False,
    sweep: Annotated[bool, typer.Option("--sweep", help="Also sweep the learning rate and the discount.")] = False,
    animate: Annotated[bool, typer.Option("--animate", help="Also write fences.gif.")] = False,
    goal: Goal = None,
    wall: Wall = None,
    results: Results = RESULTS,
    effort: Effort = 1.0,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Policy iteration, and Q-learning against SARSA. The status is 1 if a learner has not converged."""
    from maze_plate_ros.board.reading import parse_marks
    from maze_plate_ros.files import validate
    from maze_plate_ros.gridworld.boards import find_board
    from maze_plate_ros.gridworld.studies import fences

    learning = {"seeds": seeds, "epsilon": epsilon, "decay": decay, "rate": rate, "discount": discount}
    extras = {"slip": slip, "movers": movers, "dqn": dqn, "sweep": sweep, "animate": animate}
    options = validate(learning | extras, fences.Options, "study fences")
    world = fences.prepare(find_board(board, seed, parse_marks(None, goal, wall)), options)
    run = StudyRun("fences", results, effort, force, options.charts(), animate)
    with run.progress() as progress:
        findings = fences.run(world, options, effort, seed, progress)
    run.report(findings, as_json)


def qmaze(
    mazes: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MAZE]...", help="Grid boards in any format; by default our 7x7, 8x8 and 10x10."),
    ] = None,
    goal: Goal = None,
    wall: Wall = None,
    results: Results = RESULTS,
    effort: Effort = 1.0,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """DQN on a view of the whole maze. The status is 1 unless it wins from every cell."""
    from maze_plate_ros.board.reading import parse_marks
    from maze_plate_ros.gridworld.boards import QMAZES, find_board
    from maze_plate_ros.gridworld.studies import qmaze

    paths, marks = list(dict.fromkeys(mazes or QMAZES)), parse_marks(None, goal, wall)
    if len(paths) > qmaze.MAX_MAZES:
        raise InputError(f"one study takes at most {qmaze.MAX_MAZES} mazes, not {len(paths)}.")
    stems = [Path(path).stem for path in paths]
    names = stems if len(set(stems)) == len(stems) else paths
    worlds = {name: qmaze.prepare(find_board(path, seed, marks)) for name, path in zip(names, paths, strict=True)}
    run = StudyRun("qmaze", results, effort, force, qmaze.CHARTS)
    with run.progress() as progress:
        findings = qmaze.run(worlds, effort, seed, progress)
    run.report(findings, as_json)


def navigator(
    radius: Annotated[int, typer.Option(help="How many cells it sees in each direction; 1 to 10.")] = 2,
    learner: Annotated[str, typer.Option(help="dqn, or ppo, which needs the train extra.")] = "dqn",
    view: Annotated[str, typer.Option(help="relative to the agent, or absolute: on a map of the grid.")] = "relative",
    curriculum: Annotated[bool, typer.Option(help="Begin with few obstacles and near starts.")] = True,
    compare: Annotated[
        list[str] | None, typer.Option(metavar="WHAT", help="radius, learner, view, curriculum or all; repeatable.")
    ] = None,
    size: Annotated[int, typer.Option(help="Cells a side; 3 to 20.")] = 10,
    obstacles: Annotated[float, typer.Option(help="The share of cells that are obstacles; up to 0.4.")] = 0.15,
    goal: Annotated[str | None, typer.Option(metavar="C,R", help="The target; by default the bottom right.")] = None,
    results: Results = RESULTS,
    effort: Effort = 1.0,
    seed: Seed = 0,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """DQN that sees only the cells around it, on new obstacles in every game."""
    from maze_plate_ros.board.reading import parse_marks
    from maze_plate_ros.files import validate
    from maze_plate_ros.gridworld.studies import navigator

    settings = {"radius": radius, "learner": learner, "view": view, "curriculum": curriculum}
    usual = validate(settings, navigator.Variant, "study navigator")
    world = navigator.prepare(size, obstacles, parse_marks(None, goal, None).goal)
    groups = navigator.groups_for(usual, compare or ())
    run = StudyRun("navigator", results, effort, force, navigator.CHARTS)
    with run.progress() as progress:
        findings = navigator.run(world, usual, groups, effort, seed, progress)
    run.report(findings, as_json)
