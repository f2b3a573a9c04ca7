"""From an image published to its command received, against nodes that only relay."""

import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, JointState

from maze_plate_ros.bench.footage import SEED, Footage, record_footage
from maze_plate_ros.bench.timing import Row
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.base import STREAM, ros_context
from maze_plate_ros.nodes.graph import PACKAGE, Graph, NodeSpec, sim_graph
from maze_plate_ros.nodes.launcher import running

WARM_UP_FRAMES = 90
MAX_FRAMES = 3000
"""Fewer than a run's time limit allows, after which the controller would idle."""
START_UP_S = 60


class Player(Node):
    """Stands where the camera and the driver do."""

    def __init__(self, namespace: str, footage: Footage) -> None:
        super().__init__("player", namespace=namespace)
        self.delays_ms: list[float] = []
        self._frames, self._shown = footage.frames, 0
        self._sent: dict[tuple[int, int], float] = {}
        self._image, self._pixels = messages.blank_image(footage.rig.lens)
        self._info = messages.camera_info(footage.rig.lens)
        self._images = self.create_publisher(Image, "camera/image_raw", STREAM)
        self._infos = self.create_publisher(CameraInfo, "camera/camera_info", STREAM)
        self.create_subscription(JointState, "plate/command", self._on_command, 10)
        self.create_timer(1 / 60, self._show)

    def _show(self) -> None:
        self._infos.publish(self._info)
        self._pixels[:] = self._frames[self._shown % len(self._frames)]
        self._shown += 1
        stamp = self._image.header.stamp = self.get_clock().now().to_msg()
        self._sent[stamp.sec, stamp.nanosec] = time.perf_counter()
        self._images.publish(self._image)

    def _on_command(self, message: JointState) -> None:
        if sent := self._sent.pop((message.header.stamp.sec, message.header.stamp.nanosec), None):
            self.delays_ms.append(1e3 * (time.perf_counter() - sent))


def measure(effort: float) -> Iterator[Row]:
    graph = sim_graph(
        parse_arguments([f"namespace:=bench_{os.getpid()}", "rviz:=false", f"seed:={SEED}"]), sys.executable
    )
    os.environ.update(graph.environment)
    footage, frames = record_footage(), min(round(1200 * effort), MAX_FRAMES)
    ours = [spec for spec in graph.nodes if spec.package == PACKAGE and spec.executable != "sim"]
    relays = [NodeSpec(PACKAGE, f"{PACKAGE}.bench.relays:{name}") for name in ("ImageRelay", "StateRelay")]
    delays = [_delays(replace(graph, nodes=nodes), footage, frames) for nodes in (ours, relays)]
    for case, percent in (("median", 50), ("p99", 99)):
        mine, theirs = (float(np.percentile(each, percent)) for each in delays)
        yield Row(case, mine, theirs, "ms", "idle relay")


def _delays(graph: Graph, footage: Footage, frames: int) -> list[float]:
    with ros_context() as executor, running(graph, "error") as processes:
        player = Player(graph.namespace, footage)
        executor.add_node(player)
        deadline = time.monotonic() + START_UP_S + frames / 30
        while len(player.delays_ms) < WARM_UP_FRAMES + frames:
            if processes.ended() or time.monotonic() > deadline:
                raise RuntimeError("the graph stopped answering")
            executor.spin_once(0.1)
    return player.delays_ms[WARM_UP_FRAMES:]
