"""The published success rates, by the rules of docs/results.md."""

import pytest
from helpers import json_lines, maze_plate

pytestmark = pytest.mark.acceptance


def score(*words):
    (summary,) = json_lines(maze_plate("evaluate", *words, "--json"))
    print(summary)
    return summary


def test_five_hundred_unseen_mazes():
    summary = score("--suite", "maze", "--episodes", 500)
    assert summary["success_rate"] >= 0.99
    assert summary["mean_speed_mps"] >= 0.12


def test_mazes_that_only_the_camera_has_seen():
    assert score("--suite", "maze", "--episodes", 300, "--scan", "--seed", 7)["success_rate"] >= 0.98


def test_the_classical_baseline_is_a_fair_one():
    assert score("--suite", "maze", "--episodes", 300, "--strategy", "classical")["mean_speed_mps"] >= 0.09


def test_the_quick_training_file(tmp_path):
    (run,) = json_lines(maze_plate("train", "quick", "--run-id", "quick", "--results", tmp_path, "--json"))
    print(run)
    assert score("--suite", "maze", "--episodes", 300, "--policy", run["policy"])["success_rate"] >= 0.95
