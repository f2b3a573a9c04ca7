"""Runs a graph as separate processes, where `ros2 launch` is not installed."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from maze_plate_ros.nodes.graph import PACKAGE, Graph, NodeSpec, installed_executable
from maze_plate_ros.nodes.main import LAUNCHER_VARIABLE
from maze_plate_ros.nodes.network import sweep_shared_memory

GRACE_S = 10.0


class Processes:
    def __init__(self) -> None:
        self.by_name: dict[str, subprocess.Popen[bytes]] = {}
        self.specs: dict[str, NodeSpec] = {}

    def ended(self) -> tuple[str, int] | None:
        """The name and status of a node whose end is the graph's, if there is one."""
        for name, process in self.by_name.items():
            if (status := process.poll()) is not None and self.specs[name].ends_the_launch(status):
                return name, status
        return None

    def stop(self) -> None:
        for process in self.by_name.values():
            process.send_signal(signal.SIGINT)
        deadline = time.monotonic() + GRACE_S
        for process in self.by_name.values():
            try:
                process.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()


@contextmanager
def running(graph: Graph, log_level: str = "info") -> Iterator[Processes]:
    """Our nodes also end by themselves if this process is killed."""
    processes = Processes()
    environment = {**os.environ, **graph.environment, LAUNCHER_VARIABLE: str(os.getpid())}
    with tempfile.TemporaryDirectory() as folder:
        try:
            for spec in graph.nodes:
                command = [*_program(spec), *spec.arguments, "--ros-args", "--log-level", log_level]
                for source, target in (("__ns", graph.namespace), *spec.remappings):
                    command += ["-r", f"{source}:={target}"]
                if spec.parameters:
                    path = Path(folder, f"{len(processes.by_name)}.yaml")
                    content = {"/**": {"ros__parameters": spec.parameters}}
                    path.write_text(json.dumps(content, ensure_ascii=False), "utf-8")
                    command += ["--params-file", str(path)]
                processes.by_name[spec.executable] = subprocess.Popen(command, env=environment)
                processes.specs[spec.executable] = spec
            yield processes
        finally:
            processes.stop()
            sweep_shared_memory()


def _program(spec: NodeSpec) -> list[str]:
    """An executable of ours is a module of `nodes`, or else names its class in full."""
    if spec.package != PACKAGE:
        return [str(installed_executable(spec.package, spec.executable))]
    name = spec.executable
    node_class = name if ":" in name else f"{PACKAGE}.nodes.{name}:{name.capitalize()}Node"
    return [sys.executable, "-P", "-m", f"{PACKAGE}.nodes.main", node_class]
