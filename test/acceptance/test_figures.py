"""The published success rates, by the rules of docs/results.md."""

import pytest
from helpers import json_lines, maze_plate

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board

pytestmark = pytest.mark.acceptance


def score(*words):
    (summary,) = json_lines(maze_plate("evaluate", *words, "--json"))
    print(summary)
    return summary


def test_five_hundred_unseen_mazes():
    summary = score("--suite", "maze", "--episodes", 500)
    assert summary["success_rate"] >= 0.995
    assert summary["mean_speed_mps"] >= 0.14


def test_mazes_that_only_the_camera_has_seen():
    assert score("--suite", "maze", "--episodes", 300, "--scan", "--seed", 7)["success_rate"] >= 0.98


def test_the_classical_baseline_is_a_fair_one():
    assert score("--suite", "maze", "--episodes", 300, "--strategy", "classical")["mean_speed_mps"] >= 0.09


def test_the_quick_training_file(tmp_path):
    (run,) = json_lines(maze_plate("train", "quick", "--run-id", "quick", "--results", tmp_path, "--json"))
    print(run)
    assert score("--suite", "maze", "--episodes", 300, "--policy", run["policy"])["success_rate"] >= 0.95


@pytest.mark.parametrize(
    ("words", "least"),
    [
        (["--suite", "balance"], 1.0),
        (["--suite", "target"], 0.99),
        (["--suite", "maze", "--rig", "budget"], 0.98),
        (["--suite", "blocks"], 0.995),
        (["--suite", "blocks", "--strategy", "end_to_end"], 0.95),
        (["--suite", "labyrinth"], 0.95),
        (["--suite", "quest"], 0.9),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else None,
)
def test_each_shipped_policy_on_its_suite(words, least):
    assert score(*words, "--episodes", 300)["success_rate"] >= least


def test_the_pursuers_speed_is_one_at_which_the_heuristic_wins_half_to_seven_tenths():
    assert 0.5 <= score("--suite", "quest", "--episodes", 300, "--strategy", "heuristic")["success_rate"] <= 0.7


def test_practice_makes_a_labyrinth_faster(tmp_path):
    board, policy = tmp_path / "board.yaml", tmp_path / "practised.onnx"
    write_board(generate("labyrinth", 1), board)
    maze_plate("practice", board, "--minutes", 5, "-o", policy)
    before, after = (score(board, "--episodes", 60, *words) for words in ([], ["--policy", policy]))
    assert after["success_rate"] >= 0.95
    assert after["mean_time_s"] < 0.95 * before["mean_time_s"]
