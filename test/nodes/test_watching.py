"""One graph with the dashboard and the recorder, driven from a browser."""

import re
import resource
import shutil
import signal
import time
import urllib.error
import urllib.request
from types import SimpleNamespace
from xml.etree import ElementTree

import cv2
import numpy as np
import psutil
import pytest
import yaml
from browser import chromium, watched_graph
from helpers import json_lines, maze_plate
from mcap.reader import make_reader
from mcap_ros2.decoder import DecoderFactory
from playwright.sync_api import expect
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, ReliabilityPolicy
from ros_client import pose
from sensor_msgs.msg import Joy

from maze_plate_ros.nodes import messages
from maze_plate_ros.paths import CONFIG
from maze_plate_ros.rig.lens import pixel_of_point
from maze_plate_ros.rig.rig import Rig

DRAWING = "S..#.\n##.#G\n.....\n####.\n..#..\n"
RIG = Rig.load("reference", (0.1, 0.1))
HOSTILE = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=30_000)


def decoded(bag):
    with (bag / "run_0.mcap").open("rb") as file:
        rows = make_reader(file, decoder_factories=[DecoderFactory()]).iter_decoded_messages(log_time_order=False)
        return [(channel.topic, message.log_time / 1e9, content) for _, channel, message, content in rows]


def tilt(client):
    return messages.tilt_of(client.seen["plate/command"][-1])


class TestOneGraph:
    @pytest.fixture(scope="class")
    @classmethod
    def rig(cls, tmp_path_factory):
        folder = tmp_path_factory.mktemp("watched")
        (folder / "board.txt").write_text(DRAWING)
        words = [f"board:={folder / 'board.txt'}", "autostart:=false", f"record:={folder / 'bag'}"]
        with watched_graph(*words) as (client, processes, address), chromium() as browser:
            yield SimpleNamespace(
                client=client, nodes=processes.by_name, address=address, browser=browser, folder=folder
            )

    @pytest.fixture
    def page(self, rig):
        page, faults = rig.browser.new_page(viewport={"width": 1280, "height": 800}), []
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", lambda request: rig.address[:-1] in request.url or faults.append(request.url))
        page.goto(rig.address)
        expect(page.locator("#camera")).to_have_attribute("src", re.compile("blob:"))
        yield page
        page.close()
        assert faults == []

    def test_click_a_goal_watch_the_ball_arrive_and_stop(self, rig, page):
        client, level = rig.client, RIG.mechanism.base_in_camera @ RIG.mechanism.board_in_base((0, 0))
        u, v = pixel_of_point(RIG.lens.packed, level, 0.01, 0.05, 0.006)
        box = page.locator("#camera").bounding_box()
        page.mouse.click(box["x"] + box["width"] * u / 640, box["y"] + box["height"] * v / 480)
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1], (0.01, 0.05)))
        page.click("#start")
        client.until(lambda: client.near((0.01, 0.05)))
        expect(page.locator("#laps li")).to_contain_text(["solved"])
        expect(page.locator("#health li")).to_have_count(6)
        assert float(page.inner_text("#delay")) > 0

        page.click("#reset")
        client.until(lambda: client.near((0.01, 0.09), 0.001))
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1], (0.09, 0.07)))
        page.click("#start")
        page.click("#stop")
        expect(page.locator("#reason")).to_have_text("stopped")
        assert client.is_level()

    def test_keys_and_pointer_steer_and_letting_go_or_leaving_levels(self, rig, page):
        client, limit = rig.client, RIG.mechanism.max_tilt_rad
        page.keyboard.down("ArrowRight")
        client.until(lambda: tilt(client)[0] == 0 and 0 < tilt(client)[1] < limit)
        page.keyboard.up("ArrowRight")
        client.until(lambda: not client.tilting())
        pad = page.locator("#pad").bounding_box()
        page.mouse.move(pad["x"] + pad["width"] / 2, pad["y"] + pad["height"] / 2)
        page.mouse.down()
        page.mouse.move(0, 0)
        client.until(lambda: tilt(client) == pytest.approx((-limit, -limit)))
        assert "by hand" in client.call("start").message
        page.goto("about:blank")
        client.until(lambda: not client.tilting())

    def test_a_joystick_that_falls_silent_or_outlasts_a_stop_or_is_played_back_does_not_steer(self, rig):
        client, sticks = rig.client, rig.client.create_publisher(Joy, "joy", 10)

        def push(message=None):
            sticks.publish(message or Joy(axes=[0.0, -7.0]))
            return client.tilting()

        client.until(push)
        assert tilt(client) == pytest.approx((RIG.mechanism.max_tilt_rad, 0))
        client.until(lambda: not client.tilting())
        client.until(push)
        timer = client.create_timer(0.03, push)
        assert client.call("stop").success
        assert client.is_level()
        assert client.is_level()
        client.destroy_timer(timer)
        old = Joy(axes=[1.0, 1.0])
        old.header.stamp = messages.stamp_of(time.time() - 5)
        for message in (Joy(axes=[0.0, 0.0]), old, Joy(axes=[float("nan"), 1.0]), Joy()):
            push(message)
            assert client.is_level()

    def test_the_rviz_file_fits_the_graph_and_the_urdf(self, rig):
        client, manager = rig.client, yaml.safe_load((CONFIG / "sim.rviz").read_text())["Visualization Manager"]
        kinds = {
            "MarkerArray": "visualization_msgs/msg/MarkerArray",
            "Map": "nav_msgs/msg/OccupancyGrid",
            "Image": "sensor_msgs/msg/CompressedImage",  # rviz2 takes the transport from the name's last part.
            "SetGoal": "geometry_msgs/msg/PoseStamped",
            "PublishPoint": "geometry_msgs/msg/PointStamped",
        }
        links = {link.get("name") for link in ElementTree.fromstring(RIG.mechanism.xml).iter("link")}
        for part in (part for part in manager["Displays"] + manager["Tools"] if "Topic" in part):
            topic, shown = part["Topic"], part in manager["Displays"]
            find = client.get_publishers_info_by_topic if shown else client.get_subscriptions_info_by_topic
            ends = find(f"{client.get_namespace()}/{topic['Value']}")
            assert {end.topic_type for end in ends} == {kinds[part["Class"].partition("/")[2]]}
            for qos in (end.qos_profile for end in ends if shown):
                assert qos.reliability == ReliabilityPolicy.RELIABLE
                assert (qos.durability == DurabilityPolicy.TRANSIENT_LOCAL) == (
                    topic["Durability Policy"] != "Volatile"
                )
        client.until(lambda: client.seen["board/markers"])
        assert {marker.header.frame_id for marker in client.seen["board/markers"][-1].markers[1:]} <= links

        fixed = manager["Global Options"]["Fixed Frame"]
        mount = ElementTree.fromstring(RIG.mechanism.xml).find(f"joint/child[@link='{fixed}']/..")
        assert mount.find("parent").get("link") == "base"
        floor = RIG.mechanism.board_in_base((0, 0))[:3, 3]
        np.testing.assert_allclose(np.array(mount.find("origin").get("xyz").split(), float), floor)
        client.goals.publish(pose(0.05, 0.05, fixed))
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1], (0.05, 0.05)))

    def test_a_stick_without_a_stamp_does_not_steer_while_a_bag_plays(self, rig):
        client, player = rig.client, Node("rosbag2_player")
        sticks = player.create_publisher(Joy, f"{client.get_namespace()}/joy", 10)
        client.until(lambda: sticks.get_subscription_count() and client.is_level())
        for _ in range(3):
            assert client.is_level()
            sticks.publish(Joy(axes=[1.0, 1.0]))
        assert client.is_level()
        player.destroy_node()

    @pytest.mark.parametrize("headers", [{"Origin": "http://other.example"}, {"Host": "other.example"}])
    def test_another_site_is_refused_and_only_loopback_is_open(self, rig, headers):
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(rig.address + "live", headers=headers)
            )
        assert {end.laddr.ip for end in psutil.Process(rig.nodes["dashboard"].pid).net_connections()} == {"127.0.0.1"}

    def test_the_strategy_and_the_board_change_and_a_name_stays_text(self, rig, page):
        page.select_option("#strategy", "classical")
        expect(page.locator("#notice")).to_have_text("steering with classical")
        page.select_option("#kind", "loops")
        page.fill("#columns", "4")
        page.fill("#rows", "3")
        page.click("text=New maze")
        expect(page.locator("#notice")).to_contain_text("is on the plate")
        rig.client.until(lambda: rig.client.call("start").success)
        expect(page.locator("#laps li").first).to_contain_text(re.compile(r"solved · loops-\d+ · classical"))

        def upload(name, text):
            page.set_input_files("#upload", {"name": name, "mimeType": "text/plain", "buffer": text.encode()})

        for name, text, cause in [("big.txt", "#" * 2**21, "limit is 1 MiB"), ("shut.txt", "S#G\n.#.\n", "no route")]:
            upload(name, text)
            expect(page.locator("#notice")).to_contain_text(cause)
        upload(f"{HOSTILE}.txt", DRAWING)
        expect(page.locator("#about")).to_contain_text(HOSTILE)
        rig.client.until(lambda: rig.client.call("start").success)
        expect(page.locator("#laps li").first).to_contain_text(f"solved · {HOSTILE}")
        page.set_viewport_size({"width": 360, "height": 740})
        assert page.evaluate("document.documentElement.scrollWidth") == 360

    def test_the_loop_goes_on_while_its_onlookers_are_frozen(self, rig):
        for name in ("dashboard", "recorder"):
            rig.nodes[name].send_signal(signal.SIGSTOP)
        try:
            assert rig.client.call("reset").success
            rig.client.until(lambda: rig.client.near((0.01, 0.09), 0.001))
            rig.client.until(lambda: rig.client.call("start").success)
            rig.client.until(lambda: rig.client.near((0.09, 0.07)))
        finally:
            for name in ("dashboard", "recorder"):
                rig.nodes[name].send_signal(signal.SIGCONT)

    def test_a_killed_recorder_leaves_a_whole_bag_and_the_graph_running(self, rig):
        client, bag, end = rig.client, rig.folder / "bag", time.time() + 2.5
        client.until(lambda: time.time() > end)
        rig.nodes["recorder"].kill()
        assert client.is_level()
        rows = decoded(bag)
        assert max(time for _, time, _ in rows) > end - 2
        last = {topic: content for topic, _, content in rows}
        manager = yaml.safe_load((CONFIG / "sim.rviz").read_text())["Visualization Manager"]
        shown = {(part.get("Topic") or part["Description Topic"])["Value"] for part in manager["Displays"]}
        assert {f"/{name}" for name in (*shown, "tf", "tf_static", "rig/description")} <= last.keys()
        assert not {"/joy", "/goal_pose", "/camera/image_raw"} & last.keys()
        assert cv2.imdecode(np.frombuffer(last["/camera/image_raw/compressed"].data, np.uint8), 1).shape == (
            480,
            640,
            3,
        )
        assert any(
            '"policy":"shipped:maze.onnx"' in content.data for topic, _, content in rows if topic == "/run/status"
        )
        assert {marker.ns for marker in last["/run/markers"].markers} == {"ball", "route", "trail"}

        (report,) = json_lines(maze_plate("report", bag, "--json"))
        assert [run["outcome"] for run in report["runs"]][:4] == ["solved", "stopped", "solved", "solved"]
        page = rig.browser.new_page()
        page.goto(f"file://{report['report']}")
        expect(page.locator("h2").nth(3)).to_have_text(f"Run 4: {HOSTILE}")
        assert "never overwritten" in maze_plate("sim", f"record:={bag}", status=2).stderr
        shutil.rmtree(bag)


def test_a_full_disk_stops_the_recording_and_not_the_run(tmp_path):
    """The recorder's limit on the size of a file stands in for the disk's."""
    with watched_graph("autostart:=false", f"record:={tmp_path / 'bag'}", "seed:=2") as (client, processes, _):
        client.until(lambda: client.call("start").success)
        limit = (tmp_path / "bag" / "run_0.mcap").stat().st_size + 8_000_000
        resource.prlimit(processes.by_name["recorder"].pid, resource.RLIMIT_FSIZE, (limit, limit))
        client.until(lambda: client.status("recorder").startswith("recording stopped: File too large"))
        client.until(lambda: client.status("controller").startswith("solved"))
    assert len(decoded(tmp_path / "bag")) > 200
    (summary,) = json_lines(maze_plate("replay", tmp_path / "bag", "--json"))
    assert summary["steered_frames"] > 10
    assert summary["ball_rms_m"] < 0.0002
