"""A run that release 0.1.0 wrote still opens."""

import shutil

from helpers import RELEASED_RUN, json_lines, maze_plate


def test_its_policy_still_solves_a_maze():
    words = ["--policy", RELEASED_RUN / "policy.onnx", "--episodes", 1, "--observe", "state", "--json"]
    assert json_lines(maze_plate("evaluate", *words))[0]["success_rate"] == 1


def test_its_checkpoint_resumes(tmp_path):
    shutil.copytree(RELEASED_RUN, tmp_path / "old")
    words = ["--run-id", "old", "--results", tmp_path, "--resume", "--minutes", 0.24, "--json"]
    (result,) = json_lines(maze_plate("train", RELEASED_RUN / "training.yaml", *words))
    assert result["samples"] > 1_007_616
    assert result["success_rate"] > 0.5
