"""Cloning, GAIL and curiosity, each on a small case, and the quest as a training task."""

import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import maze_plate
from stable_baselines3.common.logger import Logger

import maze_plate_ros.learning  # noqa: F401
from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.control.demonstrations import read_demonstrations
from maze_plate_ros.control.memory import RIG_FIGURES
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.control.quest_strategy import QUESTING
from maze_plate_ros.errors import InputError
from maze_plate_ros.learning.settings import parse_training, read_training_file
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.learning.training import make_learner
from maze_plate_ros.sim.trial import run_trial

SMALL_PPO = "ppo: {environments: 128, steps: 32, batch: 512, discount: 0.95, gae_lambda: 0.9, first_noise: 0.3}"


def trained(text, turns):
    settings = parse_training(text, "test")
    learner = make_learner(settings)
    for turn in range(turns):
        learner.learn(turn / turns, Logger(None, []))
    return learner, make_simulator(settings, Purpose.VALIDATION)


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    """The PD controller reaching targets: 30 episodes to learn from, and 5 others."""
    folder = tmp_path_factory.mktemp("shown")
    for name, episodes in (("taught", 30), ("other", 5)):
        words = ["--suite", "target", "--strategy", "classical", "--episodes", episodes, "--seed", episodes]
        maze_plate("demonstrate", *words, "-o", folder / f"{name}.npz")
    return folder


def test_cloning_recovers_its_teacher(shown):
    learner, validation = trained(f"task: target\ndemonstrations: {shown / 'taught.npz'}\ncloning: 80", 80)
    seen, done = read_demonstrations(shown / "other.npz", "target")
    explained = 1 - np.square(learner.actor()(seen) - done).mean() / done.var()
    solved = run_trial(validation, learner.actor(), 0, 700).solved.mean()
    print(f"{explained:.1%} of the variance of unseen actions; {solved:.1%} solved")
    assert explained > 0.9
    assert solved > 0.9


def test_gail_learns_with_the_task_reward_off(shown):
    common, rates = f"task: target\ntask_reward: 0\n{SMALL_PPO}\n", []
    for text, turns in ((common, 10), (f"{common}demonstrations: {shown / 'taught.npz'}\ngail: 0.1", 100)):
        learner, validation = trained(text, turns)
        rates.append(run_trial(validation, learner.actor(), 0, 700).solved.mean())
    print("solved without and with GAIL:", rates)
    assert rates[0] < 0.05
    assert rates[1] > 0.5


def cells_explored(curiosity, seed):
    """In 20 s, by each of 64 noisy players, on a grid where only the far-off key pays."""
    boards = "{sides: [20, 20], walls: 0.2, pursuers: [0, 0], count: 20}"
    ppo = "{environments: 64, steps: 32, batch: 512, first_noise: 0.2, last_noise: 0.2}"
    text = f"task: quest\nseed: {seed}\nboards: {boards}\nrewards: {{progress: 0}}\nppo: {ppo}\ncuriosity: {curiosity}"
    learner, _ = trained(text, 30)
    simulator, visited = learner.simulator, [set() for _ in range(64)]
    simulator.reset(seed)
    playing = np.ones(64, bool)
    for _ in range(200):
        playing &= simulator.step(learner.model.predict(simulator.observations)[0]) == 0
        for i in np.flatnonzero(playing):
            visited[i].add(tuple(int(value / 0.02) for value in simulator.plates["ball"][i].item()[:2]))
    return np.mean([len(cells) for cells in visited])


@pytest.mark.acceptance
@pytest.mark.parametrize("seed", range(3))
def test_curiosity_explores_more_cells_than_plain_ppo(seed):
    plain, curious = cells_explored(0, seed), cells_explored(0.05, seed)
    print(f"{plain:.1f} cells without curiosity, and {curious:.1f} with it")
    assert curious > plain


def test_the_quests_onnx_file_acts_as_the_trained_policy_and_curiosity_is_paid(tmp_path):
    ppo = "ppo: {environments: 32, steps: 16, batch: 256, learning_rate: 0.01}"
    learner, _ = trained(
        f"task: quest\nboards: {{count: 8}}\nvalidation_episodes: 1\ntask_reward: 0\ncuriosity: 1\n{ppo}", 3
    )
    learner.export(tmp_path / "quest.onnx", {"kind": "quest"})
    seen = learner.model.rollout_buffer.observations
    assert np.ptp(seen[:, -len(RIG_FIGURES) :], axis=0).max() == 0
    assert learner.actor()(seen).std() > 0.02
    np.testing.assert_allclose(Policy(tmp_path / "quest.onnx", QUESTING)(seen), learner.actor()(seen), atol=1e-4)
    assert learner.model.rollout_buffer.rewards.std() > 0.5


def test_the_quests_environment_passes_the_checker_and_pays_its_rewards():
    with warnings.catch_warnings(action="error"), gymnasium.make("MazePlate/Quest-v0", render_mode="rgb_array") as made:
        check_env(made.unwrapped)
    policy = Policy(QUESTING.shipped, QUESTING)
    for rewards, total in (({"progress": 0}, 3.0), ({"key": 0, "pursuer": 0}, 0.3)):
        with gymnasium.make("MazePlate/Quest-v0", boards={"pursuers": (2, 2)}, rewards=rewards) as environment:
            (seen, info), paid = environment.reset(seed=0), 0.0
            while not info:
                seen, reward, _, _, info = environment.step(policy(seen[None])[0])
                paid += reward
        assert (info["is_success"], paid) == (True, pytest.approx(total, abs=1e-5))


def test_the_shipped_curriculum_keeps_its_easier_levels():
    settings = read_training_file("quest")
    assert [level.pursuers[1] for level in (*settings.curriculum, settings.boards)] == [0, 1, 2]
    counts = [settings.open_boards(done) for done in (0, settings.curriculum[0].until, 1)]
    assert counts == np.cumsum([level.count for level in (*settings.curriculum, settings.boards)]).tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task: quest\ngail: 0.1", "need 'demonstrations'"),
        ("demonstrations: shown.npz", "set 'cloning' or 'gail'"),
        ("task: quest\nboards: {sides: [20, 10]}", "sides are the least and the most"),
        ("task: quest\ncurriculum: [{pursuer: [0, 1], until: 0.1}]", "Did you mean 'pursuers'"),
        ("task: quest\nrewards: {kye: 1}", "Did you mean 'key'"),
    ],
)
def test_bad_settings_are_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_training(text, "file")
