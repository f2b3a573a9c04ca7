"""The network: it sums up a close-up, places the round thing in it, and compares it with the clicked ball."""

import torch
from torch import Tensor, nn

from maze_plate_ros.perception.close_up import SIDE

SUMMARY = 96
DARK_LEVEL = 12.0


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *_convolution(3, 24, 4, 2),
            *_convolution(24, 48, 3, 2),
            *_convolution(48, 48, 3, 1),
            *_convolution(48, 64, 3, 2),
            nn.Flatten(),
            nn.Linear(64 * (SIDE // 8) ** 2, SUMMARY),
        )
        self.light = nn.Linear(3, SUMMARY)
        self.place = nn.Sequential(nn.Linear(SUMMARY, 64), nn.ReLU(), nn.Linear(64, 4))
        self.judge = nn.Sequential(
            nn.Linear(3 * SUMMARY, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU(), nn.Linear(64, 1)
        )

    def summarise(self, close_ups: Tensor) -> Tensor:
        """The layers see each channel against its own mean, so light and white balance hardly reach them."""
        logs = torch.log(close_ups.permute(0, 3, 1, 2) + DARK_LEVEL)
        mean = logs.mean((2, 3), keepdim=True)
        return torch.relu(self.layers(2 * (logs - mean)) + self.light(mean.flatten(1) - 4.5))

    def rate(self, summaries: Tensor, clicked: Tensor) -> Tensor:
        """(n, 5): the log odds of being the clicked ball and of being round, the shift, and the log size."""
        pairs = torch.cat([summaries, clicked.expand_as(summaries), (summaries - clicked).abs()], 1)
        return torch.cat([self.judge(pairs), self.place(summaries)], 1)

    def forward(self, close_ups: Tensor, clicked: Tensor) -> tuple[Tensor, Tensor]:
        summaries = self.summarise(close_ups)
        return self.rate(summaries, clicked), summaries


def _convolution(inputs: int, outputs: int, side: int, stride: int) -> list[nn.Module]:
    return [nn.Conv2d(inputs, outputs, side, stride, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
