import signal
import subprocess
from contextlib import closing

import numpy as np
import pytest
import torch
from helpers import COMMAND, json_lines, maze_plate

from maze_plate_ros.control.observation import CENTRE, RIG, SPREAD
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.errors import InputError
from maze_plate_ros.learning.run_folder import RunFolder
from maze_plate_ros.learning.settings import read_training_file
from maze_plate_ros.learning.training import Trainer

SMALL = "format: 1\nsamples: {}\nboards: {{maze: 40}}\nppo: {{environments: 256, steps: 32, batch: 1024}}\n"


@pytest.fixture(scope="module")
def trainer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "small.yaml").write_text(SMALL.format(1_500_000))
    settings = read_training_file(folder / "small.yaml")
    with closing(RunFolder(folder, "small")) as run:
        run.create(settings)
        trainer = Trainer(settings, run)
        trainer.run(lambda _: None, lambda: False)
    return trainer


def test_a_short_run_learns_to_follow_routes(trainer):
    assert trainer.record.success_rate > 0.5
    assert trainer.record.speed_mps > 0.08


def test_the_onnx_file_acts_as_the_trained_policy(trainer, tmp_path):
    model = trainer.learner.model
    trainer.learner.export(tmp_path / "policy.onnx", {})
    extreme = CENTRE + 5 * SPREAD * np.random.default_rng(0).normal(size=(500, len(CENTRE)))
    observations = np.vstack([model.rollout_buffer.observations, extreme], dtype=np.float32)
    observations[:, RIG:] = observations[0, RIG:]
    expected, _ = model.predict(observations, deterministic=True)
    assert 0.05 < (np.abs(expected) == 1).mean() < 0.95
    np.testing.assert_allclose(Policy(tmp_path / "policy.onnx")(observations), expected, atol=1e-4)


def test_ctrl_c_saves_a_run_resumes_and_nothing_is_overwritten(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL.format(600_000))
    words, run = ["train", "small.yaml", "--run-id", "one", "--json"], tmp_path / "results" / "one"
    with subprocess.Popen([COMMAND, *words], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert b"samples" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b'"finished": false' in process.communicate(timeout=300)[0]
    assert process.returncode == 0
    early, policy = torch.load(run / "checkpoint.pt"), (run / "policy.onnx").read_bytes()
    assert 0 < early["record"]["samples"] < 600_000

    assert "earlier run" in maze_plate(*words, status=2, cwd=tmp_path).stderr
    assert "other samples" in maze_plate("train", "quick", *words[2:], "--resume", status=2, cwd=tmp_path).stderr
    assert (run / "policy.onnx").read_bytes() == policy

    (result,) = json_lines(maze_plate(*words, "--resume", cwd=tmp_path))
    assert result["finished"]
    assert 600_000 <= result["samples"] < 610_000
    steps = torch.load(run / "checkpoint.pt")["parameters"]["policy.optimizer"]["state"].popitem()[1]["step"]
    assert steps == 2 * result["samples"] / 1024
    assert list((run / "tensorboard").glob("events.*"))
    assert "has finished" in maze_plate(*words, "--resume", status=2, cwd=tmp_path).stderr


def test_two_processes_cannot_share_a_run(tmp_path):
    settings = read_training_file("quick")
    with closing(RunFolder(tmp_path, "one")) as first:
        first.create(settings)
        with pytest.raises(InputError, match="another process"):
            RunFolder(tmp_path, "one").reopen(settings)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("ppo: {learning_rat: 0.1}", "Did you mean 'learning_rate'"),
        ("ppo: {discount: 1.5}", "ppo, discount"),
        ("ppo: {batch: 1000}", "must divide"),
        ("boards: {mazes: 5}", "Did you mean 'maze'"),
        ("boards: {maze: 999999}", "limit"),
        ("rigs: {files: [nonesuch]}", "unknown rig"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path, line, message):
    (tmp_path / "bad.yaml").write_text(f"format: 1\n{line}\n")
    assert message in maze_plate("train", "bad.yaml", "--run-id", "x", status=2, cwd=tmp_path).stderr
    assert not (tmp_path / "results").exists()


def test_tuning_writes_gains_that_solve_a_maze(tmp_path):
    maze_plate("tune", "-o", tmp_path / "gains.yaml", "--generations", 3, "--boards", 6)
    words = ["--strategy", "classical", "--policy", tmp_path / "gains.yaml", "--episodes", 2, "--observe", "state"]
    assert json_lines(maze_plate("evaluate", *words, "--json"))[0]["success_rate"] == 1
