"""The whole simulated graph's rate and memory. There is no rival, so the baselines are the design targets."""

import os
import sys
import time
from collections.abc import Iterator

import psutil
from rclpy.node import Node
from sensor_msgs.msg import JointState

from maze_plate_ros.bench.timing import Row
from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import sim_graph
from maze_plate_ros.nodes.launcher import running

TARGET_HZ, TARGET_MB = 60, 1000
START_UP_S = 60


def measure(_effort: float) -> Iterator[Row]:
    """Counts the commands that answer a frame while the ball rolls through a maze.

    `memory` counts shared libraries once; `resident` counts them again for each node.
    """
    words = [f"namespace:=bench_{os.getpid()}", "rviz:=false", "board:=maze"]
    graph = sim_graph(parse_arguments(words), sys.executable)
    os.environ.update(graph.environment)
    times: list[float] = []

    def count(command: JointState) -> None:
        if any(command.position):
            times.append(time.monotonic())

    with ros_context() as executor, running(graph, "error") as processes:
        node = Node("counter", namespace=graph.namespace)
        node.create_subscription(JointState, "plate/command", count, 10)
        executor.add_node(node)
        nodes = [psutil.Process(process.pid) for process in processes.by_name.values()]
        deadline = time.monotonic() + START_UP_S
        while not processes.ended() and time.monotonic() < (times[-1] + 1 if times else deadline):
            executor.spin_once(0.1)
        memory = [each.memory_full_info() for each in nodes]
    yield Row("rate", (len(times) - 1) / (times[-1] - times[0]), TARGET_HZ, "commands/s", "target")
    yield Row("memory", sum(each.pss for each in memory) / 1e6, TARGET_MB, "MB", "target")
    yield Row("resident", sum(each.rss for each in memory) / 1e6, TARGET_MB, "MB", "target")
