import numpy as np
import pytest
from helpers import RELEASED_RUN, open_board, rig_for
from scipy.stats import binomtest

from maze_plate_ros.board.generators import generate
from maze_plate_ros.evaluation.episode import run_episode
from maze_plate_ros.evaluation.runner import run_jobs
from maze_plate_ros.evaluation.scores import Score, summarise, wilson_interval
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.evaluation.suites import suite_jobs
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.tasks.maze import Outcome


@pytest.mark.parametrize(
    ("suite", "rig", "strategy", "least_speed"),
    [
        ("maze", "reference", "hierarchical", 0.12),
        ("maze", "reference", "classical", 0.09),
        ("maze", "budget", "hierarchical", 0.08),
        ("maze", "budget", "classical", 0.04),
        ("blocks", "reference", "hierarchical", 0.1),
        ("obstacles", "reference", "hierarchical", 0.1),
    ],
)
def test_shipped_strategies_solve_unseen_boards_from_pixels(suite, rig, strategy, least_speed):
    summary = summarise(list(run_jobs(suite_jobs(suite, 4, 99), Setup(read_rig_file(rig), strategy))))
    assert summary["failures"] == {}
    assert summary["mean_speed_mps"] > least_speed
    assert 0 < summary["tracking_rms_m"] < 0.0005


def test_a_rig_calibrated_with_a_turned_and_mirrored_camera_simulates():
    board = generate("maze", 0, (5, 5))
    file = rig_for(board, camera={"mirrored": True, "turn": (0.02, -0.01, -1.57)}).file
    episode = run_episode(board, Setup(file), np.random.default_rng(0))
    assert episode.outcome == Outcome.SOLVED
    assert max(episode.tracking_errors_m) < 0.001


def test_the_policy_steers_round_holes():
    board = open_board(holes=[[0.1, 0.1, 0.0075], [0.14, 0.12, 0.0075]], size=(0.24, 0.2))
    assert run_episode(board, Setup(read_rig_file("reference")), np.random.default_rng(0)).outcome == Outcome.SOLVED


def test_with_every_frame_lost_the_plate_never_moves():
    board = generate("maze", 0, (3, 3))
    blind = rig_for(board, camera={"frame_hz": 15, "lost_frames": 1.0})
    episode = run_episode(board, Setup(blind.file, "classical"), np.random.default_rng(0))
    assert episode.outcome == Outcome.TIMEOUT
    assert np.abs(np.array(episode.trace)[:, 4:6]).max() < 1e-6


def test_workers_give_the_results_of_a_single_process():
    jobs, setup = suite_jobs("obstacles", 8, 1), Setup(read_rig_file("reference"), from_camera=False)
    assert list(run_jobs(jobs, setup))[-2:] == list(run_jobs(jobs[-2:], setup))


def test_means_cover_solved_runs_only():
    scores = [Score("a", outcome, time, 1 / time, 0, 0) for outcome, time in [("solved", 4), ("hole", 1)]]
    summary = summarise(scores)
    assert [summary[key] for key in ("success_rate", "mean_time_s", "mean_speed_mps")] == [0.5, 4, 0.25]
    assert summary["failures"] == {"hole": 1}
    assert summarise(scores[1:])["mean_time_s"] is None


@pytest.mark.parametrize("solved", [0, 297, 300])
def test_the_interval_is_wilsons(solved):
    assert wilson_interval(solved, 300) == pytest.approx(binomtest(solved, 300).proportion_ci(method="wilson"))


@pytest.mark.parametrize("strategy", ["hierarchical", "classical"])
def test_a_ball_that_sticks_is_freed(strategy):
    board = open_board(size=(0.1, 0.1), start=(0.03, 0.05), goal=(0.055, 0.05))
    sticky = rig_for(board, ball={"breakaway_deg": 8.5, "rolling_resistance": 0.1})
    policy = RELEASED_RUN / "policy.onnx" if strategy == "hierarchical" else None  # It takes any rig.
    episode = run_episode(board, Setup(sticky.file, strategy, policy, from_camera=False), np.random.default_rng(0))
    assert episode.outcome == Outcome.SOLVED
