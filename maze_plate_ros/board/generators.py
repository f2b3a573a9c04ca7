"""Every kind of generated board, by name."""

import functools
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.dungeon import MAX_WALL_SHARE, dungeon
from maze_plate_ros.board.labyrinth import labyrinth
from maze_plate_ros.board.mazes import block_maze, looped_maze, obstacle_field, perfect_maze
from maze_plate_ros.errors import InputError, unknown_name


class Kind(NamedTuple):
    make: Callable[[np.random.Generator, int, int], Board]
    default_size: tuple[int, int]
    max_side: int


KINDS = {
    "maze": Kind(perfect_maze, (10, 10), 256),
    "loops": Kind(looped_maze, (10, 10), 256),
    "blocks": Kind(block_maze, (7, 7), 128),
    "obstacles": Kind(obstacle_field, (10, 10), 256),
    "labyrinth": Kind(labyrinth, (12, 10), 12),
    "quest": Kind(dungeon, (14, 14), 64),
}


class Purpose(IntEnum):
    """Each purpose draws from its own random stream, so no seed lets training see a scored board."""

    PLAY = 0
    TRAINING = 1
    VALIDATION = 2


def random_stream(seed: int, purpose: Purpose) -> np.random.Generator:
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}.")
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(purpose,)))


def generate(
    kind: str,
    seed: int,
    size: tuple[int, int] | None = None,
    purpose: Purpose = Purpose.PLAY,
    wall_share: float | None = None,
) -> Board:
    if kind not in KINDS:
        raise unknown_name("kind of board", kind, KINDS)
    make, default_size, max_side = KINDS[kind]
    columns, rows = size or default_size
    if not 2 <= min(columns, rows) <= max(columns, rows) <= max_side:
        raise InputError(f"a board of kind '{kind}' has 2 to {max_side} cells a side, not {columns}x{rows}.")
    if wall_share is not None:
        if make is not dungeon:
            raise InputError(f"only a board of kind 'quest' takes a share of walls, and this is a '{kind}'.")
        if not 0 <= wall_share <= MAX_WALL_SHARE:
            raise InputError(f"the share of walls is from 0 to {MAX_WALL_SHARE}, not {wall_share:g}.")
        make = functools.partial(dungeon, wall_share=wall_share)
    return replace(make(random_stream(seed, purpose), columns, rows), name=f"{kind}-{seed}")
