"""A run that release 0.1.0 wrote still opens."""

import shutil
from contextlib import closing

from helpers import RELEASED_RUN, solves

from maze_plate_ros.board.generators import generate
from maze_plate_ros.learning.run_folder import RunFolder
from maze_plate_ros.learning.settings import read_training_file
from maze_plate_ros.learning.training import Trainer


def test_its_policy_still_solves_a_maze():
    assert solves(generate("maze", 0), RELEASED_RUN / "policy.onnx")


def test_its_checkpoint_resumes(tmp_path):
    shutil.copytree(RELEASED_RUN, tmp_path / "old")
    settings = read_training_file(RELEASED_RUN / "training.yaml")
    with closing(RunFolder(tmp_path, "old")) as run:
        run.reopen(settings)
        trainer = Trainer(settings, run, minutes=10)
        trainer.record.success_rate = -1.0  # So that the result is that of the restored network.
        record = trainer.run(lambda _: None, lambda: True)
    assert record.samples == 1_007_616 + 256 * 32
    assert record.success_rate > 0.5
