import pytest

from maze_plate_ros.errors import InputError
from maze_plate_ros.files import parse_yaml
from maze_plate_ros.learning.settings import parse_training, read_training_file
from maze_plate_ros.paths import CONFIG
from maze_plate_ros.rig.rig_file import RigFile, read_rig_file

RIG = (CONFIG / "rigs" / "reference.yaml").read_text()


@pytest.mark.parametrize(
    "text",
    [f"```yaml\n{RIG}```\n", RIG.replace(" ", "\N{NO-BREAK SPACE}"), RIG.replace("\n  ", "\n\t")],
    ids=["fenced", "no-break spaces", "tabs"],
)
def test_yaml_as_people_paste_it_reads_the_same(text):
    assert parse_yaml(text, RigFile, "rig") == read_rig_file("reference")


def test_one_tab_among_spaces_is_named():
    with pytest.raises(InputError, match=r"line \d+: .* indented with a tab"):
        parse_yaml(RIG.replace("\n  ", "\n\t", 1), RigFile, "rig")


def test_a_task_may_be_in_capitals():
    text = (CONFIG / "train" / "quest.yaml").read_text()
    assert parse_training(text.replace("task: quest", "Task: Quest"), "file") == read_training_file("quest")


def test_aliases_cannot_blow_up_a_name():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="a name must be a word"):
        parse_yaml(f"a0: &a0 x\n{levels}*a11 : 1\n", RigFile, "rig")
