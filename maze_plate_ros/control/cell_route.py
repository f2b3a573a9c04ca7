"""A short route down a raster of distances, for the route follower to steer along."""

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.board.geometry import nearest_point
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.memory import describe_motion
from maze_plate_ros.control.observation import describe_route
from maze_plate_ros.planning.cell_map import cell_under, step_to_goal
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M

ROUTE_POINTS = 72


@kernel
def lay_route(route: Floats, raster: Ints, cell_m: float, x: float, y: float, goal: tuple[int, int]) -> None:
    """Downhill from the ball's cell to the raster's `goal`, led in from the side where the ball is."""
    column, row = cell_under(raster, cell_m, x, y)
    off_x, off_y = x - column * cell_m / 2, y - row * cell_m / 2
    dx, dy = (-1 if off_x > 0 else 1, 0) if abs(off_x) > abs(off_y) else (0, -1 if off_y > 0 else 1)
    next_x, next_y = step_to_goal(raster, column, row, goal[0], goal[1])
    if (dx, dy) == (-next_x, -next_y) or max(abs(off_x), abs(off_y)) < cell_m / 6:
        dx, dy = next_x, next_y
    steps = round(cell_m / ROUTE_SPACING_M)
    for k in range(len(route)):
        if k and k % steps == 0:
            dx, dy = step_to_goal(raster, column, row, goal[0], goal[1])
            column, row = column + 2 * dx, row + 2 * dy
        short = 1 - k % steps / steps
        route[k, 0], route[k, 1] = (column / 2 - dx * short) * cell_m, (row / 2 - dy * short) * cell_m


@kernel
def describe_following(
    out: Floats, memory: Record, rig: Record, tiles: Ints, capsules: Floats, route: Floats, vx: float, vy: float
) -> None:
    """The route follower's observation of a route that was laid a moment ago, once the ball has been predicted."""
    ball = memory["sight"]["ball"]
    nearest, _ = nearest_point(route, 0, ROUTE_POINTS // 2, ball["x"], ball["y"])
    describe_route(out, memory, rig, tiles, capsules, route, nearest)
    describe_motion(out, memory, rig, vx, vy)
