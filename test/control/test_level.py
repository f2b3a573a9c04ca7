from contextlib import closing

import numpy as np
import pytest
from helpers import open_board, rig_for

from maze_plate_ros.board.generators import generate
from maze_plate_ros.control.estimator import Estimator
from maze_plate_ros.control.hierarchical import HierarchicalStrategy
from maze_plate_ros.control.observation import SLOPE
from maze_plate_ros.control.observer import Observer
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.sim.world import World


def drive(world, strategy, seconds, act):
    estimator, begun = Estimator(), False
    while (truth := world.truth).time < seconds:
        ball = estimator.update(truth.time, (truth.x, truth.y), (truth.roll, truth.pitch))
        if not begun:
            strategy.begin(ball)
            begun = True
        world.command(truth.time, act(ball))
        world.advance(1 / 30)


@pytest.mark.parametrize("seed", [2, 3])
def test_the_level_error_is_learnt_among_walls_and_taken_off_the_command(seed):
    board = generate("maze", seed)
    rig = rig_for(board, "budget")
    strategy = HierarchicalStrategy(board, rig)
    strategy.set_route(plan_board(board, rig.ball_radius_m).points)
    with closing(World(board, rig)) as world:
        world.reset(np.random.default_rng(seed))
        drive(world, strategy, 3.5, strategy.steer)
    error = np.degrees(world.level_error)
    assert np.hypot(*error) > 0.6
    assert np.hypot(*(np.degrees(strategy.commit(0.0, 0.0)) + error)) < np.hypot(*error) / 2
    assert np.abs(np.degrees(strategy.commit(1.0, -1.0))) == pytest.approx([8, 8])


def test_a_ball_that_lies_against_a_wall_teaches_nothing():
    board = open_board(size=(0.1, 0.1), start=(0.0935, 0.05))
    rig = rig_for(board, "budget")
    observer = Observer(board, rig)
    observer.set_route(np.array([[0.01, 0.05], [0.09, 0.05]]))
    with closing(World(board, rig)) as world:
        drive(world, observer, 2, lambda ball: observer.look(ball) or observer.commit(0.8, 0.0))
    assert observer.observation[SLOPE] > 0.1
    assert observer.commit(0.0, 0.0) == pytest.approx((0, 0), abs=1e-4)
