"""A learned planner in the running graph."""

import cv2
import numpy as np
from browser import watched_graph
from helpers import fewest_moves
from nav_msgs.msg import OccupancyGrid
from nav_msgs.srv import GetPlan
from ros_client import pose
from sensor_msgs.msg import CompressedImage

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board
from maze_plate_ros.nodes import messages
from maze_plate_ros.nodes.base import LATCHED, NEWEST
from maze_plate_ros.nodes.value_map import valued_cells
from maze_plate_ros.rig.lens import pixel_of_point
from maze_plate_ros.rig.rig import Rig


def test_the_ball_follows_a_learned_route_and_new_goals_are_learned(tmp_path):
    write_board(board := generate("obstacles", 0, (5, 5)), tmp_path / "board.yaml")
    grid, rig, maps, pictures = board.grid, Rig.load("reference", board.size), [], []
    words = (f"board:={tmp_path / 'board.yaml'}", "planner:=dqn", "autostart:=false")
    with watched_graph(*words) as (
        client,
        processes,
        _,
    ):
        client.create_subscription(OccupancyGrid, "value_map", maps.append, LATCHED)
        client.until(lambda: maps and any(maps[-1].data) and client.call("start").success)
        centres, shares = valued_cells(maps[-1])
        moves = [fewest_moves(grid, grid.cell_at(centre), [(4, 4)]) for centre in centres]
        assert np.corrcoef(moves, shares)[0, 1] < -0.9

        watching = client.create_subscription(CompressedImage, "camera/annotated/compressed", pictures.append, NEWEST)
        client.until(lambda: pictures)
        client.destroy_subscription(watching)
        picture = cv2.imdecode(np.frombuffer(pictures[0].data, np.uint8), 1).astype(int)
        level = rig.mechanism.base_in_camera @ rig.mechanism.board_in_base((0, 0))
        pixels = np.array([pixel_of_point(rig.lens.packed, level, *centre, 0.0) for centre in centres], int)
        blue, green, _ = picture[pixels[:, 1], pixels[:, 0]].T
        assert np.median((green - blue)[shares > 0.7]) > np.median((green - blue)[shares < 0.3]) + 40
        client.until(lambda: client.near(board.goals[0]))

        client.goals.publish(pose(*board.start))
        client.until(lambda: "learning" in client.status("planner"))
        assert client.call("stop").success
        request = GetPlan.Request(start=pose(*board.goals[0]), goal=pose(*board.start))
        assert len(client.call("plan_route", request, GetPlan).plan.poses) == 1 + fewest_moves(grid, (4, 4), [(0, 0)])
        client.until(lambda: np.allclose(messages.points_of(client.seen["plan"][-1])[-1:].sum(0), board.start))

        client.goals.publish(pose(*centres[9]))
        client.until(lambda: "learning" in client.status("planner"))
    assert processes.by_name["planner"].returncode == 0
