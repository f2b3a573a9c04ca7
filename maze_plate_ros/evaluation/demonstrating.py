"""Recording a strategy's demonstrations in PyBullet."""

import functools
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from maze_plate_ros.control.demonstrations import add_episodes, count_episodes
from maze_plate_ros.control.scribe import Demonstration, make_scribe
from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.episode import run_episode
from maze_plate_ros.evaluation.runner import map_jobs
from maze_plate_ros.evaluation.setup import Setup, check_setup
from maze_plate_ros.evaluation.suites import Job
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.choice import task_of
from maze_plate_ros.tasks.maze import Outcome

SAVE_EVERY_S = 2.0


class Tally(NamedTuple):
    tried: int
    kept: int
    held: int
    """By the file, with those that it had before."""


def record_demonstrations(
    path: Path, jobs: Sequence[Job], setup: Setup, advance: Callable[[], None], interrupted: Callable[[], bool]
) -> Tally:
    """Jobs are shifted past the episodes that the file already holds, so that adding to it brings new ones."""
    boards = [job.board() for job in jobs if job.episode == 0]
    task, *others = sorted({task_of(board) for board in boards})
    if others:
        raise InputError(f"a file holds the demonstrations of one task, and these are of {task} and {others[0]}.")
    for board in boards:
        check_setup(board, setup)
    before = held = count_episodes(path, task)
    jobs = [job._replace(seed=job.seed + before * len(jobs)) for job in jobs]
    unsaved, tried, saved_at = list[Demonstration](), 0, time.monotonic()
    with closing(map_jobs(functools.partial(_demonstrate, setup=setup), jobs)) as results:
        for tried, result in enumerate(results, 1):
            advance()
            unsaved += [result] if result else []
            last = tried == len(jobs) or interrupted()
            if unsaved and (last or time.monotonic() - saved_at > SAVE_EVERY_S):
                held, unsaved, saved_at = add_episodes(path, task, unsaved), [], time.monotonic()
            if last:
                break
    return Tally(tried, held - before, held)


def _demonstrate(job: Job, setup: Setup) -> Demonstration | None:
    board = job.board()
    scribe = make_scribe(board, Rig(setup.rig, board.size))
    episode = run_episode(board, setup, np.random.default_rng(job.seed), scribe=scribe)
    return scribe.demonstration() if episode.outcome == Outcome.SOLVED else None
