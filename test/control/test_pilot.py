import numpy as np
import pytest
from helpers import open_board, rig_for

from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.pilot import LEVEL, Phase, Pilot

BOARD = open_board()


class Leaning:
    """A plug-in strategy that always asks for one tilt."""

    def __init__(self, tilt):
        self.tilt, self.beginnings = tilt, 0

    def set_route(self, points):
        self.points = points

    def begin(self, ball):
        self.beginnings += 1

    def steer(self, ball):
        return self.tilt


def ball(time, position=BOARD.start):
    return BallState(time, position, (0.0, 0.0))


def running(tilt=(0.1, 0.1)):
    strategy = Leaning(tilt)
    pilot = Pilot(BOARD, rig_for(BOARD), strategy)
    pilot.set_route(np.array([BOARD.start, BOARD.goals[0]]))
    assert pilot.answer(ball(10.0), 10.0) == LEVEL
    assert pilot.start(10.0) is None
    return pilot, strategy


def test_start_needs_the_ball_and_a_route():
    pilot = Pilot(BOARD, rig_for(BOARD), Leaning((0.1, 0.1)))
    assert "not in view" in pilot.start(1.0)
    pilot.answer(ball(1.0), 1.0)
    assert "no route" in pilot.start(1.0)
    assert pilot.phase == Phase.IDLE


def test_a_short_loss_is_ridden_out_a_longer_one_levels_and_a_long_one_ends_the_run():
    pilot, strategy = running()
    assert pilot.answer(ball(10.02), 10.02) == (0.1, 0.1)
    assert not pilot.must_level(10.1)
    assert pilot.must_level(10.2)
    assert pilot.answer(ball(10.5), 10.5) == (0.1, 0.1)
    assert strategy.beginnings == 2
    assert pilot.must_level(13.0)
    assert pilot.answer(ball(13.0), 13.0) == LEVEL
    assert (pilot.phase, pilot.reason) == (Phase.FAILED, "the ball was lost")


def test_a_long_gap_ends_the_run_even_if_only_the_next_state_reveals_it():
    pilot, _ = running()
    assert pilot.answer(ball(13.0), 13.0) == LEVEL
    assert pilot.outcome == "ball_lost"


@pytest.mark.parametrize(
    ("state", "now"),
    [(ball(10.01), 10.3), (ball(99.0), 10.02), (ball(9.99), 10.02), (ball(10.02, (np.nan, 0.1)), 10.02)],
    ids=["stale", "from the future", "out of order", "not a number"],
)
def test_an_untrustworthy_state_gets_a_level_plate(state, now):
    assert running()[0].answer(state, now) == LEVEL


@pytest.mark.parametrize(("stamp", "words"), [(7.5, "2.50 s in the past"), (10.4, "0.40 s in the future")])
def test_start_names_a_camera_whose_clock_is_off(stamp, words):
    pilot = Pilot(BOARD, rig_for(BOARD), Leaning((0.1, 0.1)))
    pilot.answer(ball(stamp), 10.0)
    assert words in pilot.start(10.01)
    assert "not in view" in pilot.start(11.0)


def test_the_plate_levels_when_the_run_ends():
    pilot, _ = running()
    assert pilot.answer(ball(10.1, BOARD.goals[0]), 10.1) == LEVEL
    assert (pilot.phase, pilot.elapsed_s) == (Phase.SOLVED, pytest.approx(0.1))
    assert pilot.answer(ball(10.12), 10.12) == LEVEL

    for end in (Pilot.stop, lambda pilot: pilot.set_route(np.zeros((0, 2)))):
        pilot, _ = running()
        end(pilot)
        assert pilot.answer(ball(10.02), 10.02) == LEVEL

    pilot, _ = running()
    tilts = [pilot.answer(ball(time), time) for time in np.arange(10.1, 70.5, 0.1)]
    assert (tilts[590], tilts[-1], pilot.phase) == ((0.1, 0.1), LEVEL, Phase.FAILED)


def test_a_strategy_cannot_exceed_the_limits():
    assert running((5.0, -5.0))[0].answer(ball(10.02), 10.02) == pytest.approx(np.radians([10, -10]))
    pilot, _ = running((np.nan, 0.0))
    assert pilot.answer(ball(10.02), 10.02) == LEVEL
    assert pilot.phase == Phase.FAILED


@pytest.mark.parametrize("still_seen", [True, False])
def test_a_ball_that_stays_over_a_hole_has_dropped_in_and_one_that_skims_it_has_not(still_seen):
    pilot, strategy = running()
    pilot.change_board(open_board(holes=[(0.1, 0.1, 0.008)]), strategy)
    pilot.set_route(np.array([BOARD.start, BOARD.goals[0]]))
    for time, place in ((10.05, (0.1, 0.105)), (10.1, (0.1, 0.11)), (10.2, (0.1, 0.1)), (10.3, (0.1, 0.1))):
        assert pilot.answer(ball(time, place), time) != LEVEL
    assert pilot.answer(ball(10.4, (0.1, 0.1)), 10.4) == LEVEL if still_seen else pilot.must_level(10.6)
    assert (pilot.phase, pilot.outcome) == (Phase.FAILED, "hole")
    assert pilot.start(10.4 if still_seen else 10.6)
