"""Labelled close-ups, in groups that share a ball, as a camera would deliver them."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Image, Mask, Record, new_record
from maze_plate_ros.compiled import kernel
from maze_plate_ros.learning.recogniser.camera import GREY_SHARE, photograph
from maze_plate_ros.learning.recogniser.scenes import SCENE, Subject, between, chance, compose, draw_ball, draw_board
from maze_plate_ros.learning.recogniser.tracing import trace
from maze_plate_ros.perception.close_up import HALF_WIDTH, SIDE, cut_close_ups
from maze_plate_ros.perception.outline import fit_outline

GROUP, MATCHES = 8, 3
"""A group's first close-up is the one that was clicked. The next few show the same ball, and the rest do not."""
GROUPS_A_SHEET = 8
TRACED_SIDE = 44
DECOY_SHARES = np.cumsum([0.13, 0.22, 0.19, 0.17, 0.09, 0.04, 0.16])
"""By `Subject`. As a decoy, the ball itself is too far from the middle, or far too large or small."""
MIN_ROUNDNESS = 0.3
MAX_SHIFT, MAX_LOG_SCALE = 0.5, 0.36


class Examples(NamedTuple):
    close_ups: Image
    """(groups, GROUP, SIDE, SIDE, 3)."""
    labels: Floats
    """(groups, GROUP, 4): whether something round is in the middle, then its shift and log size in radii."""
    balls: Floats
    """(groups, 4): the colour of the group's ball as its camera sees it, and how metallic it is."""


def make_examples(groups: int, seed: int) -> Examples:
    rng, scene, sheets = np.random.default_rng(seed), new_record(SCENE), math.ceil(groups / GROUPS_A_SHEET)
    close_ups = np.empty((sheets, GROUPS_A_SHEET, GROUP, SIDE, SIDE, 3), np.uint8)
    labels = np.empty((sheets, GROUPS_A_SHEET, GROUP, 4), np.float32)
    balls = np.empty((sheets, GROUPS_A_SHEET, 4), np.float32)
    traced = np.empty((GROUPS_A_SHEET, GROUP, TRACED_SIDE, TRACED_SIDE, 3), np.float32)
    for sheet in range(sheets):
        _trace_groups(scene, int(rng.integers(2**32)), traced, labels[sheet], balls[sheet])
        if grey := bool(rng.random() < GREY_SHARE):
            balls[sheet, :, :3] = cv2.cvtColor(balls[sheet, :, None, :3], cv2.COLOR_RGB2GRAY)
        for member in range(GROUP):
            close_ups[sheet, :, member] = _close_ups(traced[:, member], grey, rng)
    pictures, places = close_ups.reshape(-1, *close_ups.shape[2:]), labels.reshape(-1, GROUP, 4)
    keep = _replace_invisible_balls(pictures, places)
    return Examples(pictures[keep], places[keep], balls.reshape(-1, 4)[keep])


@kernel
def _replace_invisible_balls(close_ups: Image, labels: Floats) -> Mask:
    """By the clicked one, as they would teach the network to see balls in noise. Returns where that one shows."""
    keep, unit = np.ones(len(labels), np.bool_), SIDE / 2 / HALF_WIDTH
    for group in range(len(labels)):
        for member in range(MATCHES + 1):
            _, x, y, log_size = labels[group, member]
            u, v, radius = (SIDE - 1) / 2 + unit * x, (SIDE - 1) / 2 + unit * y, unit * math.exp(log_size)
            if fit_outline(close_ups[group, member], u, v, radius)[3] < MIN_ROUNDNESS:
                close_ups[group, member], labels[group, member] = close_ups[group, 0], labels[group, 0]
                keep[group] &= member > 0
    return keep


def _close_ups(pictures: Floats, grey: bool, rng: np.random.Generator) -> Image:
    """Through one camera, in which the ball is 5 to 14 pixels in radius."""
    count, side = len(pictures), int(rng.integers(20, 56))
    sheet = cv2.resize(pictures.reshape(-1, TRACED_SIDE, 3), (side, count * side), interpolation=cv2.INTER_AREA)
    circles = np.array([((side - 1) / 2, (i + 0.5) * side - 0.5, side / 2 / HALF_WIDTH) for i in range(count)])
    return cut_close_ups(photograph(np.asarray(sheet, np.float32), grey, rng), circles).round().astype(np.uint8)


@kernel
def _trace_groups(scene: Record, seed: int, pictures: Floats, labels: Floats, balls: Floats) -> None:
    np.random.seed(seed)
    for group in range(len(pictures)):
        draw_ball(scene["ball"])
        draw_board(scene["board"])
        balls[group, :3], balls[group, 3] = scene["ball"]["colour"], scene["ball"]["metal"]
        for member in range(GROUP):
            if member == 1 and chance(0.3):  # The ball was clicked on another board.
                draw_board(scene["board"])
            subject = Subject.BALL.value if member <= MATCHES else np.searchsorted(DECOY_SHARES, between(0, 0.999))
            radius = compose(scene, int(subject))
            astray = 0.2 if member == 0 or chance(0.45) else 1.0
            x, y = astray * between(-MAX_SHIFT, MAX_SHIFT), astray * between(-MAX_SHIFT, MAX_SHIFT)
            log_size = astray * between(-MAX_LOG_SCALE, MAX_LOG_SCALE)
            is_round = subject <= Subject.ROUND_STICKER.value
            if member > MATCHES and subject == Subject.BALL.value:
                is_round, away, heading = False, between(1.0, 2.2), between(0, math.tau)
                if chance(0.55):
                    away, log_size = between(0, 1), between(0.75, 1.6) if chance(0.4) else between(-1.3, -0.7)
                x, y = away * math.cos(heading), away * math.sin(heading)
            elif subject == Subject.BOARD.value and chance(0.4):
                log_size = between(-0.7, 1.0)
            unit = radius / math.exp(log_size)
            trace(scene, -x * unit, -y * unit, HALF_WIDTH * unit, pictures[group, member])
            labels[group, member] = np.array([is_round, x, y, log_size])
