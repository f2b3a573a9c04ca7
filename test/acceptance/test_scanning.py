"""How often unseen boards are read rightly. Run with -s to see the counts."""

import pytest
from scanning.pictures import same_free_form, same_grid, sim_picture, studio_picture

from maze_plate_ros.board.generators import generate
from maze_plate_ros.errors import InputError
from maze_plate_ros.scanning.scan import scan_board

pytestmark = pytest.mark.acceptance

FIRST_SEED = 5000


def on_some_rig(board, seed):
    rigs = ("reference", "brio", "printed")[: 1 + (board.size <= (0.276, 0.231)) + (board.size <= (0.2, 0.2))]
    return sim_picture(board, seed, rigs[seed % len(rigs)])


@pytest.mark.parametrize(
    ("picture", "kind", "boards", "least"),
    [
        (studio_picture, "maze", 300, 297),
        (studio_picture, "loops", 50, 49),
        (studio_picture, "blocks", 50, 48),
        (studio_picture, "obstacles", 50, 48),
        (studio_picture, "labyrinth", 50, 43),
        (on_some_rig, "maze", 300, 297),
        *((on_some_rig, kind, 100, 98) for kind in ("loops", "blocks", "obstacles", "labyrinth")),
    ],
)
def test_unseen_boards(picture, kind, boards, least):
    right, refused, wrong = 0, [], []
    for seed in range(FIRST_SEED, FIRST_SEED + boards):
        board = generate(kind, seed)
        try:
            found = scan_board(*picture(board, seed)).board
        except InputError:
            refused.append(seed)
            continue
        if (same_grid if board.grid else same_free_form)(found, board):
            right += 1
        else:
            wrong.append(seed)
    print(f"\n{picture.__name__}, {kind}: {right} of {boards} right; refused {refused}; wrong {wrong}")
    assert right >= least
