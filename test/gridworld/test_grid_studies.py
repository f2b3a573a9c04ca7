import csv
import json
import subprocess
import sys

import pytest
from helpers import json_lines
from PIL import Image, ImageStat
from typer.testing import CliRunner

from maze_plate_ros.cli.main import app
from maze_plate_ros.errors import InputError
from maze_plate_ros.gridworld import planners
from maze_plate_ros.gridworld.boards import open_floor
from maze_plate_ros.gridworld.studies import fences

TABLE = "1,1,1,0,1\n0,0,1,0,0\n1,1,1,1,1\n1,0,0,0,1\n1,1,1,0,1\n"
"""Its top right cell is shut off."""
WITHOUT_THE_HEAVY_PACKAGES = """
import sys
sys.modules.update(dict.fromkeys(["rclpy", "pybullet", "torch", "stable_baselines3"]))
from maze_plate_ros.cli.main import main
main()
"""


def study(folder, *words, status=0):
    """In this process, as starting another costs more than most of these studies."""
    result = CliRunner().invoke(app, ["study", *map(str, words), "--results", folder, "--json"], catch_exceptions=False)
    assert result.exit_code == status, result.output
    rows = json_lines(result)
    assert {row["study"] for row in rows} == {words[0]}
    return {row["case"]: row for row in rows}


def table(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def test_fences(tmp_path):
    cases = study(tmp_path, "fences")
    assert list(cases) == ["random_policy", "local_improvement", "policy_iteration", "q_learning", "sarsa"]
    rates = [case["success_rate"] for case in cases.values()]
    assert rates[0] < rates[1] < 0.25
    assert rates[2:] == [1, 1, 1]
    assert 5 <= cases["local_improvement"]["cells_gained"] < 25
    for case in (cases["q_learning"], cases["sarsa"]):
        assert case["seeds"] == case["converged_seeds"] == 30
        assert case["accumulated_reward_low"] < case["accumulated_reward"] < case["accumulated_reward_high"]
    assert len(list(tmp_path.iterdir())) == 10
    for picture in tmp_path.glob("*.png"):
        assert ImageStat.Stat(Image.open(picture)).stddev[0] > 10
        assert table(picture.with_suffix(".csv"))
    assert len({(row["case"], row["game"]) for row in table(tmp_path / "fences_trajectories.csv")}) == 20
    drawn = {int(row["round"]) for row in table(tmp_path / "fences_rounds.csv")}
    assert drawn == set(range(cases["policy_iteration"]["rounds"] + 1))


def test_fences_with_its_options_on_another_board():
    options = fences.Options(seeds=2, decay=True, slip=0.1, movers=1, dqn=True, sweep=True)
    shares = []
    findings = fences.run(fences.prepare(open_floor(3), options), options, 2, 0, lambda share, _: shares.append(share))
    assert (findings.cases[-1]["case"], findings.failure) == ("dqn", "")
    assert {row["setting"] for row in findings.charts["sweep"].table} == {"rate", "discount"}
    assert shares == sorted(shares)
    assert shares[-2] == 1


def test_qmaze_gives_the_same_numbers_without_ros_pybullet_or_torch(tmp_path):
    (tmp_path / "mine.csv").write_text(TABLE)
    cases = study(tmp_path / "a", "qmaze", tmp_path / "mine.csv", "--seed", 4)
    assert (cases["mine"]["success_rate"], cases["mine"]["starts"]) == (1, 14)
    words = ["study", "qmaze", "mine.csv", "--seed", "4", "--results", "b", "--json"]
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_THE_HEAVY_PACKAGES, *words], cwd=tmp_path)
    assert json.loads(printed) == cases["mine"]
    assert table(tmp_path / "a/qmaze_policies.csv") == table(tmp_path / "b/qmaze_policies.csv")


def test_a_study_that_has_not_converged_fails(tmp_path):
    assert study(tmp_path, "qmaze", "10x10", "--effort", 0.01, status=1)["10x10"]["success_rate"] < 1


def test_the_navigator_learns_with_either_learner(tmp_path):
    cases = study(tmp_path, "navigator", "--size", 5, "--compare", "learner", "--effort", 0.015)
    assert list(cases) == ["dqn", "learner_ppo"]
    for case in cases.values():
        assert case["success_rate"] > 0.6
        assert case["success_rate"] == (1000 - case["collided"] - case["out_of_time"]) / 1000
    assert {row["case"] for row in table(tmp_path / "navigator.csv")} == set(cases)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("fences labyrinth", "has no cells.* astar"),
        ("fences wide.txt", "too large for study fences.* astar"),
        ("fences --seeds 1", "seeds: Input should be greater"),
        ("fences --slip nan", "slip: Input should be a finite"),
        ("fences --discount 1", "discount"),
        ("fences --animate", "fences.gif already exists"),
        ("qmaze wide.txt", "limit is 441. Use the planner policy_iteration"),
        ("qmaze shut.txt", "no cell can reach the goal"),
        ("qmaze 7x7 --goal 4,0", "no cell can reach the goal, 4,0"),
        ("qmaze 7x7 --goal 7,7", "goal 7,7 is outside"),
        ("qmaze missing.csv", "No such file"),
        ("qmaze --effort 0", "--effort must be"),
        ("navigator", "navigator_games.csv already exists"),
        ("navigator --radius 0", "radius"),
        ("navigator --compare radii", "Did you mean 'radius'"),
        ("navigator --goal 10,0", "outside the 10x10 grid"),
        ("navigator --size 50", "--size must be"),
    ],
)
def test_bad_input_is_refused_before_any_work(words, message, tmp_path, monkeypatch):
    files = {
        "wide.txt": ("." * 40 + "\n") * 40,
        "shut.txt": "S#G\n.##\n",
        "fences.gif": "x",
        "navigator_games.csv": "x",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=message):
        study(".", *words.split())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_plan_takes_a_learned_planner(tmp_path):
    (tmp_path / "mine.csv").write_text(TABLE)
    (tmp_path / "wide.txt").write_text(("." * 20 + "\n") * 20)
    result = CliRunner().invoke(app, ["plan", *map(str, sorted(tmp_path.iterdir())), "--planner", "dqn", "--json"])
    planned, refused = json_lines(result)
    assert (result.exit_code, planned["moves"]) == (2, 8)
    assert "too large for dqn" in refused["error"]


def test_plan_fails_when_the_budget_is_too_small_to_converge(tmp_path, monkeypatch):
    monkeypatch.setattr(planners, "NETWORK_STEPS", 500)
    (tmp_path / "row.txt").write_text("S" + "." * 60 + "G\n")
    result = CliRunner().invoke(app, ["plan", str(tmp_path / "row.txt"), "--planner", "dqn", "--json"])
    assert result.exit_code == 1
    assert json_lines(result)[0]["error"].startswith("not converged: dqn")
