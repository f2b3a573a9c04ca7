"""Unseen mazes through the firmware, in real time."""

import subprocess
import sys
from contextlib import ExitStack

import numpy as np
import pytest
from emulation import ALL_MISTAKES, emulated
from helpers import COMMAND, maze_plate
from ros_client import Client, new_namespace

from maze_plate_ros.board.generators import generate
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import hardware_graph
from maze_plate_ros.nodes.launcher import running
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.tasks.maze import Outcome, Referee

pytestmark = pytest.mark.acceptance

ROS_TOPICS = {"/rosout", "/parameter_events"}


def true_outcome(folder, seed, options, arguments):
    with emulated(folder, "--seed", seed, "--trace", folder / "trace.csv", *options) as rig:
        words = ["board:=maze", f"seed:={seed}", "autostart:=true", "exit_on_finish:=true", *arguments, *rig.arguments]
        subprocess.run([COMMAND, "hardware", *words], capture_output=True, timeout=120)
    board = generate("maze", seed)
    referee = Referee(board, plan_board(board, 0.006).length_m)
    rows = np.loadtxt(folder / "trace.csv", delimiter=",", skiprows=1)
    return next(filter(None, (referee.judge(*row[:4]) for row in rows)), Outcome.TIMEOUT)


@pytest.mark.parametrize(("case", "least"), [("reference", 20), ("budget", 18), ("mistakes", 19), ("camera", 19)])
def test_twenty_unseen_mazes(tmp_path, monkeypatch, case, least):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    options, arguments = ["--rig", case], [f"rig:={case}"]
    if case == "camera":
        options, arguments = [], ["board:=camera"]
    elif case == "mistakes":
        options, arguments = ALL_MISTAKES, []
        with emulated(tmp_path, *options) as rig:
            print(maze_plate("calibrate", *rig.options, "--yes").stdout)
    outcomes = [true_outcome(tmp_path, seed, options, arguments) for seed in range(1000, 1020)]
    print(case, [outcome.value for outcome in outcomes])
    assert outcomes.count(Outcome.SOLVED) >= least


def test_two_rigs_run_side_by_side_and_each_obeys_only_its_own_namespace(tmp_path):
    """At 30 Hz, since two cores cannot emulate two rigs at 60."""
    with ExitStack() as stack:
        executor, rigs, clients = stack.enter_context(ros_context()), [], []
        for seed in (1, 2):
            (folder := tmp_path / str(seed)).mkdir()
            rigs.append(stack.enter_context(emulated(folder, "--seed", seed, "--rig", "budget")))
            words = [
                "board:=maze",
                "rig:=budget",
                f"seed:={seed}",
                f"namespace:={new_namespace()}",
                *rigs[-1].arguments,
            ]
            graph = hardware_graph(parse_arguments(words, HARDWARE_ARGUMENTS), sys.executable)
            stack.enter_context(running(graph))
            clients.append(Client(executor, graph.namespace, images=False))
        one, other = clients
        one.until(lambda: one.seen["ball/state"] and other.seen["ball/state"] and one.call("start").success)
        one.until(rigs[0].is_tilted)
        assert rigs[1].excursion_us(0) < 2
        other.until(lambda: other.call("start").success)
        other.until(lambda: all(client.status("controller").startswith("solved") for client in clients))
        assert {name for name, _ in one.get_topic_names_and_types() if not name.startswith("/test_")} <= ROS_TOPICS
