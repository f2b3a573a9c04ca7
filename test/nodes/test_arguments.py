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


def controller_with(tmp_path, *lines):
    path = tmp_path / "parameters.yaml"
    path.write_text("\n    ".join(["controller:\n  ros__parameters:", *lines]))
    with ros_context(["--ros-args", "--params-file", str(path)]) as executor:
        executor.add_node(node := ControllerNode())
        return node


def test_a_node_reads_a_parameter_file_as_people_write_it(tmp_path):
    node = controller_with(tmp_path, "task: Quest", "pursuers: 3", "hardware: 'true'", "frame_id: another_nodes")
    assert (node._task, node._choice.current.pursuers, node._hardware) == ("quest", "3", True)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("task: qest", "mean 'quest'"),
        ("hardwre: true", "mean 'hardware'"),
        ("network: lan", "MAZE_PLATE_NETWORK=lan"),
        ("task: [", r"parameters\.yaml.*line \d\.$"),
    ],
)
def test_a_fault_in_a_parameter_file_is_named(tmp_path, line, words):
    with pytest.raises(InputError, match=words):
        controller_with(tmp_path, line)


def test_a_part_needs_the_network():
    with pytest.raises(InputError, match="network:=lan"):
        typed(parse_arguments(["part:=rig"], HARDWARE_ARGUMENTS))
