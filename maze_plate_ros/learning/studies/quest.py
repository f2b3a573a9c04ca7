"""PPO on the quest, alone and with each of four aids, for the same processor time."""

import multiprocessing
import os
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path

import torch
from matplotlib.figure import Figure

from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.control.demonstrations import read_demonstrations
from maze_plate_ros.evaluation.demonstrating import record_demonstrations
from maze_plate_ros.evaluation.findings import Findings, Progress, Row, column
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.evaluation.suites import suite_jobs
from maze_plate_ros.learning.settings import QuestTraining, Training, read_training_file
from maze_plate_ros.learning.studies.curve import learning_curve
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.tasks.quest import QUEST_TASK
from maze_plate_ros.tasks.quest_board import Dungeons

SEEDS, POINTS, TAUGHT_GAMES = 3, 5, 150
CLONING_PASSES, GAIL_WEIGHT, CURIOSITY_WEIGHT = 10, 0.01, 0.003
RUN_BYTES = 3 * 2**30
"""The memory to allow for each run that is under way."""


def cases(demonstrations: Path) -> dict[str, Training]:
    """The shipped training file without its curriculum, on the `reference` rig and the suite's kind of game."""
    shipped = read_training_file(QUEST_TASK).with_options("reference", None)
    assert isinstance(shipped, QuestTraining)
    levels, boards = shipped.curriculum, shipped.boards.model_copy(update=Dungeons().model_dump() | {"count": 1500})
    plain = shipped.model_copy(update={"curriculum": [], "boards": boards, "validation_episodes": 300})
    changes: dict[str, dict[str, object]] = {
        "ppo": {},
        "curriculum": {"curriculum": levels},
        "cloning": {"demonstrations": str(demonstrations), "cloning": CLONING_PASSES},
        "gail": {"demonstrations": str(demonstrations), "gail": GAIL_WEIGHT},
        "curiosity": {"curiosity": CURIOSITY_WEIGHT},
    }
    return {name: plain.model_copy(update=change) for name, change in changes.items()}


def run(seconds: float, seed: int, demonstrations: Path | None, progress: Progress) -> Findings:
    """Without `demonstrations`, the heuristic's are recorded first. Runs share the cores, one thread each."""
    with tempfile.TemporaryDirectory() as folder:
        if not demonstrations:
            progress(0, "recording the heuristic")
            demonstrations, games = Path(folder, "heuristic.npz"), max(min(TAUGHT_GAMES, round(3 * seconds)), 10)
            jobs = [job._replace(purpose=Purpose.TRAINING) for job in suite_jobs(QUEST_TASK, games, seed)]
            setup = Setup(read_rig_file("reference"), "heuristic", from_camera=False)
            record_demonstrations(demonstrations, jobs, setup, lambda: None, lambda: False)
        read_demonstrations(demonstrations, QUEST_TASK)
        files = cases(demonstrations)
        runs = [(case, seed + more) for more in range(SEEDS) for case in files]
        room = max(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // RUN_BYTES, 1)
        workers = min(len(os.sched_getaffinity(0)), len(runs), room)
        pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
        try:
            futures = [pool.submit(_one_run, case, files[case].with_options(None, own), seconds) for case, own in runs]
            progress(0, "training")
            for done, _ in enumerate(as_completed(futures), 1):
                progress(done / len(runs), f"{done} of {len(runs)} runs")
        finally:
            pool.shutdown(cancel_futures=True)
    curves = {case: [f.result() for f, (own, _) in zip(futures, runs, strict=True) if own == case] for case in files}
    summaries = [_summary(case, [curve[-1] for curve in curves[case]]) for case in files]
    remarks = {str(row["case"]): f"{row['least']:.1%} to {row['most']:.1%} over {SEEDS} seeds" for row in summaries}
    table = [row for case in files for curve in curves[case] for row in curve]
    return Findings(summaries, table, _plot(curves, seconds), remarks=remarks)


def _one_run(case: str, settings: Training, seconds: float) -> list[Row]:
    torch.set_num_threads(1)
    return [Row(case=case, seed=settings.seed) | row for row in learning_curve(settings, seconds, POINTS)]


def _summary(case: str, last_rows: list[Row]) -> Row:
    rates, samples = column(last_rows, "success_rate"), statistics.fmean(column(last_rows, "samples"))
    spread = {"least": min(rates), "most": max(rates), "samples": round(samples)}
    return {"case": case, "success_rate": statistics.fmean(rates), **spread}


def _plot(curves: dict[str, list[list[Row]]], seconds: float) -> Figure:
    figure = Figure((9, 3.8), layout="constrained")
    figure.suptitle("Ways of learning the quest: unseen games in the batch simulator")
    over_time, at_end = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    for place, (case, seeds) in enumerate(curves.items()):
        rates = list(zip(*(column(curve, "success_rate", 100) for curve in seeds), strict=True))
        spent, colour = [seconds * (point + 1) / POINTS for point in range(POINTS)], f"C{place}"
        over_time.plot(spent, list(map(statistics.fmean, rates)), "o-", color=colour, label=case)
        over_time.fill_between(spent, list(map(min, rates)), list(map(max, rates)), color=colour, alpha=0.15)
        at_end.bar(place, statistics.fmean(rates[-1]), color=colour, alpha=0.6)
        at_end.plot([place] * len(seeds), rates[-1], "k.")
    over_time.set(xlabel="Training time, s", ylabel="Won, %", xlim=0, ylim=(0, 102), title="Mean and range of seeds")
    over_time.legend(loc="best", ncols=2)
    at_end.set_title("At the end; a dot is a seed")
    at_end.set_xticks(range(len(curves)), list(curves), rotation=25)
    for axes in (over_time, at_end):
        axes.grid(alpha=0.3, axis="y")
    return figure
