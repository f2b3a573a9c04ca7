"""What the quest's policy sees, and what its action means: a nearby place for the route follower to go to."""

import math

import numpy as np

from maze_plate_ros.arrays import Floats, Ints, Record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.cell_route import ROUTE_POINTS, lay_route
from maze_plate_ros.control.memory import describe_motion, lay_out, put
from maze_plate_ros.planning.cell_map import SOLID, STEPS, cell_under, flood
from maze_plate_ros.tasks.quest import MAX_PURSUERS

FRAMES = 6
"""The policy decides once in this many frames."""
REACH_CELLS, MOST_MOVES = 4, 7
"""A full action points this far from the ball. The ball goes to the nearest cell that is within so many moves."""
MAP_SIDE, MAP_CHANNELS, NEAR_SIDE = 21, 3, 7
FAR_M, FAR_MOVES = 0.2, 8
SEEN_PURSUERS = 2
WARY_MOVES, FAR_DETOUR = 5, 20
"""On a detour, a cell counts for the square of how much nearer than `WARY_MOVES` it is to a pursuer, plus one."""

_PURSUER = [(0, 0.08), (0, 0.08), (0, 0.004), (0, 0.004), (FAR_MOVES, 4), (0, 1), (0.5, 0.5)]
CENTRE, SPREAD, _STARTS = lay_out(
    [(0, 0.006)] * 2,
    [(0, 0.015)] * 2,
    [(0, 0.15)] * 2,
    [(0.5, 0.5), (10, 10), (15, 20)],
    _PURSUER * SEEN_PURSUERS,
    [(0, 4)] * NEAR_SIDE**2,
    [(FAR_MOVES, 4)] * NEAR_SIDE**2,
    [(0, 7)] * NEAR_SIDE**2,
    [(0, 1)] * (MAP_CHANNELS * MAP_SIDE**2),
)
SIZE, _PER_PURSUER = len(CENTRE), len(_PURSUER)
IN_CELL, CAME_FROM, TO_KEY, HAS_KEY, PURSUERS, TO_OBJECTIVE, FROM_PURSUERS, BY_DETOUR, MAP = _STARTS[-10:-1]
MOVES, DETOUR = HAS_KEY + 1, HAS_KEY + 2

RECALL = np.dtype(
    [
        ("axes", float, 4),
        ("ball", float, 2),
        ("pursuers", float, (MAX_PURSUERS, 2)),
        ("route", float, (ROUTE_POINTS, 2)),
    ]
)
"""The last decision: its axes, where the ball and the pursuers were, and the route that it led to."""


@kernel
def reset_recall(recall: Record, quest: Record, x: float, y: float) -> None:
    recall["ball"][0], recall["ball"][1] = x, y
    recall["pursuers"][:] = quest["at"]


@kernel
def describe_quest(
    out: Floats,
    memory: Record,
    rig: Record,
    recall: Record,
    quest: Record,
    maps: Ints,
    work: Ints,
    v: tuple[float, float],
) -> None:
    """Fill `out` for the predicted ball, whose measured velocity is `v`. `work` is scratch, shaped like `maps`.

    Forward is the board axis along which the objective lies furthest, and sideways is its side of that axis.
    """
    ball, axes, at, cell_m = memory["sight"]["ball"], recall["axes"], quest["at"], quest["rules"]["cell_m"]
    x, y = ball["x"], ball["y"]
    column, row = cell_under(maps[0], cell_m, x, y)
    moves = np.full(MAX_PURSUERS, maps[0].size)
    for k in np.flatnonzero(quest["alive"]):
        theirs = cell_under(maps[0], cell_m, at[k, 0], at[k, 1])
        flood(work[k], maps[0], theirs[0], theirs[1], maps[0].size)
        moves[k] = work[k, row, column]
    order = np.argsort(moves)[: quest["left"]]
    hunting = quest["has_key"] and len(order) > 0
    objective = work[order[0]] if hunting else maps[0]
    to_x, to_y = (at[order[0], 0] - x, at[order[0], 1] - y) if hunting else (quest["key"][0] - x, quest["key"][1] - y)
    sign_x, sign_y, along_x = math.copysign(1, to_x), math.copysign(1, to_y), abs(to_x) > abs(to_y)
    axes[0], axes[1], axes[2], axes[3] = (sign_x, 0.0, 0.0, sign_y) if along_x else (0.0, sign_y, sign_x, 0.0)
    memory["axes"][:] = axes

    out[:] = 0.0
    describe_motion(out, memory, rig, v[0], v[1])
    put(out, IN_CELL, axes, x - column * cell_m / 2, y - row * cell_m / 2)
    put(out, CAME_FROM, axes, recall["ball"][0] - x, recall["ball"][1] - y)
    if not quest["has_key"]:
        put(out, TO_KEY, axes, quest["key"][0] - x, quest["key"][1] - y)
        _mark(out, 2, axes, maps[0], cell_m, quest["key"], column, row)
    out[HAS_KEY], out[MOVES] = quest["has_key"], max(objective[row, column], 0)
    for rank in range(SEEN_PURSUERS):
        out[PURSUERS + rank * _PER_PURSUER + 4] = 2 * FAR_MOVES
    for rank, k in enumerate(order):
        _mark(out, 1, axes, maps[0], cell_m, at[k], column, row)
        if rank < SEEN_PURSUERS:
            first, shrink = PURSUERS + rank * _PER_PURSUER, FAR_M / max(math.hypot(at[k, 0] - x, at[k, 1] - y), FAR_M)
            put(out, first, axes, shrink * (at[k, 0] - x), shrink * (at[k, 1] - y))
            put(out, first + 2, axes, recall["pursuers"][k, 0] - at[k, 0], recall["pursuers"][k, 1] - at[k, 1])
            out[first + 4], out[first + 5], out[first + 6] = min(moves[k], 2 * FAR_MOVES), quest["chasing"][k], 1
    if not quest["has_key"]:
        _flood_warily(work[-1], maps[0], work, order, cell_under(maps[0], cell_m, quest["key"][0], quest["key"][1]))
    detour = objective if quest["has_key"] else work[-1]
    out[DETOUR] = min(detour[row, column] - objective[row, column], 4 * FAR_DETOUR)
    _describe_cells(out, axes, objective, detour, work, order, column, row)
    reset_recall(recall, quest, x, y)


@kernel
def _flood_warily(out: Ints, raster: Ints, from_pursuers: Ints, alive: Ints, key: tuple[int, int]) -> None:
    """The length of the best detour to the key from each cell. A cell is queued again whenever it improves."""
    out[:] = 2**30
    out[key[1], key[0]], queue, taken = 0, [key], 0
    while taken < len(queue):
        (x, y), nearest = queue[taken], WARY_MOVES
        taken += 1
        for k in alive:
            nearest = min(nearest, from_pursuers[k, y, x])
        length = out[y, x] + 1 + (WARY_MOVES - nearest) ** 2
        for dx, dy in STEPS:
            if raster[y + dy, x + dx] != SOLID and length < out[y + 2 * dy, x + 2 * dx]:
                out[y + 2 * dy, x + 2 * dx] = length
                queue.append((x + 2 * dx, y + 2 * dy))


@kernel
def _mark(
    out: Floats, channel: int, axes: Floats, raster: Ints, cell_m: float, place: Floats, column: int, row: int
) -> None:
    theirs = cell_under(raster, cell_m, place[0], place[1])
    dx, dy, half = (theirs[0] - column) // 2, (theirs[1] - row) // 2, MAP_SIDE // 2
    forward, sideways = int(dx * axes[0] + dy * axes[1]), int(dx * axes[2] + dy * axes[3])
    if max(abs(forward), abs(sideways)) <= half:
        out[MAP + (channel * MAP_SIDE + half + sideways) * MAP_SIDE + half + forward] = 1.0


@kernel
def _describe_cells(
    out: Floats, axes: Floats, objective: Ints, detour: Ints, work: Ints, alive: Ints, column: int, row: int
) -> None:
    """Which cells of the map are walkable, and for the nearest of them, the route distances."""
    half, near = MAP_SIDE // 2, NEAR_SIDE // 2
    forward_x, forward_y, side_x, side_y = 2 * int(axes[0]), 2 * int(axes[1]), 2 * int(axes[2]), 2 * int(axes[3])
    for j in range(-half, half + 1):
        for i in range(-half, half + 1):
            x, y = column + i * forward_x + j * side_x, row + i * forward_y + j * side_y
            walkable = 0 < x < objective.shape[1] and 0 < y < objective.shape[0] and objective[y, x] != SOLID
            out[MAP + (half + j) * MAP_SIDE + half + i] = walkable
            if abs(i) <= near and abs(j) <= near:
                further, safety, round_about = FAR_MOVES, FAR_MOVES, FAR_DETOUR
                if walkable and objective[y, x] >= 0:
                    further = min(max(objective[y, x] - objective[row, column], -FAR_MOVES), FAR_MOVES)
                    round_about = min(max(detour[y, x] - detour[row, column], -FAR_DETOUR), FAR_DETOUR)
                    for k in alive:
                        safety = min(safety, work[k, y, x])
                index = (near + j) * NEAR_SIDE + near + i
                out[TO_OBJECTIVE + index], out[FROM_PURSUERS + index] = further, safety
                out[BY_DETOUR + index] = round_about


@kernel
def route_for_action(recall: Record, quest: Record, raster: Ints, work: Ints, forward: float, sideways: float) -> None:
    """Lay `recall["route"]` from where the last observation saw the ball. `work` is a scratch raster."""
    axes, cell_m, x, y = recall["axes"], quest["rules"]["cell_m"], recall["ball"][0], recall["ball"][1]
    forward, sideways = min(max(forward, -1.0), 1.0), min(max(sideways, -1.0), 1.0)
    wish_x = 2 * (x / cell_m + REACH_CELLS * (forward * axes[0] + sideways * axes[2]))
    wish_y = 2 * (y / cell_m + REACH_CELLS * (forward * axes[1] + sideways * axes[3]))
    column, row = cell_under(raster, cell_m, x, y)
    flood(work, raster, column, row, MOST_MOVES)
    goal, least = (column, row), math.inf
    for j in range(max(row - 2 * MOST_MOVES, 1), min(row + 2 * MOST_MOVES + 1, raster.shape[0]), 2):
        for i in range(max(column - 2 * MOST_MOVES, 1), min(column + 2 * MOST_MOVES + 1, raster.shape[1]), 2):
            miss = (i - wish_x) ** 2 + (j - wish_y) ** 2
            if work[j, i] >= 0 and miss < least:
                goal, least = (i, j), miss
    flood(work, raster, goal[0], goal[1], MOST_MOVES)
    lay_route(recall["route"], work, cell_m, x, y, goal)
