"""Giving a scanned board its start, its goal and its route."""

import math
from dataclasses import replace

from maze_plate_ros.arrays import Floats, Point
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import clearance
from maze_plate_ros.errors import InputError


def with_ends(board: Board, start: Point | None, goal: Point | None) -> Board:
    """On a grid, each moves to the middle of its cell."""
    start, goal = start and _placed(board, "start", start), goal and _placed(board, "goal", goal)
    return replace(board, start=start, goals=(goal,) if goal else ())


def with_route(board: Board, guide: Floats | None, start: Point | None, goal: Point | None, reverse: bool) -> Board:
    """The guide line as the route. It runs as the start and goal suggest, or else from its upper end."""
    if guide is None:
        raise InputError("no guide line shows from end to end, so there is no route to take. Is part of it hidden?")

    def detour(line: Floats) -> tuple[float, float]:
        return sum(math.dist(mark, end) for mark, end in ((start, line[0]), (goal, line[-1])) if mark), -line[0, 1]

    line = min(guide, guide[::-1], key=detour)[:: -1 if reverse else 1].round(4)
    (x0, y0), (x1, y1) = line[[0, -1]].tolist()
    return with_ends(replace(board, line=line, grid=None), start or (x0, y0), goal or (x1, y1))


def _placed(board: Board, name: str, point: Point) -> Point:
    where = f"the {name}, at {point[0]:.3f},{point[1]:.3f} m,"
    if not board.contains(point):
        raise InputError(f"{where} is off the board, which is {board.size[0]:g} by {board.size[1]:g} m.")
    if board.grid:
        cell = board.grid.cell_at(point)
        if board.grid.blocked[cell[::-1]]:
            raise InputError(f"{where} is in a solid cell.")
        return board.grid.centre(cell)
    for obstacle, capsules in (("wall", board.wall_capsules()), ("hole", board.hole_capsules())):
        if clearance(*point, capsules) < 0:
            raise InputError(f"{where} is in a {obstacle}.")
    return round(point[0], 4), round(point[1], 4)
