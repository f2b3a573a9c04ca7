from array import array

import pytest

from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments, typed, value_of
from maze_plate_ros.nodes.base import ros_context
from maze_plate_ros.nodes.controller import ControllerNode


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("camera", 0, "0"),
        ("mains_hz", 60, "60"),
        ("goal", array("q", [9, 0]), "9,0"),
        ("size", [0.276, 0.231], "0.276,0.231"),
        ("dashboard", True, "true"),
        ("autostart", "False", False),
        ("task", "Quest", "quest"),
        ("seed", "7", 7),
    ],
)
def test_a_parameter_means_the_same_however_yaml_typed_it(name, given, value):
    assert value_of(name, given) == value


def test_a_node_reads_a_parameter_file_as_people_write_it(tmp_path):
    path = tmp_path / "parameters.yaml"
    path.write_text("controller:\n  ros__parameters:\n    task: Quest\n    pursuers: 3\n    autostart: 'false'\n")
    with ros_context(["--ros-args", "--params-file", str(path)]) as executor:
        executor.add_node(node := ControllerNode())
        assert (node._task, node._choice.current.pursuers, node._autostart) == ("quest", "3", False)
    path.write_text("controller:\n  ros__parameters:\n    task: qest\n")
    with ros_context(["--ros-args", "--params-file", str(path)]), pytest.raises(InputError, match="mean 'quest'"):
        ControllerNode()
    path.write_text("controller:\n\tros__parameters: [\n")
    with (
        pytest.raises(InputError, match=r"parameters\.yaml.*line 1\.$"),
        ros_context(["--ros-args", "--params-file", str(path)]),
    ):
        pass


def test_a_part_needs_the_network():
    with pytest.raises(InputError, match="network:=lan"):
        typed(parse_arguments(["part:=rig"], HARDWARE_ARGUMENTS))
