"""The rules of the grid world, through Gymnasium."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import fewest_moves, open_board

import maze_plate_ros.gridworld  # noqa: F401
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.gridworld.boards import QMAZES, find_board
from maze_plate_ros.gridworld.games import Games

LEFT, UP, RIGHT, DOWN = range(4)
SMALL = Board.of_grid("small", Grid.of_blocks(np.array([[0, 0, 1], [1, 0, 0], [0, 0, 0]], bool)), (0, 0), [(2, 2)])


def make(**settings):
    return gymnasium.make("MazePlate/Grid-v0", **settings).unwrapped


@pytest.mark.parametrize(
    "settings",
    [
        {"slip": 0.2, "movers": 3},
        {"rules": "qmaze"},
        {"rules": "navigator"},
        {"rules": "navigator", "view": "absolute"},
    ],
)
def test_gymnasium_accepts_it(settings):
    check_env(make(**settings))


def test_each_qmaze_move_earns_its_reward():
    env = make(board=SMALL, rules="qmaze", random_start=False)
    seen, _ = env.reset(seed=0)
    assert seen.argmax() == 0
    assert np.flatnonzero(seen < 0).tolist() == [2, 3]
    steps = [env.step(action) for action in (UP, DOWN, RIGHT, LEFT, RIGHT, DOWN, RIGHT, DOWN)]
    assert [step[1] for step in steps] == [-0.8, -0.75, -0.04, -0.25, -0.25, -0.04, -0.04, 1]
    assert [step[0].argmax() for step in steps] == [0, 0, 1, 0, 1, 4, 5, 8]
    assert [step[2] for step in steps] == [False] * 7 + [True]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(UP)
    env.reset()
    assert env.step(RIGHT)[1] == -0.04


def test_qmaze_is_lost_below_half_the_number_of_cells():
    env = make(board=SMALL, rules="qmaze")
    env.reset(seed=0, options={"start": (0, 0)})
    assert [env.step(DOWN)[4]["outcome"] for _ in range(7)] == ["playing"] * 6 + ["lost"]


def test_the_navigator_sees_24_cells_and_its_time_and_has_three_endings():
    env = make(rules="navigator", obstacles=0)
    seen, _ = env.reset(seed=0, options={"start": (8, 9)})
    around = np.zeros((5, 5))
    around[3:], around[:, 4], around[2, 3] = -1, -1, 1
    assert seen.tolist() == [*np.delete(around, 12), 1]
    assert env.step(RIGHT)[1:4] == (5, True, False)
    env.reset(options={"start": (8, 9)})
    assert env.step(DOWN)[1:4] == (-1, True, False)
    env.reset(options={"start": (4, 4)})
    steps = [env.step(action) for action in (LEFT, RIGHT) * 15]
    assert [step[1:3] for step in steps] == [(0, False)] * 29 + [(-10, True)]
    assert steps[14][0][-1] == 0.5


def test_the_absolute_view_shows_the_same_cells_where_they_lie():
    views = [make(rules="navigator", view=view, obstacles=0.3) for view in ("relative", "absolute")]
    relative, absolute = (env.reset(seed=1, options={"start": (3, 5)})[0] for env in views)
    expected = np.zeros((10, 10))
    expected[3:8, 1:6] = np.insert(relative[:-1], 12, 0.5).reshape(5, 5)
    assert (relative == -1).any()
    assert absolute.tolist() == [*expected.flat, 1]


def test_the_navigators_grids_are_new_solvable_and_15_percent_full():
    games = Games(make(rules="navigator").world, 300, np.random.default_rng(0))
    grids = games.cells["obstacles"].reshape(-1, 10, 10) > 0
    assert len(np.unique(grids, axis=0)) == 300
    assert grids.mean() == pytest.approx(0.15, abs=0.01)
    assert len(set(games.games["cell"])) > 80
    for blocked, cell in zip(grids, games.games["cell"].tolist(), strict=True):
        assert not blocked.flat[cell]
        assert 0 < fewest_moves(Grid.of_blocks(blocked), (cell % 10, cell // 10), [(9, 9)]) <= 30

    games.set_difficulty(0.2)
    for _ in range(10):
        games.step(np.full(300, UP))
    assert games.cells["obstacles"].mean() == pytest.approx(0.03, abs=0.01)


def test_moves_slip_sideways_as_often_as_asked():
    env = make(board="open", slip=0.3)
    env.reset(seed=0)
    cells = [(env.reset(options={"start": (4, 4)}), env.step(RIGHT))[1][0] for _ in range(2000)]
    assert [cells.count(cell) / 2000 for cell in (45, 34, 54)] == pytest.approx([0.7, 0.15, 0.15], abs=0.03)


def test_obstacles_wander_and_stop_the_agent():
    env = make(board="open", movers=16, view="maze")
    seen, _ = env.reset(seed=0, options={"start": (4, 4)})
    bumps, layouts = 0, set()
    for action in (LEFT, RIGHT) * 50:
        cell, ahead = seen.argmax(), seen.argmax() + action - 1
        blocked = ahead // 10 != cell // 10 or seen[ahead] < 0
        seen, reward, *_ = env.step(action)
        assert (seen.argmax(), reward) == ((cell, -3) if blocked else (ahead, -1))
        assert (seen < 0).sum() in (15, 16)
        bumps += blocked
        layouts.add((seen < 0).tobytes())
    assert bumps > 5
    assert len(layouts) > 90


def test_the_shipped_boards():
    fences = find_board("fences")
    assert (len(fences.walls), fences.grid.blocked.shape, fences.grid.cell_at(fences.goals[0])) == (3, (10, 10), (9, 9))
    for name in QMAZES:
        world = make(board=name).world
        assert f"{world.grid.columns}x{world.grid.rows}" == name
        assert len(world.starts) == (~world.grid.blocked).sum() - 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"board": open_board()}, "has no cells"),
        ({"rules": "qmaz"}, "Did you mean 'qmaze'"),
        ({"slipp": 0.1}, "Did you mean 'slip'"),
        ({"slip": 2}, "slip: Input should be less"),
        ({"board": SMALL, "movers": 2}, "room for 1 moving"),
        ({"rules": "navigator", "movers": 2}, "choose one"),
        ({"board": "maze", "obstacles": 0.4, "random_start": False}, "too seldom"),
    ],
)
def test_bad_settings_are_refused(settings, words):
    with pytest.raises(InputError, match=words):
        make(**settings)


def test_a_start_in_a_wall_and_a_fifth_action_are_refused():
    env = make(board=SMALL)
    with pytest.raises(InputError, match="a way to the goal"):
        env.reset(options={"start": (2, 0)})
    env.reset(options={"start": (0, 0)})
    with pytest.raises(InputError, match="an action is"):
        env.step(4)
