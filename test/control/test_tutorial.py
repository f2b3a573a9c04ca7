"""Runs the tutorial of docs/strategies.md as it is printed."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from helpers import json_lines, maze_plate

TUTORIAL = (Path(__file__).parents[2] / "docs" / "strategies.md").read_text().partition("## Tutorial")[2]


def test_the_tutorials_package_adds_a_strategy_that_solves_mazes(tmp_path, monkeypatch):
    (tmp_path / "steady").mkdir()
    for name, content in re.findall(r"`(steady/[\w.]+)`:\n\n```\w+\n(.*?)```", TUTORIAL, re.DOTALL):
        (tmp_path / name).write_text(content)
    offline = ["--no-index", "--no-build-isolation", "--disable-pip-version-check", "--quiet", "--target", "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "./steady"], cwd=tmp_path, check=True)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"), prepend=os.pathsep)
    words = shlex.split(re.search(r"^maze-plate (evaluate .*)", TUTORIAL, re.MULTILINE)[1])
    assert json_lines(maze_plate(*words, "--observe", "state", "--json"))[0]["success_rate"] == 1
