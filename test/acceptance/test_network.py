"""Two hosts, as network namespaces joined by a cable. Needs root and iproute2."""

import math
import os
import re
import subprocess
import sys
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
from cable import Cable, on
from emulation import emulated
from helpers import COMMAND

from maze_plate_ros.nodes.network import node_environment

pytestmark = pytest.mark.acceptance

RUNS = 20
ENDING = re.compile(r"controller\]: (solved in [\d.]+|the ball was lost|out of time|commands stopped)")
CLIENT = """
import time, rclpy
from sensor_msgs.msg import Image
rclpy.init()
node, images, end = rclpy.create_node("client"), [], time.time() + 6
node.create_subscription(Image, "camera/image_raw", lambda _: images.append(1), 10)
while time.time() < end:
    rclpy.spin_once(node, timeout_sec=0.1)
print(node.count_publishers("ball/state"), len(images))
"""
DEFAULTS = {name: value for name, value in os.environ.items() if name not in node_environment("local")}


TRIGGER = """
import sys, rclpy
from std_srvs.srv import Trigger
rclpy.init()
node = rclpy.create_node("trigger")
client = node.create_client(Trigger, "start")
for _ in sys.stdin:
    client.wait_for_service()
    rclpy.spin_until_future_complete(node, reply := client.call_async(Trigger.Request()), timeout_sec=10)
    print(reply.result().message if reply.done() else "no answer", flush=True)
"""


@pytest.fixture
def cable(tmp_path):
    with closing(Cable(tmp_path)) as cable:
        yield cable


@contextmanager
def program(host, *command, **options):
    with subprocess.Popen(on(host, *command), env=DEFAULTS, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize(("network", "publishers_seen_from_afar"), [("local", 0), ("lan", 1)])
def test_who_sees_the_graph_with_default_settings(cable, network, publishers_seen_from_afar):
    command = on(cable.hosts[0], COMMAND, "sim", f"network:={network}", "rviz:=false")
    with subprocess.Popen(command, env=DEFAULTS, stderr=subprocess.PIPE, text=True) as graph:
        try:
            assert any("tracking the ball" in line for line in graph.stderr)
            clients = [on(host, sys.executable, "-c", CLIENT) for host in cable.hosts]
            outputs = [subprocess.check_output(client, env=DEFAULTS) for client in clients]
        finally:
            graph.terminate()
    (publishers, images), (far_publishers, _) = (map(int, output.split()) for output in outputs)
    print(network, outputs)
    assert (publishers, far_publishers) == (1, publishers_seen_from_afar)
    assert images > 100


def test_a_rig_is_steered_from_another_host_over_a_poor_link_and_levels_when_it_is_cut(cable, tmp_path):
    cable.delay_s, cable.loss = 0.01, 0.01
    (near, far), log, trace = cable.hosts, tmp_path / "control.log", tmp_path / "trace.csv"
    words = [COMMAND, "hardware", "network:=lan", "board:=camera", "goal:=9,9"]
    with (
        emulated(tmp_path, "--trace", trace) as rig,
        log.open("w") as said,
        program(near, *words, "part:=rig", *rig.arguments),
        program(far, *words, "part:=control", "rviz:=false", stderr=said),
        program(far, sys.executable, "-c", TRIGGER, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as trigger,
    ):

        def starts():
            print(file=trigger.stdin, flush=True)
            return trigger.stdout.readline() == "started\n"

        def endings():
            return ENDING.findall(log.read_text())

        def new_run(seed):
            maze = rig.lay_maze(seed)
            time.sleep(3)
            wait_for(starts)
            return maze

        times = []
        for seed in range(RUNS):
            before, maze = len(endings()), new_run(2000 + seed)
            wait_for(lambda before=before: len(endings()) > before)
            ball = np.array(trace.read_text().splitlines()[-2].split(",")[1:3], float)
            assert endings()[before].startswith("solved")
            assert math.dist(ball, maze.goals[0]) < 0.03
            times.append(float(endings()[before].split()[-1]))
        print(f"{RUNS} of {RUNS} solved, in {np.mean(times):.2f} s; {cable.lost} of {cable.carried} packets lost")
        assert 0.005 < cable.lost / cable.carried < 0.015

        new_run(1)
        wait_for(rig.is_tilted)
        cable.loss, cut = 1.0, time.time()
        time.sleep(3)
        cable.loss = 0.01
        time.sleep(3)
        assert rig.excursion_us(cut + 0.5) < 2
        before, _ = len(endings()), new_run(2)
        wait_for(lambda: any(ending.startswith("solved") for ending in endings()[before:]))
