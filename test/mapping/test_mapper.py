from dataclasses import replace

import numpy as np
import pytest
from helpers import open_board, rig_for, with_wall
from studio import free_spot

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.grid import Grid
from maze_plate_ros.mapping.mapper import Mapper, Sight
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import Truth

MAZE, LABYRINTH = generate("maze", 3), generate("labyrinth", 3)
OPENED = with_wall(MAZE, np.argwhere(MAZE.grid.east_wall)[20], False)
CLOSED = with_wall(MAZE, np.argwhere(~MAZE.grid.east_wall)[20], True)


class Watch:
    """A plate that rocks under the camera, at five frames a second."""

    def __init__(self, scene, board=None, goal=""):
        rig = rig_for(scene)
        self.mapper, self.camera = Mapper(rig, board, goal), Camera(scene, rig, np.random.default_rng(0))
        self._tracker, self._time, self.ball, self.reads = Tracker(rig, rig.lens), 0.0, scene.start, 0

    def run(self, seconds, running=False, spoil=None):
        for _ in range(round(seconds / 0.21)):
            self._time += 0.21
            tilt = 0.15 * running * np.array([np.sin(5 * self._time), np.cos(7 * self._time)])
            image = self.camera.render(Truth(0.0, *self.ball, 0.0, *tilt, 0.0, 0.0))
            sight = Sight.of(self._time, image, self._tracker, self._tracker.track(image))
            if spoil:
                spoil(image)
            if self.mapper.wants(sight):
                self.reads += 1
                self.mapper.read(sight, running)
        return self.mapper


def test_a_maze_is_read_once_with_the_ball_as_start_and_the_far_corner_as_goal():
    watch = Watch(MAZE)
    watch.run(0.3)
    board = watch.run(5, running=True).board
    np.testing.assert_allclose(board.walls, MAZE.walls, atol=1e-9)
    np.testing.assert_allclose([board.start, *board.goals], [MAZE.start, *MAZE.goals])
    assert watch.reads == 1


def test_away_from_a_corner_the_goal_must_be_given():
    for goal, expected in (("", ()), ("2,9", [(0.05, 0.01)]), ("0.052,0.013", [(0.05, 0.01)])):
        watch = Watch(MAZE, goal=goal)
        watch.ball = (0.11, 0.11)
        np.testing.assert_allclose(watch.run(0.3).board.goals, expected)


def test_a_guide_line_that_begins_at_the_ball_is_the_route():
    board = Watch(LABYRINTH).run(0.3).board
    np.testing.assert_allclose(board.line[[0, -1]], LABYRINTH.line[[0, -1]], atol=0.012)


@pytest.mark.parametrize(
    ("scene", "board", "words"),
    [
        (MAZE, MAZE, ""),
        (LABYRINTH, LABYRINTH, ""),
        (OPENED, MAZE, "has no wall at"),
        (CLOSED, MAZE, "has a wall at"),
        (LABYRINTH, replace(LABYRINTH, holes=LABYRINTH.holes[1:]), "has a hole at"),
    ],
)
def test_a_file_that_disagrees_is_objected_to_and_left_as_it_is(scene, board, words):
    mapper = Watch(scene, board).run(1.5)
    assert mapper.board is board
    assert words in mapper.objection
    assert bool(mapper.objection) == bool(words)


def test_the_objection_ends_when_the_right_board_is_put_on():
    watch = Watch(OPENED, MAZE)
    assert watch.run(0.3).objection
    watch.camera.change_board(MAZE)
    assert not watch.run(1.3).objection


@pytest.mark.parametrize("file", [MAZE, None])
def test_walls_that_come_and_go_in_a_run_change_the_map(file):
    watch = Watch(MAZE, file)
    watch.run(1.1)
    for scene in (OPENED, CLOSED, MAZE):
        watch.camera.change_board(scene)
        board = watch.run(1.5, running=True).board
        np.testing.assert_allclose(board.walls, scene.walls, atol=1e-9)
        np.testing.assert_allclose(board.goals, MAZE.goals)


def test_a_hand_is_no_wall():
    def hand(image):
        image[200:290, 300:] = (200, 150, 125)

    watch = Watch(MAZE)
    board = watch.run(0.3).board
    assert watch.run(3, running=True, spoil=hand).board is board


def odd_board(seed):
    """What a user might write by hand: a few walls of any length, angle and thickness, and holes of any size."""
    rng = np.random.default_rng(seed)
    size, walls, holes = rng.uniform(0.08, 0.3, 2).round(2), rng.integers(0, 9), rng.integers(0, 5)
    first = rng.uniform(0, size, (walls, 2))
    angles = rng.uniform(0, np.pi, walls) if seed % 2 else rng.integers(2, size=walls) * np.pi / 2
    last = np.clip(first + 2 ** rng.uniform(-8, -2.5, (walls, 1)) * np.c_[np.cos(angles), np.sin(angles)], 0, size)
    holes = np.c_[rng.uniform(0.01, size - 0.01, (holes, 2)), rng.choice([0.004, 0.0065, 0.008, 0.012, 0.02], holes)]
    board = open_board(
        np.c_[first, last], holes, tuple(size), line=rng.uniform(0, size, (4, 2)) if seed % 3 == 0 else None
    )
    board = replace(board, wall_thickness=rng.choice([0.001, 0.002, 0.005, 0.01, 0.016]))
    return replace(board, start=free_spot(rng, board))


@pytest.mark.parametrize("seed", [5, 7, 8, 10, 12, 17, 19, 43, 54, 72])
def test_a_true_file_is_never_objected_to_though_the_scan_may_miss_its_small_or_odd_parts(seed):
    assert Watch(board := odd_board(seed), board).run(0.3).objection == ""


def test_any_one_block_is_missed_on_a_board_that_is_half_blocks():
    blocked = np.array([list(row) for row in ["...#.", "##.#.", ".....", "####.", "..#.#"]]) == "#"
    board = Board.of_grid("blocks", Grid.of_blocks(blocked), (0, 0), [(4, 1)])
    for cell in [(0, 3), (1, 1), (3, 3), (2, 0), (0, 4)]:
        changed = blocked.copy()
        changed[cell] ^= True
        scene = Board.of_grid("blocks", Grid.of_blocks(changed), (0, 0), [(4, 1)])
        assert "unlike blocks" in Watch(scene, board).run(0.3).objection


def test_any_one_wall_of_a_maze_or_a_labyrinth_is_missed():
    for cell in np.argwhere(MAZE.grid.east_wall)[::7]:
        assert "no wall" in Watch(with_wall(MAZE, cell, False), MAZE).run(0.3).objection
    longest = np.hypot(*(LABYRINTH.walls[:, :2] - LABYRINTH.walls[:, 2:]).T).argmax()
    watch = Watch(LABYRINTH, LABYRINTH)
    watch.run(1.1)
    watch.camera.change_board(scene := replace(LABYRINTH, walls=np.delete(LABYRINTH.walls, longest, axis=0)))
    board = watch.run(1.5, running=True).board
    np.testing.assert_array_equal(board.walls, scene.walls)
    assert (board.line is LABYRINTH.line, len(board.holes)) == (True, len(LABYRINTH.holes))
