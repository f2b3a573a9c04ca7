import math

import numpy as np
import pytest
from helpers import fewest_moves, open_board
from hypothesis import given
from hypothesis import strategies as st

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import Purpose, generate
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.planning.cell_map import CellMap, in_sight
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.game import Game
from maze_plate_ros.tasks.quest import PURSUER_MPS
from maze_plate_ros.tasks.quest_board import Dungeons, QuestBoard, QuestRules

FRAME_S = 1 / 60


def game_on(rows, ball, key, **rules):
    grid = Grid.of_blocks(np.array([list(row) for row in rows]) == "#")
    board = QuestBoard.of(Board.of_grid("test", grid, ball, [key]), QuestRules(**rules))
    return Game(board, board.start, board.goals[0], 0), grid


def pursuers(game):
    return game.quest["at"][game.quest["alive"] > 0].copy()


def wait(game, ball, seconds):
    for time in game.quest["time"] + np.arange(FRAME_S, seconds, FRAME_S):
        if game.play(time, ball):
            break
    return game.ending


@given(st.integers(0, 10**6), st.integers(2, 12), st.floats(0, 0.3))
def test_a_dungeon_is_connected_with_its_share_of_blocks_and_ends_in_two_corners(seed, side, share):
    board = generate("quest", seed, (side, side), wall_share=share)
    grid, ends = board.grid, [board.grid.cell_at(point) for point in (board.start, *board.goals)]
    assert grid.blocked.sum() <= round(share * side**2)
    assert side < 6 or grid.blocked.sum() == round(share * side**2)
    assert len(set(ends)) == 2
    assert set(np.ravel(ends)) <= {0, side - 1}
    free = np.argwhere(~grid.blocked)[::5, ::-1].tolist()
    assert all(fewest_moves(grid, ends[0], [tuple(cell)]) is not None for cell in free)


def test_the_suite_follows_its_rules():
    boards = [Dungeons().draw(seed, Purpose.PLAY) for seed in range(80)]
    assert {board.grid.rows for board in boards} == set(range(10, 21))
    assert {board.rules.pursuers for board in boards} == {1, 2}
    assert 0.18 < max(board.grid.blocked.mean() for board in boards) < 0.205
    for board in boards:
        key, cells = board.grid.cell_at(board.goals[0]), map(board.grid.cell_at, pursuers(Game.preview(board)))
        assert sorted(fewest_moves(board.grid, cell, [key]) for cell in cells) in ([1], [1, 1], [1, 2])


def test_by_default_pursuers_start_in_the_corner_opposite_the_ball():
    game, grid = game_on(["....."] * 5, (0, 0), (4, 0), pursuers=2)
    assert grid.cell_at(pursuers(game)[0]) == (4, 4)
    assert grid.cell_at(pursuers(game)[1]) in [(3, 4), (4, 3)]


def test_a_touch_loses_without_the_key_and_removes_the_pursuer_with_it():
    for with_key, ending in ((False, Ending.CAUGHT), (True, Ending.ARRIVED)):
        game, grid = game_on(["...."] * 4, (0, 0), (3, 0), pursuers=2)
        if with_key:
            assert game.play(0.0, grid.centre((3, 0))) == Ending.RUNNING
        assert wait(game, grid.centre((0, 0)), 20) == ending
        assert len(pursuers(game)) == (0 if with_key else 2)


def test_with_no_pursuers_the_key_wins_and_time_runs_out_at_two_minutes():
    game, grid = game_on(["...."] * 4, (0, 0), (3, 0), pursuers=0)
    assert wait(game, grid.centre((2, 0)), 200) == Ending.TIMEOUT
    assert game.quest["time"] == pytest.approx(120, abs=0.02)
    game, grid = game_on(["...."] * 4, (0, 0), (3, 0), pursuers=0)
    assert game.play(1.0, grid.centre((3, 0))) == Ending.ARRIVED


@pytest.mark.parametrize(("ball", "chases"), [((4, 0), True), ((3, 0), False), ((8, 2), False), ((9, 2), True)])
def test_a_pursuer_chases_within_five_cells_and_in_sight(ball, chases):
    game, grid = game_on(["..........", "#########.", ".........."], (0, 2), (0, 0), pursuers=1)
    assert grid.cell_at(pursuers(game)[0]) == (9, 0)
    game.play(FRAME_S, np.add(grid.centre(ball), (0.001, 0)))
    assert game.quest["chasing"][0] == chases


@pytest.mark.parametrize("seed", range(4))
def test_pursuers_keep_their_speed_roam_widely_and_never_enter_a_block(seed):
    board = QuestBoard.of(generate("quest", seed, (12, 12), wall_share=0.25), QuestRules(pursuers=4))
    game, rng, visited = Game.preview(board), np.random.default_rng(seed), set()
    free = np.argwhere(~board.grid.blocked)[:, ::-1]
    for time in np.arange(FRAME_S, 40, FRAME_S):
        before = pursuers(game)
        spots = (board.grid.centre(cell) for cell in rng.permutation(free))
        game.play(time, next(spot for spot in spots if np.hypot(*(before - spot).T).min() > 0.09))
        steps = np.hypot(*(game.quest["at"] - before).T)
        np.testing.assert_allclose(steps, PURSUER_MPS * FRAME_S, rtol=1e-3)
        visited |= set(map(board.grid.cell_at, pursuers(game)))
    assert not any(board.grid.blocked[cell[::-1]] for cell in visited)
    assert len(visited) > len(free) / 2


@given(st.integers(0, 10**6))
def test_line_of_sight_agrees_with_walking_the_line(seed):
    board, rng = generate("quest", seed % 7, (8, 8), wall_share=0.2), np.random.default_rng(seed)
    free = np.argwhere(~board.grid.blocked)[:, ::-1]
    a, b = (board.grid.centre(cell) + rng.uniform(-0.0099, 0.0099, 2) for cell in rng.choice(free, 2))
    walk = (np.linspace(a, b, 20_000) / 0.02).astype(int)
    clear = not board.grid.blocked[7 - walk[:, 1], walk[:, 0]].any()
    assert in_sight(CellMap.of(board.grid, board.start).raster, 0.02, *a, *b) == clear


def test_a_thin_wall_keeps_a_pursuer_from_touching():
    grid = Grid.of_walls(np.array([[True], [False]]), np.zeros((1, 2), bool))
    game = Game.preview(QuestBoard.of(Board.of_grid("u", grid, (0, 0), [(0, 1)]), QuestRules(pursuers=1)))
    game.quest["at"][0] = 0.022, 0.03
    assert math.dist(game.quest["at"][0], (0.013, 0.03)) < 0.012
    assert game.play(FRAME_S, (0.013, 0.03)) == Ending.RUNNING


def test_boards_that_cannot_hold_a_quest_are_refused():
    with pytest.raises(InputError, match="played on cells"):
        QuestBoard.of(open_board(), QuestRules())
    with pytest.raises(InputError, match="64 cells"):
        QuestBoard.of(generate("maze", 0, (65, 2)), QuestRules())
    with pytest.raises(InputError, match=r"0 to 0\.4"):
        generate("quest", 0, wall_share=15)
