"""The last commit, installed as users do into a new environment. It needs the package index."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from emulation import emulated
from ros_client import new_namespace

pytestmark = pytest.mark.acceptance

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_the_main_job_runs_outside_the_checkout_and_a_rig_needs_no_simulator(tmp_path, way):
    programs = tmp_path / "venv" / "bin"
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def run(*command, status=0):
        result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stderr

    run(sys.executable, "-m", "venv", "venv")
    source = f"git+file://localhost{ROOT}"
    if way == "wheel":
        run("pip", "wheel", "--no-deps", source)
        source = next(tmp_path.glob("*.whl")).as_uri()
    run("pip", "install", "--no-compile", "--constraint", ROOT / "constraints.txt", f"maze_plate_ros[ros] @ {source}")
    run(sys.executable, "-m", "pytest", ROOT / "test" / "installed", f"--confcutdir={ROOT / 'test' / 'installed'}")
    assert "pip install 'maze_plate_ros[train]'" in run("maze-plate", "train", "quick", "--run-id", "a", status=2)

    run("pip", "uninstall", "--yes", "pybullet")
    assert "pip install 'maze_plate_ros[sim]'" in run("maze-plate", "evaluate", status=2)
    with emulated(tmp_path) as rig:
        words = ["board:=camera", "autostart:=true", "exit_on_finish:=true", "dashboard:=true", "record:=run"]
        assert "solved in" in run("maze-plate", "hardware", *words, f"namespace:={new_namespace()}", *rig.arguments)
