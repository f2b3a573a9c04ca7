import signal
import subprocess
from dataclasses import replace

import pytest
from helpers import COMMAND, json_lines, maze_plate, rig_for, solves

from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.writing import write_board
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.errors import InputError

BOARD = generate("maze", 0, (3, 3))
WORDS = ["practice", "board.yaml", "-o", "mine.onnx", "--json", "--minutes"]


@pytest.fixture(scope="module")
def practised(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    write_board(BOARD, folder / "board.yaml")
    assert json_lines(maze_plate(*WORDS, 0.02, cwd=folder))[0]["finished"]
    return folder


def test_practice_leaves_one_policy_that_solves_its_board(practised):
    assert {path.name for path in practised.iterdir()} == {"board.yaml", "mine.onnx"}
    assert solves(BOARD, practised / "mine.onnx")
    assert "already exists" in maze_plate(*WORDS, 1, status=2, cwd=practised).stderr


def test_it_is_refused_on_another_board_or_rig_but_not_under_another_name(practised):
    policy = practised / "mine.onnx"
    assert make_strategy("hierarchical", replace(BOARD, name="renamed"), rig_for(BOARD), policy)
    with pytest.raises(InputError, match=r"another layout.*maze-plate practice .* --rig reference.*classical"):
        make_strategy("hierarchical", generate("maze", 1, (3, 3)), rig_for(BOARD), policy)
    with pytest.raises(InputError, match=r"delay_s.*maze-plate practice .* --rig budget.*classical"):
        make_strategy("hierarchical", BOARD, rig_for(BOARD, "budget"), policy)


@pytest.mark.acceptance
def test_killed_practice_resumes_from_its_last_checkpoint(tmp_path):
    write_board(BOARD, tmp_path / "board.yaml")
    with subprocess.Popen([COMMAND, *WORDS, "1"], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        assert any((tmp_path / "mine.practice" / "run" / "checkpoint.pt").exists() for _ in process.stderr)
        process.send_signal(signal.SIGKILL)
    assert "--resume" in maze_plate(*WORDS, 1, status=2, cwd=tmp_path).stderr
    result = maze_plate(*WORDS, 1, "--resume", cwd=tmp_path)
    assert int(result.stderr.partition("%")[0]) >= 50
    assert json_lines(result)[0]["finished"]
