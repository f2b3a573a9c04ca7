"""The package that the `python3` on PATH finds, used from outside the checkout. This needs pytest alone."""

import json
import os
import subprocess


def maze_plate(folder, *words):
    command = ["python3", "-m", "maze_plate_ros", *words]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return result


def test_the_shipped_policy_solves_a_maze_from_camera_images(tmp_path):
    maze_plate(tmp_path, "generate", "maze", "--size", "5", "-o", "maze.yaml")
    assert json.loads(maze_plate(tmp_path, "evaluate", "maze.yaml", "--episodes", "1", "--json").stdout)["success_rate"]


def test_the_graph_solves_one_and_records_it(tmp_path):
    words = [f"namespace:=installed_{os.getpid()}", "rviz:=false", "exit_on_finish:=true", "record:=bag"]
    assert "solved in" in maze_plate(tmp_path, "sim", *words).stderr
    assert "solved" in maze_plate(tmp_path, "report", "bag").stdout
