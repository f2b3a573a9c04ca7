"""A kernel that is first called during a run would compile then on a new computer, and stall the loop for seconds."""

import sys

import pytest
from emulation import emulated
from geometry_msgs.msg import PointStamped
from helpers import with_wall
from ros_client import Client, new_namespace, pose
from sensor_msgs.msg import CompressedImage, Joy

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.graph import hardware_graph
from maze_plate_ros.nodes.launcher import running

pytestmark = pytest.mark.acceptance


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("maze", "board:=maze"),
        ("maze", "board:=camera planner:=dqn strategy:=classical"),
        ("blocks", "board:=blocks strategy:=end_to_end planner:=sarsa check_board:=false"),
        ("labyrinth", "board:=labyrinth"),
        ("quest", "board:=quest task:=quest"),
    ],
)
def test_no_kernel_is_first_used_after_start(tmp_path, capfd, kind, words):
    with emulated(tmp_path, "--board", kind) as rig, ros_context() as executor:
        values = [*words.split(), f"namespace:={new_namespace()}", *rig.arguments]
        graph = hardware_graph(parse_arguments(values, HARDWARE_ARGUMENTS), sys.executable)
        graph.environment.update(NUMBA_DEBUG_CACHE="1", PYTHONUNBUFFERED="1")
        with running(graph):
            client = Client(executor, graph.namespace, images=False)
            clicks = client.create_publisher(PointStamped, "clicked_goal", 1)
            sticks = client.create_publisher(Joy, "joy", 1)
            client.until(lambda: client.call("start").success, 120)
            assert "[cache] data" in capfd.readouterr().out
            client.create_subscription(CompressedImage, "camera/annotated/compressed", lambda _: None, 1)
            for action in ("clear", "cover-ball", "clear", "cover-markers", "clear", "put-back"):
                rig.act(action)
                client.wait(0.7)
            client.until(lambda: client.call("start").success)
            if kind == "maze":
                maze = generate("maze", 0)
                write_board(with_wall(maze, (5, 5), not maze.grid.east_wall[5, 5]), tmp_path / "changed.yaml")
                rig.act(f"board {tmp_path / 'changed.yaml'}")
            client.wait(2.5)
            clicks.publish(PointStamped(point=pose(0.11, 0.11).pose.position))
            client.wait(1.5)
            sticks.publish(Joy(axes=[0.5, 0.5]))
            client.wait(1)
    assert [line.rpartition("/")[2] for line in capfd.readouterr().out.splitlines() if "[cache] data" in line] == []
