"""The shipped network, which says whether a circle in an image holds the clicked ball, and centres it."""

import functools

import numpy as np
import onnxruntime

from maze_plate_ros.arrays import Floats, Image
from maze_plate_ros.paths import RECOGNISER
from maze_plate_ros.perception.close_up import cut_close_ups

BALL, ROUND = 0, 1
"""Columns of the odds."""


@functools.cache
def _session() -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(RECOGNISER.read_bytes(), options, ["CPUExecutionProvider"])


class Recogniser:
    def __init__(self, look: Image | None = None) -> None:
        """`look` is a close-up of the ball. Without one, only the odds of being round mean anything."""
        self._clicked = np.zeros(_session().get_inputs()[1].shape, np.float32)
        if look is not None:
            self._clicked = self._run("summaries", look[None].astype(np.float32))

    def examine(self, image: Image, circles: Floats) -> tuple[Floats, Floats]:
        """For (n, 3) u, v and radius: the (n, 2) log odds, and the circles moved onto what they hold."""
        ratings = self._run("ratings", cut_close_ups(image, circles))
        ratings[:, 4] = np.expm1(ratings[:, 4])
        return ratings[:, :2], circles + circles[:, 2:] * ratings[:, 2:]

    def examine_twice(self, image: Image, circles: Floats) -> tuple[Floats, Floats]:
        """The mean of two looks. A negative radius turns a close-up half way round."""
        odds, moved = self.examine(image, np.vstack([circles, circles * (1, 1, -1)]))
        count = len(circles)
        return (odds[:count] + odds[count:]) / 2, (moved[:count] + moved[count:] * (1, 1, -1)) / 2

    def _run(self, output: str, close_ups: Floats) -> Floats:
        return np.asarray(_session().run([output], {"close_ups": close_ups, "clicked": self._clicked})[0])
