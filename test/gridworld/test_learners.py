"""Each method against independent mathematics."""

import numpy as np
import pytest
from helpers import fewest_moves

from maze_plate_ros.board.generators import generate
from maze_plate_ros.gridworld.dynamic_programming import evaluate_policy, iterate_policy
from maze_plate_ros.gridworld.env import GridEnv
from maze_plate_ros.gridworld.games import Games, play_policy
from maze_plate_ros.gridworld.network import Network
from maze_plate_ros.gridworld.replay import Replay
from maze_plate_ros.gridworld.tabular import Tabular


def best_values(world, discount):
    return list(iterate_policy(world, np.zeros(len(world.cells), int), discount))[-1]


def test_policy_iteration_matches_breadth_first_search_in_every_cell_of_200_boards():
    rng = np.random.default_rng(0)
    for seed in range(200):
        kind = ("maze", "loops", "obstacles", "blocks")[seed % 4]
        board = generate(kind, seed, tuple(rng.integers(2, 6 if kind == "blocks" else 11, 2).tolist()))
        world = GridEnv(board, goal=-1).world
        policy, values = list(iterate_policy(world, rng.integers(4, size=len(world.cells)), 0.99))[-1]
        cells = [(column, row) for row, column in np.argwhere(~board.grid.blocked).tolist()]
        moves = {world.number(cell): fewest_moves(board.grid, cell, world.goals) for cell in cells}
        moves = {cell: count for cell, count in moves.items() if count}
        assert {path[0]: len(path) - 1 for path in play_policy(world, policy, rng).paths} == moves
        assert values[list(moves)] == pytest.approx([-(1 - 0.99**count) / 0.01 for count in moves.values()])


def test_values_on_a_slippery_board_are_what_play_earns():
    world, rng = GridEnv(slip=0.3).world, np.random.default_rng(0)
    policy, _ = best_values(world, 0.99)
    earned = play_policy(world, policy, rng, np.zeros(3000, int)).totals
    assert evaluate_policy(world, policy, 1 - 1e-6, np.zeros(100))[0] == pytest.approx(earned.mean(), abs=0.6)


def test_q_learning_finds_the_best_values_and_sarsa_those_of_its_own_exploration():
    world, learned = GridEnv().world, {}
    for on_policy in (False, True):
        learner = Tabular(world, 0.95, np.random.default_rng(0), on_policy)
        learner.practise(10_000, 1.0, 0.5)
        learner.practise(20_000, 1.0, 0.005)
        learned[on_policy] = learner.action_values()[world.starts]
    assert learned[False].max(1) == pytest.approx(best_values(world, 0.95)[1][world.starts], abs=1e-6)

    wandering, rewards = np.zeros((100, 100)), np.zeros(100)
    for cell in world.starts:
        for ahead in world.cells["ahead"][cell]:
            wandering[cell, cell if ahead < 0 else ahead] += 0.25
            rewards[cell] += 0.25 * (-3 if ahead < 0 else 20 if ahead == 99 else -1)
    expected = np.linalg.solve(np.eye(100) - 0.95 * wandering, rewards)
    assert learned[True].mean(1) == pytest.approx(expected[world.starts], abs=1.5)


def test_the_networks_values_gradient_and_first_step():
    rng = np.random.default_rng(0)
    seen = (rng.normal(size=(12, 7)) * (rng.random((12, 7)) < 0.6)).astype(np.float32)
    network, actions, targets = Network(seen, 8, rng), rng.integers(4, size=12), rng.normal(size=12)
    network.weights += rng.normal(0, 0.2, len(network.weights)).astype(np.float32)
    layers = [layer.astype(float) for layer in network.layers]

    def values():
        signal = seen
        for layer in layers[:2]:
            sums = signal @ layer[:-2] + layer[-2]
            signal = np.where(sums > 0, sums, sums * layer[-1])
        return signal @ layers[2][:, :-1].T + layers[2][:, -1]

    def loss():
        error = np.abs(values()[np.arange(12), actions] - targets)
        return np.where(error < 1, error**2 / 2, error - 0.5).mean()

    assert network(seen) == pytest.approx(values(), abs=1e-5)
    network.find_gradient(seen, actions, targets)
    for layer, gradient in zip(layers, network.gradients, strict=True):
        for index in np.ndindex(layer.shape):
            before = loss()
            layer[index] += 1e-7
            assert gradient[index] == pytest.approx((loss() - before) / 1e-7, abs=1e-4)
    network.descend(0.01)
    assert network.layers.last == pytest.approx(layers[2] - 0.01 * np.sign(network.gradients.last), abs=1e-4)


def test_a_replayed_stretch_ends_at_the_goal_a_random_action_or_the_newest_step():
    games = Games(GridEnv("open").world, 1, np.random.default_rng(0), np.array([94]))
    replay = Replay(games, 5)
    for greedy in (True, True, False, True, True):
        replay.step(np.array([2]), np.array([greedy]))
    replay.step(np.array([1]), np.array([True]))
    newest_first = replay.sample(np.arange(0.1, 1, 0.2), 4, 0.5)
    assert newest_first.seen[1:, 0].tolist() == [98, 97, 96, 95]
    assert newest_first.after[1:, 0].tolist() == [99, 99, 99, 96]
    assert newest_first.rewards[1:].tolist() == [20, -1 + 10, -1 - 0.5 + 5, -1]
    assert newest_first.discounts.tolist() == [0.5, 0, 0, 0, 0.5]
