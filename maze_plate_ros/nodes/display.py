"""The board, the ball and the route as messages for rviz2."""

import math

import numpy as np
from geometry_msgs.msg import Point as PointMessage
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance_raster
from maze_plate_ros.board.picture import GOAL, HOLE, LINE, ROUTE, WALL, Canvas, Colour
from maze_plate_ros.nodes.messages import BOARD, set_xyz
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.tasks.game import KEY, Scene
from maze_plate_ros.tasks.quest import MAX_PURSUERS

MAP_STEP_M = 0.001
INK_M = 0.0004


def occupancy_grid(board: Board) -> OccupancyGrid:
    """Walls, solid cells and holes are 100; open floor is 0."""
    columns, rows = (math.ceil(side / MAP_STEP_M - 1e-6) for side in board.size)
    capsules = np.vstack([board.wall_capsules(), board.hole_capsules()]) - np.r_[[MAP_STEP_M / 2] * 4, 0]
    cells = np.where(clearance_raster(capsules, rows, columns, MAP_STEP_M, MAP_STEP_M) < MAP_STEP_M / 4, 100, 0)
    canvas = Canvas(cells[::-1].astype(np.uint8), (0.0, rows * MAP_STEP_M), 1 / MAP_STEP_M)
    canvas.solid_cells(board, (100,))
    message = OccupancyGrid()
    message.header.frame_id = BOARD
    message.info.resolution, message.info.width, message.info.height = MAP_STEP_M, columns, rows
    message.data.frombytes(canvas.image[::-1].tobytes())
    return message


def board_markers(board: Board, rig: Rig) -> MarkerArray:
    height = rig.file.walls.height_m
    markers = []
    for x0, y0, x1, y1, radius in board.wall_capsules().tolist():
        size = (math.hypot(x1 - x0, y1 - y0) + 2 * radius, 2 * radius, height)
        wall = _marker("walls", Marker.CUBE, WALL, ((x0 + x1) / 2, (y0 + y1) / 2), size)
        half_yaw = math.atan2(y1 - y0, x1 - x0) / 2
        wall.pose.orientation.z, wall.pose.orientation.w = math.sin(half_yaw), math.cos(half_yaw)
        markers.append(wall)
    for x0, y0, x1, y1 in board.grid.blocked_boxes().tolist() if board.grid else []:
        markers.append(_marker("walls", Marker.CUBE, WALL, ((x0 + x1) / 2, (y0 + y1) / 2), (x1 - x0, y1 - y0, height)))
    for x, y, radius in board.holes.tolist():
        markers.append(_marker("holes", Marker.CYLINDER, HOLE, (x, y), (2 * radius, 2 * radius, INK_M)))
    markers += [_marker("goals", Marker.CYLINDER, GOAL, goal, (0.012, 0.012, INK_M)) for goal in board.goals]
    if board.line is not None:
        markers.append(_line("line", board.line, LINE))
    for number, marker in enumerate(markers):
        marker.id = number
    return MarkerArray(markers=[Marker(action=Marker.DELETEALL), *markers])


def path_marker(group: str, points: Floats, colour: Colour) -> Marker:
    marker = _line(group, points, colour)
    marker.action = Marker.ADD if len(points) > 1 else Marker.DELETE
    return marker


def ball_marker(position: Point, rig: Rig) -> Marker:
    diameter = 2 * rig.ball_radius_m
    return _marker("ball", Marker.SPHERE, rig.file.ball.colour, position, (diameter, diameter, diameter))


def quest_markers(scene: Scene) -> list[Marker]:
    """The route, the key, and a marker for each pursuer that there could be."""
    side = scene.touch_m
    key = _marker("key", Marker.CUBE, KEY, scene.ball if scene.has_key else scene.key, (side / 2, side / 2, side / 2))
    key.pose.position.z += side * scene.has_key
    shown = zip(scene.pursuers, scene.pursuer_colours, strict=True)
    pursuers = [_marker("pursuers", Marker.CYLINDER, colour, place, (side, side, side)) for place, colour in shown]
    while len(pursuers) < MAX_PURSUERS:
        pursuers.append(Marker(ns="pursuers", action=Marker.DELETE, header=key.header))
    for number, marker in enumerate(pursuers):
        marker.id = number
    return [path_marker("route", np.array(scene.route), ROUTE), key, *pursuers]


def _marker(group: str, kind: int, colour: Colour, at: Point, size: tuple[float, float, float]) -> Marker:
    """A shape that stands on the floor and tilts with the plate."""
    red, green, blue = (level / 255 for level in colour)
    marker = Marker(ns=group, type=kind, frame_locked=True, color=ColorRGBA(r=red, g=green, b=blue, a=1.0))
    marker.header.frame_id = BOARD
    set_xyz(marker.pose.position, *at, size[2] / 2)
    set_xyz(marker.scale, *size)
    return marker


def _line(group: str, points: Floats, colour: Colour) -> Marker:
    marker = _marker(group, Marker.LINE_STRIP, colour, (0, 0), (0.0012, 0, 2 * INK_M))
    marker.points = [PointMessage(x=x, y=y) for x, y in points.astype(float).tolist()]
    return marker
