"""A network with two hidden PReLU layers and a value for each action, with its gradient and Adam, compiled.

At this size a framework spends most of an update on its own bookkeeping. `maze-plate bench dqn` measures that.
"""

import math
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Floats, Ints
from maze_plate_ros.compiled import kernel
from maze_plate_ros.gridworld.dynamics import ACTIONS

FIRST_SLOPE = 0.25
MOMENTUM, SMOOTHING, SMALL = 0.9, 0.999, 1e-8
_ZERO = np.float32(0)


class Layers(NamedTuple):
    """Views of one flat array. A hidden layer has a row for each input, one of biases and one of PReLU slopes."""

    first: Floats
    second: Floats
    last: Floats
    """A row for each action, with the bias at its end."""

    @classmethod
    def of(cls, flat: Floats, inputs: int, width: int) -> "Layers":
        first, second, last = np.split(flat, np.cumsum([inputs + 2, width + 2]) * width)
        return cls(first.reshape(-1, width), second.reshape(-1, width), last.reshape(ACTIONS, -1))


class Network:
    def __init__(self, examples: Floats, width: int, rng: np.random.Generator) -> None:
        """The first weights are scaled so that views like `examples` give sums near 1."""
        inputs, power = examples.shape[1], float(np.square(examples).sum(1).mean())
        size = (inputs + width + 4) * width + ACTIONS * (width + 1)
        self.weights, self._gradient, self._mean, self._square = np.zeros((4, size), np.float32)
        self.layers, self.gradients = (Layers.of(flat, inputs, width) for flat in (self.weights, self._gradient))
        for layer, variance in ((self.layers.first, 1 / power), (self.layers.second, 2 / width)):
            layer[:-2], layer[-1] = rng.normal(0, math.sqrt(variance), layer[:-2].shape), FIRST_SLOPE
        self.layers.last[:, :-1] = rng.normal(0, 0.1 / math.sqrt(width), (ACTIONS, width))
        self._updates = 0

    def __call__(self, seen: Floats) -> Floats:
        """(n, 4) for (n, inputs) float32 views."""
        return _values(*self.layers, seen)

    def find_gradient(self, seen: Floats, actions: Ints, targets: Floats) -> None:
        """Of the mean Huber loss between the values of those actions and their targets."""
        self._gradient.fill(0)
        _backward(*self.layers, *self.gradients, seen, actions, targets)

    def descend(self, rate: float) -> None:
        self._updates += 1
        unbiased = rate * math.sqrt(1 - SMOOTHING**self._updates) / (1 - MOMENTUM**self._updates)
        _adam(self.weights, self._gradient, self._mean, self._square, np.float32(unbiased))


@kernel
def _forward(layer: Floats, inputs: Floats, sums: Floats, outputs: Floats) -> None:
    """Most of a view is zero, and is skipped."""
    for j in range(len(sums)):
        sums[j] = layer[-2, j]
    for i in range(len(inputs)):
        value = inputs[i]
        if value != 0:
            for j in range(len(sums)):
                sums[j] += value * layer[i, j]
    for j in range(len(sums)):
        outputs[j] = max(sums[j], _ZERO) + min(sums[j], _ZERO) * layer[-1, j]


@kernel
def _dot(rows: Floats, row: int, vector: Floats) -> np.float32:
    total = _ZERO
    for j in range(len(vector)):
        total += rows[row, j] * vector[j]
    return total


@kernel
def _values(first: Floats, second: Floats, last: Floats, seen: Floats) -> Floats:
    values, work = np.empty((len(seen), ACTIONS), np.float32), np.empty((3, first.shape[1]), np.float32)
    sums, hidden, top = work[0], work[1], work[2]
    for n in range(len(seen)):
        _forward(first, seen[n], sums, hidden)
        _forward(second, hidden, sums, top)
        for action in range(ACTIONS):
            values[n, action] = _dot(last, action, top) + last[action, -1]
    return values


@kernel
def _add_gradient(layer: Floats, gradient: Floats, inputs: Floats, sums: Floats, errors: Floats) -> None:
    """`errors` goes in for the layer's outputs, and comes out for its sums."""
    for j in range(len(sums)):
        gradient[-1, j] += errors[j] * min(sums[j], _ZERO)
        errors[j] *= np.float32(1) if sums[j] > 0 else layer[-1, j]
        gradient[-2, j] += errors[j]
    for i in range(len(inputs)):
        value = inputs[i]
        if value != 0:
            for j in range(len(sums)):
                gradient[i, j] += value * errors[j]


@kernel
def _backward(
    first: Floats,
    second: Floats,
    last: Floats,
    of_first: Floats,
    of_second: Floats,
    of_last: Floats,
    seen: Floats,
    actions: Ints,
    targets: Floats,
) -> None:
    work = np.empty((6, first.shape[1]), np.float32)
    hidden_sums, hidden, hidden_errors, top_sums, top, top_errors = work[0], work[1], work[2], work[3], work[4], work[5]
    for n in range(len(seen)):
        _forward(first, seen[n], hidden_sums, hidden)
        _forward(second, hidden, top_sums, top)
        action = actions[n]
        error = np.float32(min(max(_dot(last, action, top) + last[action, -1] - targets[n], -1), 1) / len(seen))
        of_last[action, -1] += error
        for j in range(len(top)):
            of_last[action, j] += error * top[j]
            top_errors[j] = error * last[action, j]
        _add_gradient(second, of_second, hidden, top_sums, top_errors)
        for i in range(len(hidden)):
            hidden_errors[i] = _dot(second, i, top_errors)
        _add_gradient(first, of_first, seen[n], hidden_sums, hidden_errors)


@kernel
def _adam(weights: Floats, gradient: Floats, mean: Floats, square: Floats, rate: np.float32) -> None:
    for i in range(len(weights)):
        mean[i] += np.float32(1 - MOMENTUM) * (gradient[i] - mean[i])
        square[i] += np.float32(1 - SMOOTHING) * (gradient[i] * gradient[i] - square[i])
        weights[i] -= rate * mean[i] / (np.sqrt(square[i]) + np.float32(SMALL))
