from dataclasses import replace

import numpy as np
import pytest
from helpers import open_board, rig_for

from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.pilot import Phase
from maze_plate_ros.control.pilots import make_pilot
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.episode import run_episode
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.rig.rig_file import read_rig_file
from maze_plate_ros.tasks.bare_plate import BarePlate, HoldReferee
from maze_plate_ros.tasks.choice import board_for_task
from maze_plate_ros.tasks.maze import Outcome


def run(board, strategy="hierarchical", from_camera=False):
    setup = Setup(read_rig_file("reference"), strategy, from_camera=from_camera)
    return run_episode(board, setup, np.random.default_rng(1))


@pytest.mark.parametrize("strategy", ["hierarchical", "classical"])
def test_the_ball_reaches_its_target_and_the_servos_then_stand_still(strategy):
    board = BarePlate.drawn("target", 1)
    episode = run(board, strategy, from_camera=True)
    assert episode.outcome == Outcome.SOLVED
    assert np.hypot(*(np.array(episode.trace)[-60:, 1:3] - board.goals[0]).T).max() <= 0.003
    assert len(set(episode.commands[-15:])) == 1


def test_balance_lasts_twenty_seconds_and_the_plate_has_no_rim():
    board = BarePlate.drawn("balance", 1)
    episode = run(board)
    assert (episode.outcome, episode.time_s) == (Outcome.SOLVED, pytest.approx(20, abs=0.01))
    assert len(set(episode.commands[-600:])) == 1
    assert run(replace(board, start=(0.19, 0.1), push=(0.3, 0.0))).outcome == Outcome.LEFT_BOARD


def test_starts_and_targets_keep_to_the_rules():
    boards = [BarePlate.drawn("target", seed) for seed in range(500)]
    assert 0.049 < max(np.hypot(*np.subtract(board.start, 0.1)) for board in boards) <= 0.05
    assert 0.098 < max(np.hypot(*board.push) for board in boards) <= 0.1
    assert np.abs(np.array([board.goals[0] for board in boards]) - 0.1).max() == pytest.approx(0.08, abs=0.001)
    assert boards[0].target_for((0.001, 0.1)) == pytest.approx((0.02, 0.1))


def test_leaving_the_target_starts_its_second_afresh():
    referee = HoldReferee(BarePlate.drawn("target", 0), (0.1, 0.1))
    path = [(1.0, 0.11), (1.9, 0.1029), (1.95, 0.1031), (2.9, 0.1), (3.0, 0.1), (10.1, 0.11)]
    assert [referee.judge(time, x, 0.1) for time, x in path] == [None] * 4 + [Outcome.SOLVED, Outcome.TIMEOUT]


@pytest.mark.parametrize(("finishes", "phase"), [(False, Phase.RUNNING), (True, Phase.SOLVED)])
def test_a_launched_run_ends_at_its_target_only_when_asked_to(finishes, phase):
    board = BarePlate.drawn("target", 0)
    rig = rig_for(board)
    pilot = make_pilot(board, rig, make_strategy("classical", board, rig), finishes=finishes)
    pilot.set_route(np.array([board.goals[0]]))
    for time in np.arange(0, 12, 0.1):
        pilot.answer(BallState(time, board.goals[0], (0.0, 0.0)), time)
        if not time:
            assert pilot.start(time) is None
    assert pilot.phase == phase


def test_a_board_with_walls_is_refused():
    with pytest.raises(InputError, match="no walls or holes"):
        board_for_task(open_board([0.1, 0.1, 0.2, 0.1]), "balance")
