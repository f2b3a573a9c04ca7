"""The dashboard in the system's Chromium, in front of a running graph."""

import os
import shutil
import socket
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright
from ros_client import Client, new_namespace

from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import sim_graph
from maze_plate_ros.nodes.launcher import running

QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def chromium():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*QUIET, LOOPBACK_ONLY, "--disable-gpu"])
        yield browser
        browser.close()


@contextmanager
def watched_graph(*words):
    """A client, the processes, and the dashboard's address."""
    port = free_port()
    own = [f"namespace:={new_namespace()}", "rviz:=false", "dashboard:=true", f"dashboard_port:={port}"]
    graph = sim_graph(parse_arguments([*own, *words]), sys.executable)
    with ros_context() as executor, running(graph) as processes:
        client = Client(executor, graph.namespace, images=False)
        client.until(lambda: client.seen["ball/state"] and client.status("dashboard").startswith("serving"))
        yield client, processes, f"http://127.0.0.1:{port}/"
