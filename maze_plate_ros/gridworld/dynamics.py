"""One game, compiled. The Gymnasium environment and every learner play through `begin` and `step`.

Cells are numbered in reading order. Actions 0 to 3 are left, up, right and down.
"""

import numpy as np

from maze_plate_ros.arrays import Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.rules import MAX_MOVERS

HEADINGS = ((-1, 0), (0, -1), (1, 0), (0, 1))
"""Each action's change of column and row."""
ACTIONS = len(HEADINGS)
WALL, EDGE = -1, -2
UNREACHABLE = ANYWHERE = -1
OUTCOMES = ("playing", "won", "collided", "out of time", "lost")
PLAYING, WON, COLLIDED, OUT_OF_TIME, LOST = range(len(OUTCOMES))

CELL = np.dtype(
    [
        ("ahead", "i4", ACTIONS),  # The neighbour's number, or WALL or EDGE.
        ("distance", "i4"),  # The fewest moves to a goal.
        ("visited", "i4"),  # The last game in which the agent stood here.
        ("solid", "?"),
        ("obstacles", "i1"),
    ],
    align=True,
)
RULES = np.dtype(
    [(name, "f8") for name in ("goal", "move", "revisit", "blocked", "edge", "out_of_time", "lost_below")]
    + [(name, "f8") for name in ("slip", "obstacles")]
    + [(name, "i8") for name in ("max_steps", "start", "reach", "movers", "sight", "radius", "columns")]
    + [(name, "?") for name in ("collision_ends", "time_ends")],
    align=True,
)
GAME = np.dtype(
    [("random", "u8"), ("total", "f8"), ("movers", "i4", MAX_MOVERS)]
    + [(name, "i4") for name in ("number", "cell", "steps", "outcome")],
    align=True,
)


@kernel
def below(game: Record, count: int) -> int:
    return int(uniform(game) * count)


@kernel
def is_open(cells: Record, ahead: int) -> bool:
    return ahead >= 0 and not cells[ahead].obstacles


@kernel
def measure(cells: Record) -> None:
    """Breadth-first search from the goals, which are the cells at distance 0."""
    queue, taken, queued = np.empty(len(cells), np.int32), 0, 0
    for cell in range(len(cells)):
        if cells[cell].distance:
            cells[cell].distance = UNREACHABLE
        else:
            queue[queued], queued = cell, queued + 1
    while taken < queued:
        here, taken = cells[queue[taken]], taken + 1
        for action in range(ACTIONS):
            ahead = here.ahead[action]
            if is_open(cells, ahead) and cells[ahead].distance == UNREACHABLE:
                cells[ahead].distance = here.distance + 1
                queue[queued], queued = ahead, queued + 1


@kernel
def begin(cells: Record, rules: Record, game: Record, start: int) -> None:
    """Obstacles and start are drawn again, together, until the goal is within reach."""
    for mover in range(rules.movers if game.number else 0):
        cells[game.movers[mover]].obstacles = 0
    while True:
        cell = below(game, len(cells)) if start == ANYWHERE else start
        if rules.obstacles:
            for other in range(len(cells)):
                spared = other == cell or cells[other].distance == 0
                cells[other].obstacles = not spared and uniform(game) < rules.obstacles
            measure(cells)
        if 0 < cells[cell].distance <= (rules.reach if start == ANYWHERE else len(cells)):
            break
    game.number, game.cell, game.steps, game.total, game.outcome = game.number + 1, cell, 0, 0.0, PLAYING
    cells[cell].visited = game.number
    for mover in range(rules.movers):
        while cells[cell].distance <= 0 or cell == game.cell or cells[cell].obstacles:
            cell = below(game, len(cells))
        game.movers[mover], cells[cell].obstacles = cell, 1


@kernel
def step(cells: Record, rules: Record, game: Record, action: int) -> float:
    """Returns the reward."""
    if rules.slip and uniform(game) < rules.slip:
        action = (action + 1 + 2 * below(game, 2)) % ACTIONS
    ahead = cells[game.cell].ahead[action]
    if not is_open(cells, ahead):
        reward = rules.edge if ahead == EDGE else rules.blocked
        game.outcome = COLLIDED if rules.collision_ends else PLAYING
    elif cells[ahead].distance == 0:
        reward, game.cell, game.outcome = rules.goal, ahead, WON
    else:
        reward = rules.revisit if cells[ahead].visited == game.number else rules.move
        game.cell, cells[ahead].visited = ahead, game.number
    game.steps += 1
    if game.outcome == PLAYING and game.total + reward < rules.lost_below:
        game.outcome = LOST
    elif game.outcome == PLAYING and game.steps >= rules.max_steps:
        reward, game.outcome = rules.out_of_time if rules.time_ends else reward, OUT_OF_TIME
    game.total += reward
    for mover in range(rules.movers):  # One may pass over the agent, so none can shut a corridor for good.
        ahead = cells[game.movers[mover]].ahead[below(game, ACTIONS)]
        if is_open(cells, ahead) and cells[ahead].distance:
            cells[game.movers[mover]].obstacles = 0
            game.movers[mover], cells[ahead].obstacles = ahead, 1
    return float(reward)


@kernel
def has_terminated(rules: Record, game: Record) -> bool:
    """Whether nothing lies beyond this step. A game that is only cut short still has a future to learn from."""
    return bool(game.outcome in (WON, COLLIDED) or (game.outcome == OUT_OF_TIME and rules.time_ends))
