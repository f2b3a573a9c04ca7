"""Fitting the network to drawn examples, and saving it as ONNX."""

import warnings
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from maze_plate_ros.files import Document, dump_yaml, find_named, parse_yaml, read_text, replacing
from maze_plate_ros.learning.export import OPSET
from maze_plate_ros.learning.recogniser.clutter import make_clutter
from maze_plate_ros.learning.recogniser.examples import GROUP, MATCHES, make_examples
from maze_plate_ros.learning.recogniser.network import SUMMARY, Network
from maze_plate_ros.perception.close_up import SIDE

PLACE_WEIGHT = 6.0
CLUTTER, CLUTTER_POOL = 3, 8
"""Close-ups of clutter for each group: in a batch, and in all. Those that fooled the network come up more often."""


class RecogniserTraining(Document):
    seed: int = Field(0, ge=0, lt=2**31)
    groups: int = Field(ge=8, le=200_000)
    steps: int = Field(ge=20, le=10**7)
    batch: int = Field(24, ge=2, le=1024)
    learning_rate: float = Field(0.003, gt=0, le=0.1)


def read_recogniser_training(name_or_path: str) -> RecogniserTraining:
    path = find_named("training file", "recogniser", name_or_path)
    return parse_yaml(read_text(path), RecogniserTraining, str(path))


def train_network(settings: RecogniserTraining, report: Callable[[int, float], None]) -> Network:
    """`report` gets each step's number and loss."""
    torch.manual_seed(settings.seed)
    close_ups, labels, balls = map(torch.from_numpy, make_examples(settings.groups, settings.seed))
    clutter = torch.from_numpy(make_clutter(CLUTTER_POOL * settings.groups, settings.seed))
    tempting = torch.full((len(clutter),), 0.1)
    network = Network().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, settings.learning_rate, settings.steps, pct_start=0.1)
    for step in range(settings.steps):
        picked = torch.randint(len(labels), (settings.batch,))
        offered = torch.randint(len(clutter), (64 * settings.batch,))
        decoys = offered[torch.multinomial(tempting[offered], CLUTTER * settings.batch)]
        groups = torch.cat([close_ups[picked], clutter[decoys].unflatten(0, (-1, CLUTTER))], 1)
        loss, odds = _loss(
            network, *_turned(groups.float(), functional.pad(labels[picked], (0, 0, 0, CLUTTER))), balls[picked]
        )
        tempting[decoys] = odds[:, GROUP:].flatten().sigmoid() + 0.003
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        report(step, loss.item())
    return network.eval()  # type: ignore[no-any-return]


def _turned(close_ups: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
    """One of the square's eight symmetries, in another light."""
    across, down, swap = (torch.rand(3) < 0.5).tolist()
    if across:
        close_ups, labels = close_ups.flip(3), labels * torch.tensor([1, -1, 1, 1])
    if down:
        close_ups, labels = close_ups.flip(2), labels * torch.tensor([1, 1, -1, 1])
    if swap:
        close_ups, labels = close_ups.transpose(2, 3).contiguous(), labels[..., [0, 2, 1, 3]]
    return close_ups * torch.empty(*labels.shape[:2], 1, 1, 1).uniform_(0.8, 1.1), labels


def _loss(network: Network, close_ups: Tensor, labels: Tensor, balls: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and each close-up's odds of being round or the ball, whichever is more."""
    groups, members, _ = labels.shape
    with torch.autocast("cpu", torch.bfloat16):
        summaries = network.summarise(close_ups.flatten(0, 1)).float()
    clicked = summaries[::members]
    ratings = network.rate(summaries, clicked.repeat_interleave(members, 0)).view(groups, members, -1)
    is_ball, is_round = (torch.arange(members) <= MATCHES).float().expand(groups, -1), labels[..., 0]
    misplaced = functional.smooth_l1_loss(ratings[..., 2:], labels[..., 1:], reduction="none", beta=0.03).mean(2)

    others = network.rate(summaries, clicked.roll(1, 0).repeat_interleave(members, 0))[:, 0].view(groups, members)
    unlike = torch.where(is_ball > 0, _plainly_differ(balls, balls.roll(1, 0))[:, None], is_round == 0)
    loss = (
        2 * functional.binary_cross_entropy_with_logits(ratings[:, 1:, 0], is_ball[:, 1:])
        + (functional.softplus(others) * unlike).mean()
        + functional.binary_cross_entropy_with_logits(ratings[..., 1], is_round)
        + PLACE_WEIGHT * (misplaced * is_round).mean()
    )
    return loss, ratings[..., :2].detach().amax(2)


def _plainly_differ(one: Tensor, other: Tensor) -> Tensor:
    """Whether two balls differ in hue, in brightness or in being metal, by more than light could explain."""
    sums = one[:, :3].sum(1), other[:, :3].sum(1)
    hues = (one[:, :3] / sums[0][:, None] - other[:, :3] / sums[1][:, None]).abs().amax(1)
    painted = one[:, 3] + other[:, 3] == 0
    return (hues > 0.17) | ((one[:, 3] - other[:, 3]).abs() > 0.9) | (painted & ((sums[0] / sums[1]).log().abs() > 1.1))


def save_network(network: Network, settings: RecogniserTraining, path: Path) -> None:
    with replacing(path) as scratch, warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            network,
            (torch.ones(2, SIDE, SIDE, 3), torch.ones(1, SUMMARY)),
            scratch,
            input_names=["close_ups", "clicked"],
            output_names=["ratings", "summaries"],
            dynamic_axes={name: {0: "n"} for name in ("close_ups", "ratings", "summaries")},
            opset_version=OPSET,
            dynamo=False,
        )
        model = onnx.load(scratch)
        onnx.helper.set_model_props(model, {"training": dump_yaml(settings.model_dump())})
        onnx.save(model, scratch)
