"""The rules of the quest: fetch the key, then touch every pursuer. Both simulators and the rig run these kernels.

A game is a `QUEST` record and its `maps`, which are `CellMap` rasters: the first holds the moves to the key, and each
of the others the moves to where one pursuer is roaming.
"""

import math

import numpy as np

from maze_plate_ros.arrays import Ints, Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.planning.cell_map import cell_under, flood, in_sight, step_to_goal
from maze_plate_ros.tasks.following import Ending

QUEST_TASK = "quest"
MAX_PURSUERS = 4
PURSUER_MPS = 0.06
TIME_LIMIT_S = 120.0
SIGHT_CELLS, TOUCH_CELLS = 5.0, 0.5
LONGEST_STEP_S = 0.1
"""The pursuers wait while the ball is out of sight."""

RULES = np.dtype([("speed", float), ("cell_m", float), ("pursuers", np.int64), ("beside_key", np.int64)])
QUEST = np.dtype(
    [
        ("rules", RULES),
        ("random", np.uint64),
        ("time", float),
        ("key", float, 2),
        ("has_key", np.int64),
        ("left", np.int64),
        ("at", float, (MAX_PURSUERS, 2)),
        ("bound_for", np.int64, (MAX_PURSUERS, 2)),
        ("alive", np.int64, MAX_PURSUERS),
        ("chasing", np.int64, MAX_PURSUERS),
    ]
)
"""`left` counts the pursuers that are `alive`. `at` is in metres, and `bound_for` in raster indices."""


@kernel
def begin_quest(quest: Record, maps: Ints, raster: Ints, x: float, y: float) -> None:
    """Set out a game for a ball at (x, y). The caller has filled in `rules`, `random` and `key`."""
    rules, cell_m = quest["rules"], quest["rules"]["cell_m"]
    key, ball = cell_under(raster, cell_m, quest["key"][0], quest["key"][1]), cell_under(raster, cell_m, x, y)
    flood(maps[0], raster, key[0], key[1], raster.size)
    quest["time"], quest["has_key"], quest["left"] = 0.0, False, 0
    quest["alive"][:] = quest["chasing"][:] = 0
    taken = maps[0] <= 0
    taken[ball[1], ball[0]] = True
    for k in range(rules["pursuers"]):
        least, best = math.inf, ball
        for row in range(1, raster.shape[0], 2):
            for column in range(1, raster.shape[1], 2):
                away = maps[0, row, column] if rules["beside_key"] else -abs(column - ball[0]) - abs(row - ball[1])
                if away < least and not taken[row, column]:
                    least, best = away, (column, row)
        if best != ball:
            taken[best[1], best[0]] = True
            for axis in range(2):
                quest["at"][k, axis], quest["bound_for"][k, axis] = best[axis] * cell_m / 2, best[axis]
            quest["alive"][k], quest["left"] = True, k + 1
            flood(maps[1 + k], raster, best[0], best[1], raster.size)


@kernel
def play_quest(quest: Record, maps: Ints, time: float, x: float, y: float) -> int:
    """Carry the game on to `time`, when the ball is at (x, y), and return its `Ending`."""
    cell_m, at = quest["rules"]["cell_m"], quest["at"]
    stride = quest["rules"]["speed"] * min(time - quest["time"], LONGEST_STEP_S)
    quest["time"] = time
    column, row = cell_under(maps[0], cell_m, x, y)
    quest["has_key"] |= maps[0, row, column] == 0
    for k in range(MAX_PURSUERS):
        if not quest["alive"][k]:
            continue
        away = math.hypot(x - at[k, 0], y - at[k, 1])
        quest["chasing"][k] = away <= SIGHT_CELLS * cell_m and in_sight(maps[0], cell_m, at[k, 0], at[k, 1], x, y)
        if quest["chasing"][k] and away - stride < TOUCH_CELLS * cell_m:
            if not quest["has_key"]:
                return Ending.CAUGHT.value
            quest["alive"][k], quest["left"] = False, quest["left"] - 1
        to_x, to_y = (x, y) if quest["chasing"][k] else _roam(quest, maps, k)
        share = min(stride / (math.hypot(to_x - at[k, 0], to_y - at[k, 1]) + 1e-12), 1.0)
        at[k, 0] += share * (to_x - at[k, 0])
        at[k, 1] += share * (to_y - at[k, 1])
    if quest["has_key"] and not quest["left"]:
        return Ending.ARRIVED.value
    return Ending.TIMEOUT.value if time > TIME_LIMIT_S else Ending.RUNNING.value


@kernel
def _roam(quest: Record, maps: Ints, k: int) -> tuple[float, float]:
    """The centre of the next cell on a pursuer's way. On arriving, it draws another cell to go to."""
    cell_m, goal, way = quest["rules"]["cell_m"], quest["bound_for"][k], maps[1 + k]
    column, row = cell_under(way, cell_m, quest["at"][k, 0], quest["at"][k, 1])
    if column == goal[0] and row == goal[1]:
        while (column == goal[0] and row == goal[1]) or maps[0, goal[1], goal[0]] < 0:
            goal[0] = 1 + 2 * int(uniform(quest) * (way.shape[1] // 2))
            goal[1] = 1 + 2 * int(uniform(quest) * (way.shape[0] // 2))
        flood(way, maps[0], goal[0], goal[1], way.size)
    dx, dy = step_to_goal(way, column, row, goal[0], goal[1])
    return (column / 2 + dx) * cell_m, (row / 2 + dy) * cell_m
