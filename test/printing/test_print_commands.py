import cv2
import numpy as np
import pytest
from helpers import maze_plate
from solids import changed, check_printable, read_stl, top_at

from maze_plate_ros.board.reading import read_board
from maze_plate_ros.errors import missing_package


def test_parts_writes_a_kit_and_replaces_nothing_unasked(tmp_path):
    (tmp_path / "parts.txt").write_text("precious")
    assert "--force" in maze_plate("parts", "-o", tmp_path, status=2).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["parts.txt"]

    assert "has not been built" in maze_plate("parts", "--rig", "printed", "-o", tmp_path, "--force").stdout
    solids = list(tmp_path.glob("*.stl"))
    assert {"base", "gimbal", "plate", "post", "roll", "pitch", "camera"} <= {
        path.name.split("-")[0] for path in solids
    }
    for path in solids:
        check_printable(path.read_bytes())
        assert path.name in (tmp_path / "parts.txt").read_text()
    assert {path.name for path in tmp_path.glob("*.pdf")} == {"markers.pdf", "chessboard.pdf"}
    assert 0.1 < (cv2.imread(str(tmp_path / "assembly.png")) < 250).any(axis=2).mean() < 0.6


def test_a_board_and_its_maze_agree_at_another_cell_size(tmp_path):
    maze_plate("generate", "--size", 12, "--cell", 0.016, "-o", "a.yaml", cwd=tmp_path)
    maze_plate("convert", "a.yaml", "a.stl", cwd=tmp_path)
    board, content = read_board(tmp_path / "a.yaml"), (tmp_path / "a.stl").read_bytes()
    assert (*board.size, board.grid.cell_m, *board.start) == pytest.approx((0.192, 0.192, 0.016, 0.008, 0.184))
    check_printable(content)
    assert top_at(read_stl(content), *(8 + 1000 * np.array(board.start))) == pytest.approx(3)
    assert top_at(read_stl(content), *(8 + 1000 * board.walls[0].reshape(2, 2).mean(axis=0))) == pytest.approx(11)


def test_a_maze_larger_than_the_bed_comes_in_tiles(tmp_path):
    (tmp_path / "rig.yaml").write_text(changed("printed", print={"bed_m": 0.18}).model_dump_json())
    assert "4 tiles" in maze_plate("generate", "-o", "a.stl", "--rig", "rig.yaml", cwd=tmp_path).stdout
    assert sorted(path.name for path in tmp_path.glob("*.stl")) == [f"a-{i}.stl" for i in (1, 2, 3, 4)]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("generate --size 11 -o a.stl", "10x10 of its cells"),
        ("generate --cell 18", "Is it in metres"),
        ("generate --cell nan", "Is it in metres"),
        ("generate labyrinth --cell 0.02", "no cells"),
        ("parts --rig printd", "Did you mean 'printed'"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, words, message):
    (line,) = maze_plate(*words.split(), status=2, cwd=tmp_path).stderr.splitlines()
    assert message in line
    assert not list(tmp_path.iterdir())


def test_a_missing_manifold3d_names_its_extra():
    assert "'maze_plate_ros[print]'" in str(missing_package(ModuleNotFoundError(name="manifold3d")))
