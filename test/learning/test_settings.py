import numpy as np
import pytest

from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.control.policy import Policy
from maze_plate_ros.errors import InputError
from maze_plate_ros.learning.preparation import check_sources
from maze_plate_ros.learning.settings import parse_training, read_training_file
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.paths import CONFIG, POLICIES


@pytest.mark.parametrize("path", sorted((CONFIG / "train").glob("*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_training_file_can_start(path):
    check_sources(read_training_file(path))


@pytest.mark.parametrize("name", ["maze", "balance", "target", "end_to_end"])
def test_each_shipped_policy_comes_from_its_training_file(name):
    settings = read_training_file(name)
    assert parse_training(Policy(POLICIES / f"{name}.onnx", settings.kind).metadata["training"], name) == settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("task: balanse", "'balance', 'target', 'maze' or 'quest'"),
        ("strategy: classical", "'hierarchical' or 'end_to_end'"),
        ("task: target\nrewards: {progress: 1}", "Choices: command_change, distance, fall"),
        ("task: balance\nboards: {maze: 1}", "unknown setting 'boards'"),
        ("imitation: 0.5", "unknown setting 'imitation'"),
        ("rewards: {waypont: 1}", "Did you mean 'waypoint'"),
        ("curriculum: [{boards: {maze: 1}, untill: 0.5}]", "Did you mean 'until'"),
        ("curriculum: [{boards: {mase: 1}, until: 0.5}]", "Did you mean 'maze'"),
        ("curriculum: [{boards: {maze: 1}, until: 0.5}, {boards: {maze: 1}, until: 0.2}]", "must be greater"),
        ("strategy: end_to_end\nboards: {labyrinth: 1}", "only grids. Choices: blocks"),
        ("strategy: end_to_end\nppo: {layers: [64]}", "takes two"),
        ("strategy: end_to_end\nimitation: 2", "less than or equal to 1"),
        ("start_from: shipped\nppo: {layers: [7]}", "ppo.layers must be the same"),
        ("start_from: none.onnx", "no such policy"),
        ("board: none.yaml", "No such file"),
    ],
)
def test_a_bad_setting_is_refused_with_the_choices(text, message):
    with pytest.raises(InputError, match=message):
        check_sources(parse_training(text, "bad.yaml"))


def test_a_curriculum_adds_levels_and_keeps_the_easier_ones():
    levels = "[{boards: {maze: 3}, side: 3, until: 0.2}, {boards: {maze: 2}, side: 5, until: 0.6}]"
    settings = parse_training(f"curriculum: {levels}\nboards: {{maze: 4}}", "file")
    simulator, sizes = make_simulator(settings, Purpose.TRAINING), []
    widths = np.array([board.grid.columns for board in settings.make_boards(Purpose.TRAINING)])
    for done in (0.0, 0.2, 0.9):
        simulator.open_boards = settings.open_boards(done)
        simulator.reset(0)
        sizes.append(set(widths[simulator.plates["board"]]))
    assert sizes == [{3}, {3, 5}, {3, 5, 10}]
    assert {board.grid.columns for board in settings.make_boards(Purpose.VALIDATION)} == {10}
