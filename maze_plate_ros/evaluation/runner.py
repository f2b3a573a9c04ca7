"""Runs episodes on every core, with their traces and a video."""

import functools
import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import TypeVar

import cv2
import numpy as np

from maze_plate_ros.board.writing import write_board
from maze_plate_ros.evaluation.episode import Watcher, run_episode
from maze_plate_ros.evaluation.scores import Score
from maze_plate_ros.evaluation.setup import Setup, check_setup
from maze_plate_ros.evaluation.suites import Job
from maze_plate_ros.evaluation.video import Film
from maze_plate_ros.files import replacing
from maze_plate_ros.rig.rig import Rig

MIN_JOBS_PER_WORKER = 3

Result = TypeVar("Result")


def trace_path(folder: Path, job: Job) -> Path:
    return folder / f"{Path(job.label).stem}-{job.episode}.csv"


def run_jobs(
    jobs: Sequence[Job], setup: Setup, traces: Path | None = None, video: Path | None = None
) -> Iterator[Score]:
    """Scores in the order of `jobs`. The video shows the first. Results do not depend on the number of cores."""
    for job in jobs:
        if job.episode == 0:
            check_setup(job.board(), setup)
    run = functools.partial(_run_job, setup=setup, traces=traces)
    if video:
        with replacing(video) as scratch, closing(Film(scratch, Rig(setup.rig, jobs[0].board().size))) as film:
            score = run(jobs[0], watch=film.add)
        yield score
    yield from map_jobs(run, jobs[bool(video) :])


def map_jobs(run: Callable[[Job], Result], jobs: Sequence[Job]) -> Generator[Result, None, None]:
    """In order, on every core. This process takes jobs too, so none waits idle while the others start."""
    cv2.setNumThreads(1)
    others = min(len(os.sched_getaffinity(0)), len(jobs) // MIN_JOBS_PER_WORKER) - 1
    if others < 1:
        yield from map(run, jobs)
        return
    pool = ProcessPoolExecutor(others, multiprocessing.get_context("spawn"), _start_worker)
    try:
        futures, own = [pool.submit(run, job) for job in jobs], dict[int, Result]()
        unclaimed = (index for index, future in enumerate(futures) if future.cancel())
        for index, future in enumerate(futures):
            while not future.done() and (claimed := next(unclaimed, None)) is not None:
                own[claimed] = run(jobs[claimed])
            yield own.pop(index) if index in own else future.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)


def _run_job(job: Job, setup: Setup, traces: Path | None, watch: Watcher | None = None) -> Score:
    board = job.board()
    episode = run_episode(board, setup, np.random.default_rng(job.seed), watch)
    if traces:
        path = trace_path(traces, job)
        with replacing(path) as scratch:
            np.savetxt(scratch, np.array(episode.trace)[:, :6], "%.7f", ",", header="t,x,y,z,roll,pitch", comments="")
        if job.fixed_board is None:
            write_board(board, path.with_suffix(".yaml"))
    errors, speed = episode.tracking_errors_m, episode.route_length_m / max(episode.time_s, 1e-9)
    changes = np.hypot(*np.diff(np.reshape(episode.commands, (-1, 2)), axis=0).T)
    sums = (len(errors), sum(e * e for e in errors), len(changes), float(changes.sum()))
    return Score(job.label, episode.outcome.value, episode.time_s, speed, *sums)
