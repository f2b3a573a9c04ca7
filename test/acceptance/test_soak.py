"""An hour of mazes through the firmware, while nodes are killed and started again. MINUTES shortens it."""

import os
import random
import subprocess
import sys
import time
from collections import Counter

import numpy as np
import psutil
import pytest
from emulation import emulated
from helpers import private_mb
from ros_client import Client, new_namespace

from maze_plate_ros.hardware.protocol import FirmwareSettings
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import hardware_graph
from maze_plate_ros.nodes.launcher import running
from maze_plate_ros.nodes.network import SHARED_MEMORY

pytestmark = pytest.mark.acceptance

SECONDS = 60 * float(os.environ.get("MINUTES", 60))
KILL_SHARE, LEVEL_WITHIN_S, HANG_S = 0.25, 0.5, 90


class Soak:
    def __init__(self, rig, client, nodes):
        self.rig, self.client, self.nodes = rig, client, nodes
        self.chance, self.tally, self.seed = random.Random(0), Counter(), 3000
        self.level_spells = []

    def start(self):
        """Returns when the last request, which succeeded, went out."""
        deadline = time.time() + HANG_S
        while True:
            asked = time.time()
            if (reply := self.client.call("start")).success:
                return asked
            assert asked < deadline, reply.message
            self.client.wait(0.3)

    def one_maze(self, victims):
        self.seed += 1
        self.rig.lay_maze(self.seed)
        self.client.wait(2.5)
        self.client.seen.clear()
        self.start()
        if victims and self.chance.random() < KILL_SHARE:
            self.client.wait(self.chance.uniform(0, 3))
            self.kill(self.chance.choice(victims))
        self.client.until(lambda: self.client.status("controller") and not self.is_rolling(), HANG_S)
        self.tally[self.client.status("controller").partition(" in ")[0]] += 1

    def is_rolling(self):
        return self.client.status("controller").startswith(("rolling", "levelling", "waiting", "starting"))

    def kill(self, name):
        """The run goes on without the planner. Without any other node, the plate must be level until `start`."""
        old, killed = self.nodes[name], time.time()
        environment = psutil.Process(old.pid).environ()
        old.kill()
        old.wait()
        self.tally[f"{name} killed"] += 1
        self.client.wait(self.chance.uniform(0.5, 2))
        self.nodes[name] = subprocess.Popen(old.args, env=environment)
        self.client.seen.clear()
        self.client.until(lambda: self.client.status(name), HANG_S)
        if name != "planner":
            self.rig.act("put-back")
            self.client.wait(2.5)
            self.level_spells.append((killed + LEVEL_WITHIN_S, self.start()))
            self.client.wait(0.3)


def test_an_hour_of_mazes_with_nodes_killed_at_random(tmp_path):
    """Each node is spared for a fifth of the time, and its memory is compared across that fifth."""
    files_before, growth_mb = set(SHARED_MEMORY.glob("*fastrtps*")), {}
    with emulated(tmp_path) as rig:
        words = ["board:=camera", "goal:=9,9", f"namespace:={new_namespace()}", *rig.arguments]
        graph = hardware_graph(parse_arguments(words, HARDWARE_ARGUMENTS), sys.executable)
        with ros_context() as executor, running(graph, "warn") as processes:
            soak = Soak(rig, Client(executor, graph.namespace, images=False), processes.by_name)
            began, names = time.time(), list(soak.nodes)
            for turn, spared in enumerate(names, 1):
                node, sizes = psutil.Process(soak.nodes[spared].pid), []
                while time.time() < began + SECONDS * turn / len(names):
                    soak.one_maze([name for name in names if name != spared])
                    sizes.append(private_mb(node))
                    assert not processes.ended()
                growth_mb[spared] = max(sizes[len(sizes) // 2 :]) - max(sizes[: len(sizes) // 2 + 1])
                print(spared, sizes[:: max(len(sizes) // 10, 1)], "MB;", dict(soak.tally), flush=True)
        pulses = rig.pulses(0)
    print(f"{len(pulses)} pulses; growth in MB: {growth_mb}")

    times, _, widths = pulses.T
    assert np.abs(widths - 1500).max() < 402
    for pin in (9, 10):
        assert np.abs(np.diff(widths[pulses[:, 1] == pin])).max() <= FirmwareSettings().slew_us_s / 50 + 2
    for since, until in soak.level_spells:
        assert np.abs(widths[(times > since) & (times < until)] - 1500).max() < 2
    assert max(growth_mb.values()) <= 5
    assert soak.tally["solved"] >= 0.95 * (soak.seed - 3000)
    assert psutil.Process().children(recursive=True) == []
    assert set(SHARED_MEMORY.glob("*fastrtps*")) <= files_before
