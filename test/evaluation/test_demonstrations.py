import signal
import subprocess
import time
import zipfile

import numpy as np
import pytest
from helpers import COMMAND, json_lines, maze_plate

from maze_plate_ros.control.demonstrations import add_episodes, count_episodes, read_demonstrations
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.control.scribe import POLICY_KINDS, Demonstration
from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.demonstrating import record_demonstrations
from maze_plate_ros.evaluation.runner import run_jobs
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.evaluation.suites import suite_jobs
from maze_plate_ros.rig.rig_file import read_rig_file


def setup_for(strategy):
    return Setup(read_rig_file("reference"), strategy, from_camera=False)


def record(path, suite, episodes, strategy):
    return record_demonstrations(path, suite_jobs(suite, episodes, 0), setup_for(strategy), lambda: None, lambda: False)


@pytest.fixture
def file(tmp_path):
    rng, size = np.random.default_rng(0), len(POLICY_KINDS["target"].centre)
    episodes = [Demonstration(rng.random((n, size), np.float32), rng.random((n, 2), np.float32)) for n in (3, 4, 5)]
    assert add_episodes(tmp_path / "shown.npz", "target", episodes[:1]) == 1
    assert add_episodes(tmp_path / "shown.npz", "target", episodes[1:]) == 3
    return tmp_path / "shown.npz", episodes


def test_episodes_come_back_as_they_went_in_and_numpy_alone_opens_them(file):
    path, episodes = file
    for read, parts in zip(read_demonstrations(path, "target"), zip(*episodes, strict=True), strict=True):
        np.testing.assert_array_equal(read, np.vstack(parts))
    with np.load(path, allow_pickle=False) as plain:
        np.testing.assert_array_equal(plain["episode_000001"][:, -2:], episodes[1].actions)


def test_a_file_cut_anywhere_or_damaged_is_refused_by_name(file):
    path, _ = file
    whole = path.read_bytes()
    flipped = whole[:400] + bytes([whole[400] ^ 1]) + whole[401:]
    for content in (flipped, *(whole[:length] for length in range(0, len(whole), 97))):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"shown\.npz: the file is cut off or damaged"):
            read_demonstrations(path, "target")


def test_another_task_version_or_format_is_refused_and_never_added_to(file):
    path, episodes = file
    before = path.read_bytes()
    with pytest.raises(InputError, match="of the task target, not of balance"):
        add_episodes(path, "balance", episodes)
    assert path.read_bytes() == before
    for header, message in (("observation_version: 7", "observation version 7"), ("format: 2", "format 2")):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("header.yaml", f"task: target\n{header}")
        with pytest.raises(InputError, match=message):
            read_demonstrations(path, "target")


def test_a_pickle_is_never_loaded(file):
    path, _ = file
    with zipfile.ZipFile(path, "a") as archive, archive.open("episode_9.npy", "w") as entry:
        np.save(entry, np.array([{}], object))
    with pytest.raises(InputError, match="damaged"):
        read_demonstrations(path, "target")


@pytest.mark.parametrize("task", ["maze", "target"])
def test_a_policys_own_demonstration_holds_what_it_saw_and_did(tmp_path, task):
    assert record(tmp_path / "own.npz", task, 1, "hierarchical").kept == 1
    seen, done = (part[:40] for part in read_demonstrations(tmp_path / "own.npz", task))
    np.testing.assert_allclose(Policy(POLICY_KINDS[task].shipped, POLICY_KINDS[task])(seen), done, atol=0.01)


def test_lost_games_are_dropped_and_the_shipped_policy_wins_those_that_the_heuristic_loses(tmp_path):
    jobs = suite_jobs("quest", 5, 0)
    outcomes = [score.outcome for score in run_jobs(jobs, setup_for("heuristic"))]
    assert set(outcomes) == {"solved", "caught"}
    assert record(tmp_path / "quest.npz", "quest", 5, "heuristic") == (5, *[outcomes.count("solved")] * 2)
    assert read_demonstrations(tmp_path / "quest.npz", "quest").actions[:, 0].mean() > 0.3
    assert [score.outcome for score in run_jobs(jobs, setup_for("hierarchical"))] == ["solved"] * 5


def test_ctrl_c_keeps_every_finished_episode(tmp_path):
    words = [COMMAND, "demonstrate", "--suite", "target", "--episodes", "5000", "-o", "shown.npz", "--json"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        while not (tmp_path / "shown.npz").exists() and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        (result,) = json_lines(subprocess.CompletedProcess(words, 0, process.communicate(timeout=60)[0]))
    assert 0 < result["tried"] == result["kept"] == count_episodes(tmp_path / "shown.npz", "target") < 5000
    assert (
        "not of quest"
        in maze_plate("demonstrate", "--suite", "quest", "-o", "shown.npz", status=2, cwd=tmp_path).stderr
    )
