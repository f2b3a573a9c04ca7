"""The network of the `end_to_end` strategy, in torch and as ONNX: a CNN over the wall grid, then an LSTM."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from maze_plate_ros.control.grid_observation import CENTRE, MIDDLE, MOVES, RIG, SIDE, SIZE, SPREAD, WINDOW
from maze_plate_ros.control.policy import INPUT, NEXT_STATE, OUTPUT, STATE
from maze_plate_ros.learning.export import Graph
from maze_plate_ros.learning.precision import half_precision

FEATURES = 96
NEAR = 4
"""The half cells within this of the ball's also go round the CNN, whose strides would blur them."""
_NUMBERS = np.r_[:WINDOW, RIG:SIZE]
_AROUND = np.arange(MIDDLE - NEAR, MIDDLE + NEAR + 1)
_NEAR = (_AROUND[:, None] * SIDE + _AROUND).ravel()


class RecurrentNetwork(nn.Module):
    """Its state is the LSTM's, then the last distance to the goal, from which it tells nearer from further."""

    def __init__(self, memory: int, head: int, bfloat16: bool) -> None:
        super().__init__()
        self.state_size, self._memory, self._bfloat16 = 2 * memory + 1, memory, bfloat16
        self._centre, self._spread = torch.tensor(CENTRE[_NUMBERS]), torch.tensor(SPREAD[_NUMBERS])
        self.convolutions = nn.ModuleList([nn.Conv2d(1, 8, 4, 2), nn.Conv2d(8, 16, 3, 2)])
        self.walls = nn.Linear(16 * 4 * 4 + len(_NEAR), FEATURES)
        self.numbers = nn.Linear(len(_NUMBERS), FEATURES)
        self.lstm = nn.LSTM(FEATURES + 1, memory)
        self.heads = nn.Linear(FEATURES + memory, 2 * head)
        self.action, self.value = nn.Linear(head, 2), nn.Linear(head, 1)
        self.action.weight.data *= 0.1
        self.lstm.get_parameter("weight_ih_l0").data[:, -1] *= 20  # The change of distance is rare and brief.
        self.lstm.get_parameter("bias_ih_l0").data[memory : 2 * memory] += 2  # Begin by forgetting slowly.

    def forward(self, seen: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Mean actions, values and the next state, for (steps, plates, SIZE) observations."""
        hidden, cell, last = state.split(self._memory, dim=1)
        moves = seen[..., MOVES, None]
        before = torch.cat([last[None], moves[:-1]])
        change = (moves - before).clamp(-1, 1) * before.clamp(max=1)
        numbers = (torch.cat([seen[..., :WINDOW], seen[..., RIG:]], -1) - self._centre) / self._spread
        with half_precision(self._bfloat16):
            features = (self._see(seen[..., WINDOW:RIG]) + self.numbers(numbers)).relu()
            inputs = torch.cat([features, change.to(features.dtype)], -1)
            recalled, (hidden, cell) = self.lstm(inputs, (hidden[None].contiguous(), cell[None].contiguous()))
            acting, judging = self.heads(torch.cat([features, recalled], -1)).relu().float().chunk(2, -1)
        state = torch.cat([hidden[0].float(), cell[0].float(), moves[-1]], 1)
        return self.action(acting), self.value(judging)[..., 0], state

    def _see(self, windows: Tensor) -> Tensor:
        """A window lasts as long as the ball stays in one cell, so each is worked out once."""
        fresh = torch.ones(windows.shape[:2], dtype=torch.bool)
        fresh[1:] = torch.from_numpy((windows[1:].numpy() != windows[:-1].numpy()).any(axis=-1))
        distinct = windows.transpose(0, 1)[fresh.T] * 2 - 1
        image = distinct.view(-1, 1, SIDE, SIDE)
        for convolution in self.convolutions:
            image = convolution(image).relu()
        walls: Tensor = self.walls(torch.cat([image.flatten(1), distinct[:, _NEAR].to(image.dtype)], 1))
        which = (fresh.T.flatten().cumsum(0) - 1).view(fresh.T.shape).T
        return walls.index_select(0, which.flatten()).view(*fresh.shape, -1)

    def export(self, path: Path, notes: dict[str, str], rigs: NDArray[np.void]) -> None:
        graph, size, lstm = Graph(), self._memory, dict(self.lstm.named_parameters())
        apply, constant, columns = graph.apply, graph.constant, graph.columns
        scaled = graph.normalised(CENTRE, SPREAD, rigs)
        image = graph.convolved(columns(scaled, range(WINDOW, RIG)), (-1, 1, SIDE, SIDE), self.convolutions)
        walls = apply("Concat", image, columns(scaled, WINDOW + _NEAR), axis=1)
        numbers = graph.linear(columns(scaled, _NUMBERS), self.numbers, "numbers")
        features = apply("Relu", apply("Add", graph.linear(walls, self.walls, "walls"), numbers))

        moves, last = columns(INPUT, [MOVES]), columns(STATE, [2 * size])
        change = apply("Clip", apply("Sub", moves, last), constant(-1), constant(1))
        change = apply("Mul", change, apply("Min", last, constant(1)))
        weights = constant(torch.cat([lstm["weight_ih_l0"], lstm["weight_hh_l0"]], 1).T)
        inputs = apply("Concat", features, change, columns(STATE, range(size)), axis=1)
        gates = apply("Gemm", inputs, weights, constant(lstm["bias_ih_l0"] + lstm["bias_hh_l0"]))
        admit, keep, news, show = (
            apply(squash, columns(gates, range(k * size, (k + 1) * size)))
            for k, squash in enumerate(["Sigmoid", "Sigmoid", "Tanh", "Sigmoid"])
        )
        cell = apply("Add", apply("Mul", keep, columns(STATE, range(size, 2 * size))), apply("Mul", admit, news))
        hidden = apply("Mul", show, apply("Tanh", cell))
        apply("Concat", hidden, cell, moves, axis=1, name=NEXT_STATE)

        heads = apply("Relu", graph.linear(apply("Concat", features, hidden, axis=1), self.heads, "heads"))
        graph.act(graph.linear(columns(heads, range(self.action.in_features)), self.action, "action"))
        graph.save(path, {INPUT: SIZE, STATE: self.state_size}, {OUTPUT: 2, NEXT_STATE: self.state_size}, notes)
