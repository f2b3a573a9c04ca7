"""The figures of docs/planners.md."""

import time

import pytest
from browser import chromium, watched_graph
from helpers import RADIUS, json_lines, maze_plate
from PIL import Image
from playwright.sync_api import expect
from ros_client import pose

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board
from maze_plate_ros.planning.route import plan_board

pytestmark = pytest.mark.acceptance
PLANNERS = ("policy_iteration", "q_learning", "sarsa", "dqn")


def timed_study(folder, *words):
    began = time.monotonic()
    cases = json_lines(maze_plate("study", *words, "--results", folder, "--json"))
    print(*cases, sep="\n")
    return cases, time.monotonic() - began


@pytest.mark.parametrize("planner", PLANNERS)
def test_shortest_routes_on_ninety_boards(planner):
    for board in (generate(kind, 1000 + seed) for kind in ("maze", "loops", "obstacles") for seed in range(30)):
        assert plan_board(board, RADIUS, planner).moves == plan_board(board, RADIUS).moves


@pytest.mark.parametrize("planner", PLANNERS)
def test_the_ball_follows_the_learned_routes(planner):
    (summary,) = json_lines(maze_plate("evaluate", "--planner", planner, "--episodes", 5, "--json"))
    assert summary["success_rate"] == 1


@pytest.mark.parametrize("maze", ["7x7", "8x8", "10x10", "maze", "blocks"])
def test_qmaze_wins_from_every_cell_within_a_minute(maze, tmp_path):
    (case,), seconds = timed_study(tmp_path, "qmaze", maze, "--seed", 7)
    assert case["success_rate"] == 1
    assert seconds < 60


def test_the_navigator_solves_nine_grids_in_ten_within_five_minutes(tmp_path):
    (case,), seconds = timed_study(tmp_path, "navigator", "--seed", 7)
    assert case["success_rate"] >= 0.9
    assert seconds < 300


def test_fences_with_every_option(tmp_path):
    options = ["--decay", "--slip", 0.1, "--movers", 3, "--dqn", "--sweep", "--animate", "--seeds", 3]
    cases, _ = timed_study(tmp_path, "fences", *options)
    assert [case["success_rate"] for case in cases[2:]] == [1] * 4
    assert Image.open(tmp_path / "fences.gif").n_frames > 20


def test_tabular_learning_is_fifty_times_as_fast_as_a_python_loop():
    (row,) = json_lines(maze_plate("bench", "tabular", "--json"))
    print(row)
    assert row["ratio"] >= 50


def test_the_graph_answers_while_a_network_learns(tmp_path):
    write_board(board := generate("maze", 2, (14, 14)), tmp_path / "board.yaml")
    with watched_graph(f"board:={tmp_path / 'board.yaml'}", "planner:=dqn") as (client, _, address):
        client.until(lambda: "rolling" in client.status("controller"))
        client.goals.publish(pose(*board.start))
        client.until(lambda: "learning" in client.status("planner"))
        began, commands = time.monotonic(), len(client.seen["plate/command"])
        assert client.call("stop").success
        stopped_s = time.monotonic() - began
        client.until(lambda: "route of" in client.status("planner"))
        learned_s = time.monotonic() - began
        rate_hz = (len(client.seen["plate/command"]) - commands) / learned_s
        print(f"stop took {stopped_s:.3f} s and learning {learned_s:.1f} s, at {rate_hz:.0f} commands a second")
        assert stopped_s < min(0.2, learned_s / 2)
        assert rate_hz > 45

        with chromium() as browser:
            page = browser.new_page()
            page.goto(address)
            expect(page.locator("#values")).to_be_visible()
            page.fill("#columns", "30")
            page.click("text=New maze")
            expect(page.locator("#notice")).to_contain_text("too large for dqn")
