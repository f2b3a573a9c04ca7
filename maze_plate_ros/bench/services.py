"""The median time for which each service keeps its caller waiting, against the time of one camera frame."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

from nav_msgs.srv import GetPlan
from rclpy.client import Client
from rclpy.node import Node
from std_srvs.srv import Trigger

from maze_plate_ros.bench.timing import FRAME_MS, Row, race
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import sim_graph
from maze_plate_ros.nodes.launcher import running

START_UP_S = 60


def measure(effort: float) -> Iterator[Row]:
    words = [f"namespace:=bench_{os.getpid()}", "rviz:=false", "autostart:=false"]
    graph, route = sim_graph(parse_arguments(words), sys.executable), GetPlan.Request()
    os.environ.update(graph.environment)
    messages.set_xyz(route.goal.pose.position, 0.19, 0.01)
    with ros_context() as executor, running(graph, "error"):
        executor.add_node(node := Node("caller", namespace=graph.namespace))

        def call(client: Client, request: Any) -> None:
            executor.spin_until_future_complete(client.call_async(request), START_UP_S)

        requests = [
            (GetPlan, "plan_route", route),
            *((Trigger, n, Trigger.Request()) for n in ("start", "stop", "reset")),
        ]
        clients = {name: (node.create_client(kind, name), request) for kind, name, request in requests}
        if not all(client.wait_for_service(START_UP_S) for client, _ in clients.values()):
            raise RuntimeError("the graph did not start")
        times = race({name: partial(call, *pair) for name, pair in clients.items()}, 200 * effort)
    for name, time_us in times.items():
        yield Row(name, time_us / 1000, FRAME_MS, "ms", "one frame")
