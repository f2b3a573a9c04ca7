from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from helpers import RADIUS, fewest_moves, open_board

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.errors import InputError
from maze_plate_ros.gridworld import planners
from maze_plate_ros.gridworld.tabular import Tabular
from maze_plate_ros.planning.route import Failure, PlanningError, make_planner, plan_board

NAMES = ("policy_iteration", "q_learning", "sarsa", "dqn")


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("kind", ["maze", "obstacles"])
def test_routes_are_shortest_and_values_rise_toward_the_goal(name, kind):
    board = generate(kind, 11)
    route = plan_board(board, RADIUS, name)
    cells = [board.grid.cell_at(point) for point in route.points]
    assert (cells[0], cells[-1]) == ((0, 0), (9, 9))
    assert route.moves == fewest_moves(board.grid, (0, 0), [(9, 9)])
    assert {fewest_moves(board.grid, cell, [after]) for cell, after in pairwise(cells)} == {1}
    values = make_planner(name, board, RADIUS).learn(board.goals)
    valued = np.argwhere(~np.isnan(values)).tolist()
    moves = [fewest_moves(board.grid, (column, row), [(9, 9)]) for row, column in valued]
    assert np.corrcoef(moves, values[~np.isnan(values)])[0, 1] < -0.9


@pytest.mark.parametrize("name", NAMES)
def test_goals_that_are_several_underfoot_shut_off_or_solid(name):
    grid = Grid.of_blocks(np.array([[0, 0, 0, 0, 1, 0]], bool))
    planner, at = make_planner(name, Board.of_grid("row", grid, None, []), RADIUS), lambda x: grid.centre((x, 0))
    assert not planner.knows([at(3), at(0)])
    assert planner.plan(at(1), [at(3), at(0)]).moves == 1
    assert planner.knows([at(3), at(0)])
    assert np.isnan(planner.learn([at(3), at(0)])).tolist() == [[True, False, False, True, True, True]]
    assert planner.plan(at(2), [at(2)]).moves == 0
    for goals, failure in (([at(5)], Failure.NO_ROUTE), ([at(4)], Failure.GOAL_BLOCKED), ([], Failure.NO_GOAL)):
        with pytest.raises(PlanningError) as caught:
            planner.plan(at(0), goals)
        assert caught.value.failure == failure


def test_a_board_with_other_walls_is_learned_anew():
    mazes = [replace(generate("maze", seed), name="same") for seed in (1, 2)]
    moves = [plan_board(board, RADIUS, "q_learning").moves for board in mazes]
    assert moves == [plan_board(board, RADIUS).moves for board in mazes]
    assert moves[0] != moves[1]


@pytest.mark.parametrize(
    ("name", "board", "words"),
    [
        *((name, open_board(), f"has no cells, and {name} .* Use the planner astar") for name in NAMES),
        (
            "dqn",
            generate("obstacles", 0, (17, 16)),
            "272 cells, and its limit is 256. Use the planner policy_iteration",
        ),
        ("sarsa", generate("obstacles", 0, (129, 128)), "too large for sarsa.* Use the planner astar"),
    ],
)
def test_a_board_that_does_not_suit_is_refused_with_the_planner_to_use(name, board, words):
    with pytest.raises(InputError, match=words):
        make_planner(name, board, RADIUS)


def test_a_learner_that_has_not_converged_gives_no_route():
    def hasty(world):
        learner = Tabular(world, 0.99, np.random.default_rng(0), on_policy=False)
        learner.practise(20, 0.1, 0.5)
        yield learner.action_values().argmax(1), learner.action_values().max(1)

    board = generate("maze", 0)
    planner = planners.LearnedPlanner(planners.Method("hasty", planners.TABLE_RULES, 100, hasty), board, RADIUS)
    with pytest.raises(PlanningError, match=r"not converged: hasty still has a wrong move in \d+ of 99 cells"):
        planner.plan(*board.ends())
