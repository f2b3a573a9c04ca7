import onnx
import pytest

from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.errors import InputError


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ({"format": "1", "observation_version": "0"}, "observation version 0"),
        ({"format": "2", "observation_version": "1"}, "file format"),
        ({}, "not a maze_plate_ros policy"),
    ],
)
def test_a_policy_of_another_version_is_refused(tmp_path, notes, message):
    model = onnx.load(FOLLOWING.shipped)
    onnx.helper.set_model_props(model, notes)
    onnx.save(model, tmp_path / "other.onnx")
    with pytest.raises(InputError, match=message):
        Policy(tmp_path / "other.onnx")


def test_a_cut_off_or_missing_file_is_refused(tmp_path):
    (tmp_path / "cut.onnx").write_bytes(FOLLOWING.shipped.read_bytes()[:5000])
    with pytest.raises(InputError, match="not a readable ONNX"):
        Policy(tmp_path / "cut.onnx")
    with pytest.raises(InputError, match="no such policy"):
        Policy(tmp_path / "none.onnx")
