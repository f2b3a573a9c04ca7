"""What a feed-forward policy does to its observation first."""

import numpy as np
import torch
from gymnasium.spaces import Box
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from maze_plate_ros.control.policy import PolicyKind
from maze_plate_ros.learning.export import Graph

CONVOLUTIONS = ((8, 3, 3), (16, 3, 2))
"""Channels, kernel and stride."""


class Scaler(torch.nn.Module):
    """The values that are not pixels, on fixed scales. Running ones would blow up any that training held constant."""

    centre: torch.Tensor
    spread: torch.Tensor

    def __init__(self, kind: PolicyKind) -> None:
        super().__init__()
        self.pixels, self.numbers = kind.pixels, np.delete(np.arange(len(kind.centre)), kind.pixels)
        self.register_buffer("centre", torch.tensor(kind.centre[self.numbers]))
        self.register_buffer("spread", torch.tensor(kind.spread[self.numbers]))

    def forward(self, seen: torch.Tensor) -> torch.Tensor:
        if self.pixels.stop:
            seen = torch.cat([seen[:, : self.pixels.start], seen[:, self.pixels.stop :]], 1)
        return (seen - self.centre).div_(self.spread)


class Features(BaseFeaturesExtractor, Scaler):
    """The scaled values, and after them what a small CNN makes of the map, if there is one."""

    def __init__(self, observation_space: Box, kind: PolicyKind) -> None:
        Scaler.__init__(self, kind)
        self.kind, (_, channels, side) = kind, kind.picture
        self.convolutions = torch.nn.ModuleList()
        for out, size, stride in CONVOLUTIONS if channels else ():
            self.convolutions.append(torch.nn.Conv2d(channels, out, size, stride))
            channels, side = out, (side - size) // stride + 1
        self._observation_space, self._features_dim = observation_space, len(self.numbers) + channels * side**2

    def forward(self, seen: torch.Tensor) -> torch.Tensor:
        if not self.convolutions:
            return Scaler.forward(self, seen)
        image = seen[:, self.pixels].reshape(self._shape)
        for layer in self.convolutions:
            image = layer(image).relu_()
        return torch.cat([Scaler.forward(self, seen), image.flatten(1)], 1)

    def export(self, graph: Graph, scaled: str) -> str:
        """The same steps in ONNX, from the whole scaled observation."""
        if not self.convolutions:
            return scaled
        pixels = graph.columns(scaled, range(self.pixels.start, self.pixels.stop))
        image = graph.convolved(pixels, self._shape, self.convolutions)
        return graph.apply("Concat", graph.columns(scaled, self.numbers), image, axis=1)

    @property
    def _shape(self) -> tuple[int, ...]:
        _, channels, side = self.kind.picture
        return -1, channels, side, side
