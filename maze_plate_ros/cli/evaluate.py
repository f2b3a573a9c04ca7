import json
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.common import (
    Force,
    Goal,
    Json,
    PlannerName,
    RigName,
    Seed,
    Start,
    Wall,
    progress_bar,
    refuse_existing,
)
from maze_plate_ros.errors import InputError, unknown_name

if TYPE_CHECKING:
    from maze_plate_ros.board.text_grids import Marks
    from maze_plate_ros.evaluation.suites import Job

SUITE_EPISODES, BOARD_EPISODES = 100, 5

Boards = Annotated[list[str] | None, typer.Argument(metavar="[BOARD]...", help="Boards in any format.")]
Suite = Annotated[
    str | None, typer.Option(help="maze (the default), loops, blocks, obstacles, labyrinth, balance, target, quest.")
]
Task = Annotated[str | None, typer.Option(help="What to do on named boards: maze (the default), or quest.")]
Pursuers = Annotated[int | None, typer.Option(help="In a quest on named boards (2).")]
StrategyName = Annotated[
    str, typer.Option("--strategy", help="hierarchical, end_to_end, classical, heuristic or a plug-in.")
]
PolicyFile = Annotated[Path | None, typer.Option("--policy", help="An ONNX policy, or gains for classical.")]


class Observe(Enum):
    CAMERA = "camera"
    STATE = "state"


def choose_jobs(
    boards: list[str] | None,
    marks: "Marks",
    suite: str | None,
    task: str | None,
    pursuers: int | None,
    episodes: int | None,
    seed: int,
) -> list["Job"]:
    from maze_plate_ros.board.reading import NO_MARKS, read_board
    from maze_plate_ros.evaluation.suites import MAX_EPISODES, board_jobs, suite_jobs
    from maze_plate_ros.files import validate
    from maze_plate_ros.tasks.choice import MAZE_TASK, TASKS, board_for_task
    from maze_plate_ros.tasks.quest import QUEST_TASK
    from maze_plate_ros.tasks.quest_board import QuestRules

    if episodes is not None and not 1 <= episodes <= MAX_EPISODES:
        raise InputError(f"--episodes must be from 1 to {MAX_EPISODES:,}, not {episodes}.")
    if task not in (None, *TASKS):
        raise unknown_name("task", str(task), TASKS)
    if marks != NO_MARKS and not boards:
        raise InputError("--start, --goal and --wall apply to named boards, not to a suite.")
    if pursuers is not None and not (boards and task == QUEST_TASK):
        raise InputError("--pursuers applies to named boards with --task quest. The suite draws its own.")
    if task and suite and task != (suite if suite in TASKS else MAZE_TASK):
        raise InputError(f"the suite {suite} is not one of the task {task}.")
    rules, jobs = validate({} if pursuers is None else {"pursuers": pursuers}, QuestRules, "the quest"), []
    for path in boards or []:
        board = board_for_task(read_board(path, marks), task or MAZE_TASK, rules)
        jobs += board_jobs(path, board, episodes or BOARD_EPISODES, seed)
    if suite or not boards:
        jobs += suite_jobs(suite or task or MAZE_TASK, episodes or SUITE_EPISODES, seed)
    return jobs


def evaluate(
    boards: Boards = None,
    suite: Suite = None,
    task: Task = None,
    pursuers: Pursuers = None,
    strategy: StrategyName = "hierarchical",
    policy: PolicyFile = None,
    planner: PlannerName = "astar",
    rig: RigName = "reference",
    observe: Annotated[Observe, typer.Option(help="state skips the camera and the tracker.")] = Observe.CAMERA,
    scan: Annotated[bool, typer.Option("--scan", help="Read each board from the camera, as board:=camera.")] = False,
    episodes: Annotated[
        int | None, typer.Option(help=f"For each board ({BOARD_EPISODES}), or for the suite ({SUITE_EPISODES}).")
    ] = None,
    seed: Seed = 0,
    video: Annotated[Path | None, typer.Option(help="Film the first episode, as .mp4 or .avi.")] = None,
    trace: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each episode's true path.")] = None,
    start: Start = None,
    goal: Goal = None,
    wall: Wall = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Score a strategy in PyBullet. The status is 1 if it solves no episode."""
    from maze_plate_ros.board.reading import parse_marks
    from maze_plate_ros.evaluation.runner import run_jobs, trace_path
    from maze_plate_ros.evaluation.scores import describe, summarise, summarise_boards
    from maze_plate_ros.evaluation.setup import Setup
    from maze_plate_ros.perception.images import check_video_name
    from maze_plate_ros.rig.rig_file import read_rig_file

    if scan and observe != Observe.CAMERA:
        raise InputError("--scan needs --observe camera.")
    jobs = choose_jobs(boards, parse_marks(start, goal, wall), suite, task, pursuers, episodes, seed)
    outputs = [trace_path(trace, job) for job in jobs] if trace else []
    if len(set(outputs)) < len(outputs):
        raise InputError("two boards have the same name, so their traces would overwrite each other.")
    if video:
        check_video_name(video)
        outputs.append(video)
    for output in outputs:
        refuse_existing(output, force)

    setup = Setup(read_rig_file(rig), strategy, policy, planner, observe == Observe.CAMERA, scan)
    with progress_bar() as bar:
        scores = list(bar.track(run_jobs(jobs, setup, trace, video), len(jobs), description="episodes"))
    by_board, total = summarise_boards(scores), summarise(scores)
    if as_json:
        print(json.dumps(total | ({"boards": by_board} if len(by_board) > 1 else {})))
    else:
        for label, summary in (by_board | ({"all": total} if len(by_board) > 1 else {})).items():
            print(f"{label}: {describe(summary)}")
    if not total["success_rate"]:
        raise typer.Exit(1)
