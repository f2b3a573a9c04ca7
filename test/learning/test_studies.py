import csv

import cv2
import pytest
from helpers import json_lines, maze_plate


def study(folder, name, effort):
    cases = json_lines(maze_plate("study", name, "--effort", effort, "--results", folder, "--json"))
    assert {case["study"] for case in cases} == {name}
    assert cv2.imread(str(folder / f"{name}.png")).std() > 10
    with (folder / f"{name}.csv").open() as file:
        assert {row["case"] for row in csv.DictReader(file)} == {case["case"] for case in cases}
    return {case["case"]: case for case in cases}


def test_a_worse_rig_is_slower(tmp_path):
    cases = study(tmp_path, "rigs", 0.01)
    assert cases["maze camera.delay_s=0.165"]["mean_time_s"] > cases["maze camera.delay_s=0.02"]["mean_time_s"]
    assert "already exists" in maze_plate("study", "rigs", "--results", tmp_path, status=2).stderr
    assert "Did you mean 'rigs'" in maze_plate("study", "rig", status=2).stderr


@pytest.mark.acceptance
def test_the_planner_gives_the_hierarchical_strategy_a_head_start(tmp_path):
    cases = study(tmp_path, "strategies", 0.25)
    assert cases["hierarchical"]["success_rate"] > cases["end_to_end"]["success_rate"]


@pytest.mark.acceptance
def test_the_quests_study_gives_five_cases_of_three_seeds(tmp_path):
    cases = json_lines(maze_plate("study", "quest", "--effort", 0.01, "--results", tmp_path, "--json"))
    assert [case["case"] for case in cases] == ["ppo", "curriculum", "cloning", "gail", "curiosity"]
    assert all(0 <= case["least"] <= case["success_rate"] <= case["most"] <= 1 for case in cases)
    assert len((tmp_path / "quest.csv").read_text().splitlines()) == 1 + 5 * 3 * 5
