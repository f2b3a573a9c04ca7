"""Running `maze-plate` as a user does, for its time and memory."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

PROGRAM = [sys.executable, "-m", "maze_plate_ros"]


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of its largest process."""


def cost_of(words: str, folder: Path, cache: Path | None = None) -> Cost:
    environment = os.environ | ({"XDG_CACHE_HOME": str(cache)} if cache else {})
    began, log = time.monotonic(), folder / "log.txt"
    with log.open("w") as file:
        process = subprocess.Popen([*PROGRAM, *words.split()], cwd=folder, env=environment, stdout=file, stderr=file)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"maze-plate {words} failed: {log.read_text()[-500:]}")
    return Cost(time.monotonic() - began, usage.ru_maxrss / 1000)


def record_bag(bag: Path, seconds: float) -> None:
    """Of a ball that is balanced for that long."""
    words = ["sim", "task:=balance", f"record:={bag}", f"namespace:=bench_{os.getpid()}", "rviz:=false"]
    with subprocess.Popen([*PROGRAM, *words], stderr=subprocess.PIPE, text=True) as graph:
        assert graph.stderr
        if not any("balancing" in line for line in graph.stderr):
            raise RuntimeError("the graph did not start")
        time.sleep(seconds)
        graph.send_signal(signal.SIGINT)
        graph.communicate()
