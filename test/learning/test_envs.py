import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import maze_plate_ros.learning  # noqa: F401
from maze_plate_ros.control.holder import HOLDING
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.learning.rewards import RouteRewards

IDS = ["MazePlate/Maze-v0", "MazePlate/MazeBullet-v0"]


@pytest.mark.parametrize("name", IDS)
@pytest.mark.parametrize("arguments", [{}, {"board": "labyrinth", "rig": "budget", "render_mode": "rgb_array"}])
def test_gymnasiums_checker_has_no_complaint(name, arguments):
    with warnings.catch_warnings(action="error"), gymnasium.make(name, **arguments) as environment:
        check_env(environment.unwrapped)


@pytest.mark.parametrize("name", ["Balance", "Target", "MazeEndToEnd"])
def test_the_other_environments_pass_the_checker(name):
    with (
        warnings.catch_warnings(action="error"),
        gymnasium.make(f"MazePlate/{name}-v0", render_mode="rgb_array") as made,
    ):
        check_env(made.unwrapped)


@pytest.mark.parametrize("task", ["balance", "target"])
def test_a_shipped_holding_policy_succeeds_and_a_steady_tilt_drops_the_ball(task):
    policy, endings = Policy(HOLDING[task].shipped, HOLDING[task]), []
    with gymnasium.make(f"MazePlate/{task.title()}-v0") as environment:
        for act in (lambda seen: policy(seen[None])[0], lambda _: np.full(2, 0.2, np.float32)):
            seen, info = environment.reset(seed=1)
            while not info:
                seen, _, terminated, truncated, info = environment.step(act(seen))
            endings.append((info["ending"], terminated, truncated))
    assert endings == [("arrived", False, True), ("fell", True, False)]


def test_the_classic_three_rewards_add_up_to_the_route_and_its_waypoints():
    ours_off = dict.fromkeys(RouteRewards.model_fields, 0)
    policy, totals = Policy(FOLLOWING.shipped), {}
    for term in ("progress", "time", "waypoint_velocity", "route_time", "waypoint"):
        environment, totals[term] = gymnasium.make(IDS[0], rewards=ours_off | {term: 1}), 0.0
        seen, info = environment.reset(seed=1)
        while not info:
            seen, reward, _, _, info = environment.step(policy(seen[None])[0])
            totals[term] += reward
    assert totals["waypoint"] == pytest.approx(totals["progress"] / 0.02, abs=1)
    assert totals["route_time"] == pytest.approx(totals["time"] / totals["progress"], rel=0.03)
    assert 0.5 < totals["waypoint_velocity"] / totals["progress"] < 1  # The ball cuts the corners.


@pytest.mark.parametrize("name", IDS)
def test_the_shipped_policy_earns_more_than_standing_still(name):
    policy, returns = Policy(FOLLOWING.shipped), []
    with gymnasium.make(name) as environment:
        for act in (lambda seen: policy(seen[None])[0], lambda _: np.zeros(2, np.float32)):
            (seen, info), total = environment.reset(seed=1), 0.0
            while not info:
                seen, reward, terminated, _, info = environment.step(act(seen))
                total += reward
            returns.append((info["ending"], terminated, total))
    assert [run[:2] for run in returns] == [("arrived", True), ("stalled", True)]
    assert returns[0][2] > returns[1][2] + 5
