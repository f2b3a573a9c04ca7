"""The hardware graph on the emulated rig, with the compiled firmware. Safety is judged by pin widths."""

import math
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import pytest
from emulation import emulated
from geometry_msgs.msg import PointStamped
from helpers import COMMAND, json_lines, maze_plate
from ros_client import Client, new_namespace, pose
from sensor_msgs.msg import JointState, Joy
from std_msgs.msg import String

from maze_plate_ros.control.quest_strategy import QUESTING
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.base import LATCHED, ros_context
from maze_plate_ros.nodes.graph import hardware_graph, sim_graph
from maze_plate_ros.nodes.launcher import running
from maze_plate_ros.nodes.network import NETWORK_VARIABLE, node_environment
from maze_plate_ros.rig.rig_file import format_rig_file, read_rig_file

LEVEL_US = 2
BOOTLOADER_S = 1.4


class Bench:
    def __init__(self, rig, client, processes):
        self.rig, self.client, self.nodes = rig, client, processes.by_name

    def start_run(self):
        self.rig.act("put-back")
        self.client.wait(0.3)
        self.client.until(lambda: self.client.call("start").success)
        self.client.until(self.rig.is_tilted)
        self.client.seen["diagnostics"].clear()

    def has_said(self, text):
        return any(text in array.status[0].message for array in self.client.seen["diagnostics"])

    def assert_level_since(self, since):
        assert len(self.rig.pulses(since)) > 20
        assert self.rig.excursion_us(since) < LEVEL_US


@contextmanager
def bench_in(folder):
    with emulated(folder, "--seed", 5) as rig:
        words = ["board:=maze", "seed:=5", f"namespace:={new_namespace()}", *rig.arguments]
        graph = hardware_graph(parse_arguments(words, HARDWARE_ARGUMENTS), sys.executable)
        with ros_context() as executor, running(graph) as processes:
            client = Client(executor, graph.namespace, images=False)
            client.until(lambda: client.status("controller") == "waiting for start" and client.seen["ball/state"])
            yield Bench(rig, client, processes)


@pytest.mark.parametrize("words", [["strategy:=end_to_end"], ["task:=quest", f"policy:={QUESTING.shipped}"]])
def test_a_strategy_for_grids_is_not_refused_before_the_camera_has_looked(words):
    values = parse_arguments(["board:=camera", "image_topic:=other/image_raw", *words], HARDWARE_ARGUMENTS)
    assert "controller" in [node.executable for node in hardware_graph(values, sys.executable).nodes]


def test_killing_the_host_levels_the_plate(tmp_path):
    with bench_in(tmp_path) as bench:
        bench.start_run()
        fault = time.time()
        bench.nodes["driver"].kill()
        bench.client.wait(1.2)
        bench.assert_level_since(fault + 0.5)
        assert not bench.client.call("start").success


def test_releasing_the_stop_button_does_not_autostart(tmp_path):
    with emulated(tmp_path) as rig:
        rig.act("press")
        words = ["board:=maze", "autostart:=true", f"namespace:={new_namespace()}", *rig.arguments]
        with subprocess.Popen([COMMAND, "hardware", *words], stderr=subprocess.PIPE, text=True) as graph:
            try:
                assert any("not starting: the stop button" in line for line in graph.stderr)
                rig.act("release")
                time.sleep(2)
            finally:
                graph.terminate()
        assert rig.excursion_us(0) < LEVEL_US


def test_another_camera_driver_stands_in_by_its_topic(tmp_path):
    """The other driver is a simulator in a namespace of its own, showing the same maze."""
    other = sim_graph(parse_arguments([f"namespace:={new_namespace()}", "rviz:=false"]), sys.executable)
    with emulated(tmp_path) as rig:
        words = ["board:=maze", f"port:={rig.port}", f"image_topic:={other.namespace}/camera/image_raw", "rviz:=false"]
        values = parse_arguments([*words, f"namespace:={new_namespace()}"], HARDWARE_ARGUMENTS)
        graph = hardware_graph(values, sys.executable)
        with ros_context() as executor, running(replace(other, nodes=other.nodes[:1])), running(graph) as processes:
            client = Client(executor, graph.namespace, images=False)
            client.until(lambda: client.seen["ball/state"])
            assert "camera" not in processes.by_name
    assert messages.ball_of(client.seen["ball/state"][0]).position == pytest.approx((0.01, 0.19), abs=0.001)


def test_the_two_parts_of_a_graph_pass_compressed_images_and_must_share_a_rig_file(tmp_path):
    """Both run on this host, on loopback. test/acceptance/test_network.py puts a poor link between them."""
    namespace, bag = new_namespace(), tmp_path / "bag"

    def part(name, *words):
        words = [f"part:={name}", "network:=lan", "board:=maze", "seed:=6", f"namespace:={namespace}", *words]
        graph = hardware_graph(parse_arguments(words, HARDWARE_ARGUMENTS), sys.executable)
        return running(replace(graph, environment=node_environment("local") | {NETWORK_VARIABLE: "lan"}))

    with (
        emulated(tmp_path, "--seed", 6) as rig,
        ros_context() as executor,
        part("rig", *rig.arguments, "policy:=/elsewhere.onnx") as near,
        part("control", "rviz:=false", f"record:={bag}") as far,
    ):
        client = Client(executor, namespace, images=False)
        assert (set(near.by_name), {"camera", "driver"} & set(far.by_name)) == ({"camera", "driver"}, set())
        client.until(lambda: client.call("start").success)
        client.until(lambda: client.status("controller").startswith("solved"))
        rigs = client.create_publisher(String, "rig/description", LATCHED)
        rigs.publish(String(data=format_rig_file(read_rig_file("budget"))))
        client.until(lambda: "differs from perception's in 'urdf'" in client.call("driver/arm").message)
    assert json_lines(maze_plate("replay", bag, "--json", status=None))[0]["ball_rms_m"] < 0.0001


def test_a_click_on_the_ball_and_one_on_the_goal_solve_an_unknown_maze_in_grey(tmp_path):
    with emulated(tmp_path, "--seed", 8, "--monochrome") as rig:
        words = ["board:=camera", f"namespace:={new_namespace()}", *rig.arguments]
        graph = hardware_graph(parse_arguments(words, HARDWARE_ARGUMENTS), sys.executable)
        with ros_context() as executor, running(graph):
            client = Client(executor, graph.namespace, images=False)
            clicks = client.create_publisher(PointStamped, "clicked_point", 1)
            client.until(lambda: client.seen["map"] and clicks.get_subscription_count())
            clicks.publish(PointStamped(point=pose(0.05, 0.11).pose.position))
            client.until(lambda: "misses the ball" in client.status("perception"))
            clicks.publish(PointStamped(point=pose(0.011, 0.188).pose.position))
            client.until(lambda: client.seen["ball/state"])
            client.goals.publish(pose(0.11, 0.09))
            client.until(
                lambda: any(
                    np.allclose(messages.points_of(plan)[-1:], (0.11, 0.09))
                    for plan in client.seen["plan"]
                    if plan.poses
                )
            )
            client.until(lambda: client.call("start").success)
            client.until(lambda: client.status("controller").startswith("solved"))


class TestOneRigRunAfterRun:
    @pytest.fixture(scope="class")
    @classmethod
    def bench(cls, tmp_path_factory):
        with bench_in(tmp_path_factory.mktemp("rig")) as bench:
            yield bench

    def test_nothing_moves_before_start(self, bench):
        commands = bench.client.create_publisher(JointState, "plate/command", 10)
        for _ in range(20):
            commands.publish(messages.tilt_message(bench.client.get_clock().now().to_msg(), (0.1, 0.1)))
            bench.client.wait(0.02)
        bench.client.destroy_publisher(commands)
        bench.assert_level_since(0)

    def test_it_solves_waits_for_the_ball_and_solves_again(self, bench):
        for _ in range(2):
            bench.start_run()
            bench.client.until(lambda: bench.has_said("solved in"))
            ended = time.time()
            bench.client.wait(1.2)
            bench.assert_level_since(ended + 0.5)
        (summary,) = (line for line in json_lines(maze_plate("attempts", "--json")) if line["board"] == "maze-5")
        assert summary["episodes"] - sum(summary["failures"].values()) == 2
        assert 0.1 < summary["mean_speed_mps"] < 0.3

    def test_a_few_lost_frames_are_ridden_out(self, bench):
        bench.start_run()
        bench.rig.act("cover-ball")
        time.sleep(0.06)
        bench.rig.act("clear")
        bench.client.until(lambda: bench.has_said("solved in"), 30)

    def fails_safe(self, bench, cause, undo, allowed_s=0.5):
        """Call just after the fault."""
        level_by = time.time() + allowed_s
        bench.client.wait(allowed_s + 0.3)
        undo()
        bench.client.until(lambda: bench.has_said(cause), 10)
        bench.client.until(lambda: "reconnecting" not in bench.client.status("driver"))
        bench.client.wait(1.0)
        bench.assert_level_since(level_by)

    @pytest.mark.parametrize(
        ("action", "undo", "cause"),
        [
            ("freeze", "clear", "no frames"),
            ("cover-ball", "clear", "ball is not in view"),
            ("cover-markers", "clear", "markers are not in view"),
            ("press", "release", "stop button"),
            ("unplug", "plug", "cable"),
        ],
    )
    def test_a_fault_levels_the_plate_until_start(self, bench, action, undo, cause):
        bench.start_run()
        bench.rig.act(action)
        self.fails_safe(bench, cause, lambda: bench.rig.act(undo))

    def test_a_reset_mid_run(self, bench):
        bench.start_run()
        bench.rig.act("reset")
        self.fails_safe(bench, "reset", lambda: None, BOOTLOADER_S + 0.5)

    def test_a_frozen_controller(self, bench):
        bench.start_run()
        bench.nodes["controller"].send_signal(signal.SIGSTOP)
        self.fails_safe(bench, "commands stopped", lambda: bench.nodes["controller"].send_signal(signal.SIGCONT))

    @pytest.mark.parametrize("roll", [math.nan, 50.0])
    def test_a_wild_command(self, bench, roll):
        commands = bench.client.create_publisher(JointState, "plate/command", 10)
        bench.start_run()
        # The driver takes only the newest command, so a single one might never reach it.
        timer = bench.client.create_timer(
            0.013, lambda: commands.publish(messages.tilt_message(messages.stamp_of(time.time()), (roll, 0.0)))
        )
        self.fails_safe(bench, "out of range", lambda: bench.client.destroy_timer(timer))
        bench.client.destroy_publisher(commands)
        assert bench.rig.excursion_us(0) < 402

    def test_a_joystick_arms_the_driver_and_letting_go_levels_the_plate(self, bench):
        sticks = bench.client.create_publisher(Joy, "joy", 10)
        timer = bench.client.create_timer(0.05, lambda: sticks.publish(Joy(axes=[1.0, 0.0])))
        began = time.time()
        bench.client.until(lambda: bench.rig.excursion_us(began) > 390)
        bench.client.destroy_timer(timer)
        self.fails_safe(bench, "level and disarmed", lambda: None, 0.7)
        assert bench.rig.excursion_us(began) < 402

    def test_messages_from_a_bag_move_nothing(self, bench):
        bench.start_run()
        kinds = {"plate/command": JointState, "joy": Joy}
        commands, sticks = (bench.client.create_publisher(kind, name, 10) for name, kind in kinds.items())
        stamp, stick = messages.stamp_of(time.time() - 60), Joy(axes=[1.0, 1.0])
        stick.header.stamp = stamp
        timer = bench.client.create_timer(
            0.02, lambda: (commands.publish(messages.tilt_message(stamp, (math.nan, 0.1))), sticks.publish(stick))
        )
        bench.client.until(lambda: bench.has_said("solved in"), 30)
        self.fails_safe(bench, "level and disarmed", lambda: None)
        bench.client.destroy_timer(timer)

    def test_stop(self, bench):
        bench.start_run()
        assert bench.client.call("stop").success
        self.fails_safe(bench, "stopped", lambda: None)

    def test_start_is_refused_while_the_button_is_down(self, bench):
        bench.rig.act("press")
        bench.client.wait(0.4)
        assert "stop button" in bench.client.call("start").message
        bench.rig.act("release")

    def test_a_second_driver_is_refused(self, bench):
        words = ["board:=maze", f"port:={bench.rig.port}", "image_topic:=other/image", f"namespace:={new_namespace()}"]
        assert "in use" in maze_plate("hardware", *words, "rviz:=false", status=2).stderr
        bench.start_run()
