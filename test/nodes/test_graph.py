"""The nodes as separate processes, over real DDS on loopback."""

import math
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import cv2
import numpy as np
import onnx
import psutil
import pytest
from geometry_msgs.msg import PoseStamped
from helpers import COMMAND, RADIUS, maze_plate, with_wall
from nav_msgs.srv import GetPlan
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from ros_client import LATCHES, STREAMS, Client, new_namespace, pose
from std_msgs.msg import String

from maze_plate_ros.board.board_file import format_board_file, parse_board_file
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.board.writing import write_board
from maze_plate_ros.control.policy import FOLLOWING
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.arguments import parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import sim_graph
from maze_plate_ros.nodes.launcher import running
from maze_plate_ros.planning.route import plan_board

DRAWING = "S..#.\n##.#G\n.....\n####.\n..#..\n"
START, GOAL = (0.01, 0.09), (0.09, 0.07)


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "board.txt").write_text(DRAWING)

    @contextmanager
    def launch(*words):
        common = [f"board:={tmp_path / 'board.txt'}", f"namespace:={new_namespace()}", "rviz:=false"]
        graph = sim_graph(parse_arguments([*common, *words]), sys.executable)
        with ros_context() as executor, running(graph) as processes:
            client = Client(executor, graph.namespace)
            client.until(lambda: all(client.seen[name] for name in STREAMS | LATCHES))
            yield client, processes
        assert {name: process.returncode for name, process in processes.by_name.items() if process.returncode} == {}

    return launch


def test_a_run_from_start_to_new_goal_to_reset(launch):
    with launch("autostart:=false") as (client, _):
        assert client.is_level()
        assert client.near(START, 0.001)
        client.until(lambda: client.call("start").success)
        client.until(lambda: client.near(GOAL))
        client.until(lambda: client.status("controller").startswith("solved"))
        assert client.is_level()

        client.goals.publish(pose(0.01, 0.05))
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1], (0.01, 0.05)))
        assert client.is_level()
        assert client.call("start").success
        client.until(client.tilting)
        assert client.call("stop").success
        assert client.is_level()
        assert client.call("start").success
        client.until(lambda: client.near((0.01, 0.05)))

        assert client.call("reset").success
        client.until(lambda: client.near(START, 0.001))
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[[0, -1]], [START, GOAL]))


def test_topics_carry_what_the_interface_says(launch):
    with launch() as (client, processes):
        client.until(lambda: client.status("controller").startswith("solved"))
        for process in map(psutil.Process, (each.pid for each in processes.by_name.values())):
            assert {socket.laddr.ip for socket in process.net_connections()} == {"127.0.0.1"}
            assert not any("torch" in mapping.path for mapping in process.memory_maps())
        assert client.count_subscribers("sim/ball_truth") == 1  # This client alone.
    seen = client.seen
    assert messages.pixels_of(seen["camera/image_raw"][-1]).shape == (480, 640, 3)
    assert parse_board_file(seen["board/description"][0].data, "topic").start == pytest.approx(START)

    def by_stamp(name):
        return {messages.seconds(message.header.stamp): message for message in seen[name]}

    truths, states, commands = by_stamp("sim/ball_truth"), by_stamp("ball/state"), by_stamp("plate/command")
    assert np.median(np.diff(sorted(truths))) == pytest.approx(1 / 60, abs=1e-5)
    assert {state.header.frame_id for state in states.values()} == {"board"}
    shared = truths.keys() & states.keys()
    errors = [math.dist(*(messages.ball_of(each[stamp]).position for each in (truths, states))) for stamp in shared]
    assert len(errors) > 20
    assert np.sqrt(np.mean(np.square(errors))) < 0.0005
    assert any(any(commands[stamp].position) for stamp in commands.keys() & states.keys())


def test_plan_route_answers_and_names_its_failures(launch):
    with launch("autostart:=false") as (client, _):

        def ask(start, goal):
            return messages.points_of(client.call("plan_route", GetPlan.Request(start=start, goal=goal), GetPlan).plan)

        assert len(ask(pose(0.01, 0.05), pose(0.09, 0.01))) == 7
        np.testing.assert_allclose(ask(PoseStamped(), pose(0.0, 0.0, "base"))[[0, -1]], [START, (0.05, 0.05)])
        for start, goal, cause in [
            (pose(0.01, 0.07), pose(*GOAL), "start blocked"),
            (pose(*START), pose(0.01, 0.07), "goal blocked"),
            (pose(*START), pose(0.5, 0.5), "goal off the board"),
            (pose(*START), pose(0.01, 0.01), "no route"),
            (pose(*START), pose(*GOAL, "moon"), "frame"),
        ]:
            assert len(ask(start, goal)) == 0
            client.until(lambda cause=cause: cause in client.status("planner"))
        assert len(client.seen["plan"]) == 1


def test_autostart_follows_a_new_goal(launch):
    with launch("strategy:=classical") as (client, _):
        client.until(lambda: client.status("controller").startswith("solved"))
        client.goals.publish(pose(0.07, 0.01))
        client.until(lambda: client.near((0.07, 0.01)))


def test_the_strategy_is_switched_between_runs_and_not_during_one(launch):
    with launch("autostart:=false", "strategy:=classical") as (client, _):

        def choose(**values):
            parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
            request = SetParameters.Request(parameters=parameters)
            return client.call("controller/set_parameters", request, SetParameters).results[0]

        client.until(lambda: client.status("controller") == "waiting for start")
        assert "Did you mean 'classical'" in choose(strategy="clasical").reason
        assert "gains file" in choose(policy=str(FOLLOWING.shipped)).reason
        assert choose(strategy="hierarchical").successful
        assert choose(policy=str(FOLLOWING.shipped)).successful  # Only the new strategy reads this file.
        client.goals.publish(pose(0.01, 0.05))
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1], (0.01, 0.05)))
        client.until(lambda: client.call("start").success)
        assert "stop it first" in choose(policy="").reason
        client.until(lambda: client.status("controller").startswith("solved"))


def test_the_target_task_follows_goal_pose_live(launch):
    with launch("task:=target", "board:=plate") as (client, _):
        client.until(client.tilting)
        for goal in [(0.05, 0.15), (0.08, 0.12)]:
            client.goals.publish(pose(*goal))
            client.goals.publish(pose(0.205, 0.1))
            client.until(lambda: "goal off the board" in client.status("planner"))
            client.until(lambda goal=goal: client.near(goal, 0.003))
        client.until(lambda: client.status("controller") == "holding the target")


def test_the_plate_levels_when_perception_freezes(launch):
    with launch("board:=maze", "autostart:=false") as (client, processes):
        client.until(lambda: client.call("start").success)
        client.until(client.tilting)
        processes.by_name["perception"].send_signal(signal.SIGSTOP)
        try:
            assert client.is_level()
            client.until(lambda: client.status("controller") == "the ball was lost")
            assert not client.call("start").success
        finally:
            processes.by_name["perception"].send_signal(signal.SIGCONT)
        assert client.is_level()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_node_outlives_the_command(number):
    words = [COMMAND, "sim", f"namespace:={new_namespace()}", "rviz:=false"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as command:
        assert any("rolling" in line for line in command.stderr)
        nodes = psutil.Process(command.pid).children()
        (os.killpg if number == signal.SIGINT else os.kill)(command.pid, number)
        log = command.communicate(timeout=60)[1]  # Returns once every node has closed the pipe.
    assert len(nodes) >= 4
    assert "Traceback" not in log
    assert command.returncode == (-number if number == signal.SIGKILL else 0)


def test_exit_on_finish_gives_the_runs_result(tmp_path):
    (tmp_path / "board.txt").write_text(DRAWING)
    words = ["sim", "board:=board.txt", f"namespace:={new_namespace()}", "rviz:=false", "exit_on_finish:=true"]
    assert "solved in" in maze_plate(*words, cwd=tmp_path).stderr
    (tmp_path / "other.txt").write_text(DRAWING.replace("####.", "###.."))
    assert "unlike board" in maze_plate(*words, "scene:=other.txt", status=1, cwd=tmp_path).stderr
    assert "misses the ball" in maze_plate(*words, "ball_at:=320,10", status=2, cwd=tmp_path).stderr
    pit = "size: [0.1, 0.1]\nholes: [[0.015, 0.05, 0.014]]\nstart: [0.031, 0.05]\ngoal: [0.09, 0.05]\n"
    (tmp_path / "pit.yaml").write_text(pit)
    policy = onnx.load(FOLLOWING.shipped)
    (upper_limit,) = (each for each in policy.graph.initializer if each.name == policy.graph.node[-1].input[2])
    upper_limit.raw_data = np.float32(-0.9).tobytes()
    (tmp_path / "backward.onnx").write_bytes(policy.SerializeToString())
    result = maze_plate(*words, "board:=pit.yaml", "policy:=backward.onnx", status=1, cwd=tmp_path)
    assert "fell into a hole" in result.stderr


def test_the_demo_solves_a_maze_and_saves_its_pictures(tmp_path):
    assert "Solved in" in maze_plate("demo", "seed:=1", cwd=tmp_path).stdout
    assert cv2.imread(str(tmp_path / "demo.png")).shape == (480, 640, 3)
    assert cv2.VideoCapture(str(tmp_path / "demo.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) > 30


def test_an_unknown_maze_is_read_and_solved_though_its_walls_change(launch, tmp_path):
    maze = generate("maze", 4, (8, 8))
    shortcuts = (with_wall(maze, cell, False) for cell in np.argwhere(maze.grid.east_wall))
    opened = min(shortcuts, key=lambda board: plan_board(board, RADIUS).moves)
    write_board(maze, tmp_path / "maze.yaml")
    with launch("board:=camera", f"scene:={tmp_path / 'maze.yaml'}", "autostart:=false") as (client, _):

        def shows(board):
            walls = parse_board_file(client.seen["board/description"][-1].data, "topic").walls
            return walls.shape == board.walls.shape and np.allclose(walls, board.walls)

        assert shows(maze)
        scenes = client.create_publisher(String, "sim/scene", 1)
        client.until(scenes.get_subscription_count)
        scenes.publish(String(data=format_board_file(opened)))
        client.until(lambda: shows(opened) and len(client.seen["map"]) == 2)
        client.until(lambda: len(client.seen["plan"][-1].poses) == plan_board(opened, RADIUS).moves + 1)

        scenes.publish(String(data=format_board_file(maze)))
        assert client.call("start").success
        client.until(lambda: client.status("controller").startswith("solved"))
        assert shows(maze)


def test_start_refuses_a_file_that_is_not_the_board_on_the_plate(launch, tmp_path):
    (tmp_path / "other.txt").write_text(DRAWING.replace("####.", "###.."))
    with launch(f"scene:={tmp_path / 'other.txt'}") as (client, _):
        client.until(lambda: client.status("controller").startswith("cannot start"))
        assert "unlike board" in client.call("start").message
        assert client.is_level()
        scenes = client.create_publisher(String, "sim/scene", 1)
        client.until(scenes.get_subscription_count)
        scenes.publish(String(data=format_board_file(read_board(tmp_path / "board.txt"))))
        client.until(lambda: client.status("controller").startswith("solved"))
