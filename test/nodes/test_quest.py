"""The quest in the running graph: played by the policy and by a person, recorded, and replayed."""

import re

import numpy as np
import pytest
from browser import chromium, watched_graph
from emulation import emulated
from helpers import json_lines, maze_plate
from playwright.sync_api import expect
from ros_client import new_namespace
from std_msgs.msg import String
from visualization_msgs.msg import MarkerArray

from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.control.demonstrations import count_episodes
from maze_plate_ros.tasks.game import Scene

expect.set_options(timeout=30_000)


def test_a_person_plays_takes_over_and_hands_back_and_won_games_are_kept(tmp_path):
    (tmp_path / "hall.txt").write_text("S.....G\n.######\n.......\n")
    shown, bag, scenes, markers = tmp_path / "shown.npz", tmp_path / "bag", [], []
    words = ["task:=quest", f"board:={tmp_path / 'hall.txt'}", "autostart:=false", "pursuers:=0"]
    words.append("pursuer_speed:=0.005")  # A slow browser must not get the ball caught.
    with (
        watched_graph(*words, f"demonstrations:={shown}", f"record:={bag}") as (client, _, address),
        chromium() as browser,
    ):
        client.create_subscription(String, "quest/state", lambda m: scenes.append(Scene.model_validate_json(m.data)), 1)
        client.create_subscription(MarkerArray, "run/markers", markers.append, 1)
        page = browser.new_page()
        page.goto(address)
        expect(page.locator("#camera")).to_have_attribute("src", re.compile("blob:"))
        client.until(lambda: client.status("recorder").startswith("recording"))
        page.keyboard.down("ArrowRight")
        expect(page.locator("#reason")).to_contain_text("won in")
        client.until(lambda: not client.tilting() and shown.exists())
        page.keyboard.up("ArrowRight")
        client.until(lambda: "not at the start" in client.call("start").message)

        page.select_option("#pursuers", "1")
        page.click("#reset")
        client.until(lambda: len(scenes[-1].pursuers) == 1 and not scenes[-1].has_key)
        client.until(lambda: {"key", "pursuers"} <= {m.ns for m in markers[-1].markers if m.action == m.ADD})
        page.keyboard.down("ArrowUp")
        expect(page.locator("#start")).to_have_text("Hand back")
        client.catch_up()
        client.until(client.tilting)
        page.keyboard.up("ArrowUp")
        client.until(lambda: not client.tilting())
        assert client.is_level()
        page.click("#start")
        client.until(lambda: client.status("controller").startswith("won") and count_episodes(shown, "quest") == 2)

        page.click("#reset")
        client.until(lambda: client.call("start").success)
        client.until(client.tilting)
        page.keyboard.down("ArrowLeft")
        expect(page.locator("#start")).to_have_text("Hand back")
        page.keyboard.up("ArrowLeft")
        page.click("#stop")
        for name, value in (("columns", "6"), ("rows", "6"), ("wall_share", "25")):
            page.fill(f"#{name}", value)
        page.get_by_role("button", name="New maze").click()
        client.until(lambda: len(client.seen["board/description"]) > 1)
        blocked = parse_board_file(client.seen["board/description"][-1].data, "topic").grid.blocked
    assert (blocked.shape, np.count_nonzero(blocked)) == ((6, 6), 9)
    assert count_episodes(shown, "quest") == 2
    (report,) = json_lines(maze_plate("report", bag, "--json", cwd=tmp_path))
    assert {run["strategy"] for run in report["runs"]} == {"hand and hierarchical"}
    assert json_lines(maze_plate("replay", bag, "--json", status=None))[0]["steered_frames"] > 30


@pytest.mark.acceptance
def test_the_shipped_policy_wins_through_the_firmware(tmp_path):
    maze_plate("generate", "quest", "--size", 10, "--seed", 1, "-o", board := tmp_path / "quest.yaml")
    with emulated(tmp_path, "--board", board) as rig:
        words = ["task:=quest", f"board:={board}", "autostart:=true", "exit_on_finish:=true", "pursuers:=1"]
        assert "won in" in maze_plate("hardware", *words, f"namespace:={new_namespace()}", *rig.arguments).stderr
