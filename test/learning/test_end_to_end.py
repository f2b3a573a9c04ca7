import numpy as np
import pytest
from helpers import fewest_moves, open_board, rig_for
from stable_baselines3.common.logger import Logger

from maze_plate_ros.board.generators import Purpose, generate
from maze_plate_ros.control.end_to_end import SEARCHING, EndToEndStrategy
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.grid_observation import MIDDLE, MOVES, RIG, SIDE, WINDOW
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.errors import InputError
from maze_plate_ros.learning.recurrent import RecurrentLearner
from maze_plate_ros.learning.settings import parse_training
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.learning.teacher import Teacher
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.sim.trial import run_trial

SMALL = parse_training(
    "strategy: end_to_end\nimitation: 0.5\nboards: {blocks: 20}\nvalidation_episodes: 20\n"
    "ppo: {layers: [16, 32], environments: 64, steps: 32, batch: 256}",
    "small",
)


def first_look(board, route, position):
    strategy = EndToEndStrategy(board, rig_for(board))
    strategy.set_route(route)
    strategy.begin(ball := BallState(0.0, position, (0.0, 0.0)))
    return strategy.steer(ball), strategy.observation


@pytest.mark.parametrize("kind", ["maze", "loops", "blocks"])
def test_it_sees_the_walls_and_the_distance_but_not_the_route(kind):
    board = generate(kind, 5)
    grid, route = board.grid, plan_board(board, 0.006).points
    tilt, seen = first_look(board, route, board.start)
    assert first_look(board, route[-1:], board.start)[0] == tilt
    start, goal = grid.cell_at(board.start), grid.cell_at(board.goals[0])
    assert seen[MOVES] == fewest_moves(grid, start, {goal})
    window, mirror = seen[WINDOW:RIG].reshape(SIDE, SIDE), np.sign(np.subtract(board.goals[0], board.size[0] / 2))
    for step in np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]):
        beyond = grid.cell_at(board.start + grid.cell_m * mirror * step)
        assert window[MIDDLE + step[1], MIDDLE + step[0]] == (fewest_moves(grid, start, {beyond}) != 1)


def test_a_board_without_cells_is_refused():
    with pytest.raises(InputError, match="only grids"):
        EndToEndStrategy(open_board(), rig_for(open_board()))


def test_the_teacher_solves_the_pupils_boards():
    simulator = make_simulator(SMALL, Purpose.VALIDATION)
    teacher = Teacher(simulator)
    assert run_trial(simulator, lambda _: teacher.actions(), 0, 600).solved.mean() >= 0.95


def test_imitation_and_ppo_teach_a_network_that_exports_with_its_memory(tmp_path):
    learner, validation = RecurrentLearner(SMALL), make_simulator(SMALL, Purpose.VALIDATION)
    before = run_trial(validation, learner.actor(), 0, 400).solved.mean()
    for done in [0.0] * 30 + [0.9] * 2:
        learner.learn(done, Logger(None, []))
    assert run_trial(validation, learner.actor(), 0, 400).solved.mean() > before + 0.1

    restored = RecurrentLearner(SMALL)
    restored.restore(learner.parameters(), learner.samples, 1)
    restored.export(tmp_path / "policy.onnx", {"kind": SEARCHING.name})
    seen, action, act = validation.observations[:1], np.zeros((1, 2), np.float32), learner.actor()
    bound = Policy(tmp_path / "policy.onnx", SEARCHING).bind(seen, action)
    teacher, distances = Teacher(validation), set()
    validation.reset(0)
    for _ in range(60):
        bound.run()
        np.testing.assert_allclose(action, act(seen), atol=1e-4)
        distances.add(seen[0, MOVES])
        validation.step(teacher.actions())
    assert len(distances) > 2
