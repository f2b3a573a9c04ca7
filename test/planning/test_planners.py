import numpy as np
import pytest
from helpers import RADIUS, distance_to_segments, fewest_moves, open_board
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import lil_array
from scipy.sparse.csgraph import dijkstra

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.geometry import resample
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.planning.astar import Lattice
from maze_plate_ros.planning.navigator import Navigator
from maze_plate_ros.planning.route import Failure, PlanningError, make_planner, plan_board

seeds = st.integers(0, 10**6)


@given(seeds)
def test_grid_routes_take_the_fewest_moves_to_the_nearest_goal(seed):
    rng = np.random.default_rng(seed)
    grid = Grid.of_walls(rng.random((9, 12)) < 0.4, rng.random((8, 13)) < 0.4)
    start, *goals = [tuple(cell) for cell in rng.integers((13, 9), size=(4, 2)).tolist()]
    board, moves = Board.of_grid("random", grid, start, goals), fewest_moves(grid, start, goals)
    if moves is None:
        with pytest.raises(PlanningError, match="no route"):
            plan_board(board, RADIUS)
        return
    route = plan_board(board, RADIUS)
    assert route.moves == moves
    assert route.length_m == pytest.approx(moves * 0.02)
    assert distance_to_segments(resample(route.points, 0.002), board.walls).min() > 0.0099


@settings(max_examples=20)
@given(seeds, st.sampled_from(["maze", "loops", "blocks"]))
def test_long_corridors_hide_no_shorter_route(seed, kind):
    grid, rng = generate(kind, seed, (20, 20)).grid, np.random.default_rng(seed)
    start, *goals = [(c, r) for r, c in rng.permutation(np.argwhere(~grid.blocked))[: 2 + seed % 2].tolist()]
    assert plan_board(Board.of_grid(kind, grid, start, goals), RADIUS).moves == fewest_moves(grid, start, goals)


def test_a_ring_of_corridor_is_taken_the_short_way():
    free = np.pad(np.zeros((200, 200), bool), 1, constant_values=True)
    for goal, cells in (((200, 201), 402), ((201, 200), 402), ((201, 201), 403)):
        assert len(Lattice.of_cells(free).search((0, 0), [goal])) == cells


def test_a_large_board_keeps_a_gap_that_only_the_finest_raster_sees():
    walls = [[0.5, 0, 0.5, 0.4932], [0.5, 0.5078, 0.5, 1]]
    board = open_board(walls, size=(1.0, 1.0), start=(0.4, 0.5), goal=(0.6, 0.5))
    assert plan_board(board, RADIUS).length_m == pytest.approx(0.2, abs=0.01)


@given(seeds)
def test_weighted_search_costs_what_dijkstra_finds(seed):
    rng = np.random.default_rng(seed)
    free, weights = rng.random((10, 10)) > 0.2, rng.integers(1, 60, (10, 10), dtype=np.uint8)
    free[0, 0] = True
    graph = lil_array((100, 100))
    for r, c, dr, dc in np.ndindex(10, 10, 3, 3):
        nr, nc = r + dr - 1, c + dc - 1
        if 0 <= nr < 10 and 0 <= nc < 10 and (nr, nc) != (r, c) and free[[r, r, nr, nr], [c, nc, c, nc]].all():
            graph[10 * r + c, 10 * nr + nc] = (5 if nr == r or nc == c else 7) * int(weights[nr, nc])
    path = Lattice.of_weights(free, weights).search((0, 0), [(9, 9)])
    indices = path @ (1, 10)
    cost = graph.toarray()[indices[:-1], indices[1:]].sum() if len(path) else np.inf
    assert cost == dijkstra(graph, indices=0)[99]


@settings(max_examples=25)
@given(seeds)
def test_free_routes_keep_clear_and_follow_the_whole_line(seed):
    board = generate("labyrinth", seed)
    points = resample(plan_board(board, RADIUS).points, 0.001)
    assert distance_to_segments(points, board.walls).min() > RADIUS + board.wall_thickness / 2 - 0.0002
    assert (np.linalg.norm(points[:, None] - board.holes[:, :2], axis=-1) - board.holes[:, 2]).min() > 0.002
    gaps = np.linalg.norm(points[:, None] - resample(board.line, 0.001), axis=-1)
    assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 0.025


def test_a_free_route_is_short_and_goes_round_a_hole():
    board = open_board(holes=[0.2, 0.2, 0.01], start=(0.05, 0.2), goal=(0.35, 0.2))
    route = plan_board(board, RADIUS)
    assert 0.3 < route.length_m < 0.32
    assert np.linalg.norm(resample(route.points, 0.001) - 0.2, axis=1).min() > 0.016


def test_a_line_that_hugs_a_wall_is_followed_at_the_balls_distance():
    line = [[0.02, 0.103], [0.18, 0.103]]
    board = open_board([0, 0.1, 0.2, 0.1], size=(0.2, 0.2), start=(0.02, 0.103), goal=(0.18, 0.103), line=line)
    assert plan_board(board, RADIUS).points[:, 1].min() >= 0.107 - 1e-9


def test_replanning_on_a_line_goes_on_from_the_ball():
    board = generate("labyrinth", 1)
    planner, whole = make_planner("astar", board, RADIUS), plan_board(board, RADIUS)
    middle = resample(whole.points, whole.length_m / 2)[1]
    assert planner.plan(tuple(middle), board.goals).length_m == pytest.approx(whole.length_m / 2, abs=0.04)


FREE = open_board([[0.2, 0, 0.2, 0.39]], [0.1, 0.1, 0.0075])
BLOCKS = Board.of_grid("blocks", Grid.of_blocks(np.array([[0, 1, 0], [0, 1, 0]], bool)), (0, 0), [(0, 1)])


@pytest.mark.parametrize(
    ("board", "start", "goal", "failure"),
    [
        (FREE, (-0.01, 0.05), (0.05, 0.05), Failure.START_OFF_BOARD),
        (FREE, (0.05, 0.05), (0.05, 0.5), Failure.GOAL_OFF_BOARD),
        (FREE, (0.05, 0.05), (float("nan"), 0.1), Failure.GOAL_OFF_BOARD),
        (FREE, (0.1, 0.1), (0.05, 0.05), Failure.START_BLOCKED),
        (FREE, (0.05, 0.05), (0.2, 0.1), Failure.GOAL_BLOCKED),
        (FREE, (0.05, 0.05), (0.3, 0.05), Failure.NO_ROUTE),
        (BLOCKS, (0.03, 0.01), (0.01, 0.01), Failure.START_BLOCKED),
        (BLOCKS, (0.01, 0.01), (0.03, 0.01), Failure.GOAL_BLOCKED),
        (BLOCKS, (0.01, 0.01), (0.07, 0.01), Failure.GOAL_OFF_BOARD),
        (BLOCKS, (0.01, 0.01), (0.05, 0.01), Failure.NO_ROUTE),
    ],
)
def test_a_failure_says_which(board, start, goal, failure):
    with pytest.raises(PlanningError, match=failure.value) as caught:
        make_planner("astar", board, RADIUS).plan(start, [goal])
    assert caught.value.failure == failure


def test_unknown_planner():
    with pytest.raises(InputError, match="Choices: astar"):
        make_planner("dijkstra", FREE, RADIUS)


def test_the_navigator_replans_only_for_a_stray_ball_or_a_new_goal():
    board = open_board(start=(0.05, 0.2), goal=(0.35, 0.2))
    navigator = Navigator(make_planner("astar", board, RADIUS), board.goals, RADIUS)
    assert navigator.update(board.start)
    assert not navigator.update((0.2, 0.21))
    assert navigator.update((0.2, 0.22))
    np.testing.assert_allclose(navigator.points[0], (0.2, 0.22), atol=0.001)
    navigator.aim_at([(0.9, 0.2)])
    assert navigator.update((0.2, 0.22))
    assert (navigator.route, navigator.error.failure) == (None, Failure.GOAL_OFF_BOARD)


def test_a_ball_that_rolls_onto_a_later_stretch_of_the_line_is_led_back_and_one_put_there_is_not():
    line = [(0.02, 0.02), (0.2, 0.02), (0.2, 0.045), (0.02, 0.045)]
    board = open_board(size=(0.22, 0.08), start=line[0], goal=line[-1], line=line)
    for rolls in (True, False):
        navigator = Navigator(make_planner("astar", board, RADIUS), board.goals, RADIUS)
        for x in np.arange(0.02, 0.1, 0.005):
            navigator.update((x, 0.02))
        assert sum(navigator.update((0.1, y)) for y in ([0.03, 0.04] if rolls else [0.045])) == rolls
        if rolls:
            np.testing.assert_allclose(navigator.points[[0, 10]], [(0.1, 0.04), (0.1, 0.02)], atol=0.003)
            assert navigator.points[:, 0].max() > 0.19


def test_a_ball_on_the_lip_of_a_hole_keeps_its_route():
    board = open_board(holes=[(0.2, 0.225, 0.0075)], start=(0.05, 0.2), goal=(0.35, 0.2))
    navigator = Navigator(make_planner("astar", board, RADIUS), board.goals, RADIUS)
    assert navigator.update(board.start)
    assert not any(navigator.update((0.2, y)) for y in (0.205, 0.22))
    assert navigator.route
