import pytest
from helpers import rig_for

from maze_plate_ros.board.generators import generate
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import CONFIG, POLICIES
from maze_plate_ros.planning.route import plan_board

BOARD = generate("maze", 0)


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONFIG / "rigs").glob("*.yaml")))
def test_the_shipped_policy_takes_every_shipped_rig(name):
    assert make_strategy("hierarchical", BOARD, rig_for(BOARD, name))


@pytest.mark.parametrize(
    ("section", "setting", "value"),
    [("camera", "delay_s", 0.25), ("servo", "backlash_deg", 2.0), ("urdf", "max_tilt_deg", 15.0)],
)
def test_a_rig_beyond_the_training_is_refused_with_the_remedy(section, setting, value):
    rig = rig_for(BOARD, **{section: {setting: value}})
    with pytest.raises(InputError, match=rf"{section}.{setting} of .* has {value:g}.*maze-plate train maze.*classical"):
        make_strategy("hierarchical", BOARD, rig)
    assert make_strategy("classical", BOARD, rig)


def test_a_better_rig_is_steered_like_the_best_in_training():
    tilts = []
    for response in (90.0, 120.0):
        strategy = make_strategy("hierarchical", BOARD, rig_for(BOARD, servo={"response_rad_s": response}))
        strategy.set_route(plan_board(BOARD, 0.006).points)
        strategy.begin(ball := BallState(0.0, BOARD.start, (0.05, -0.05)))
        tilts.append(strategy.steer(ball))
    assert tilts[0] == tilts[1]


def test_a_policy_for_another_task_is_refused():
    with pytest.raises(InputError, match="a policy for target, and the run needs one for maze"):
        make_strategy("hierarchical", BOARD, rig_for(BOARD), POLICIES / "target.onnx")
