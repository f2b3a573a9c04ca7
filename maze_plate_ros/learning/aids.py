"""Ways of learning that go with PPO: cloning demonstrations, and the rewards of GAIL and of curiosity."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.policies import ActorCriticPolicy
from torch import Tensor, nn

from maze_plate_ros.control.demonstrations import read_demonstrations
from maze_plate_ros.learning.features import Scaler
from maze_plate_ros.learning.settings import Aided

HIDDEN, CODE = 64, 16
BATCH, RATE = 256, 1e-3
MOST_BATCHES = 16
"""That the judge of a reward learns from after each rollout."""
SMOOTHNESS = 0.2
"""The weight of the gradient penalty, without which GAIL's judge wins at once and says nothing of what is better."""
MOST_DEVIATIONS = 4.0


def _network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, outputs)
    )


class Aids(nn.Module):
    """Those that the settings ask for. The judges of both rewards see the observation without its map."""

    passes: Tensor

    def __init__(self, settings: Aided) -> None:
        super().__init__()
        self._settings, self._scale = settings, Scaler(settings.kind)
        self.register_buffer("passes", torch.tensor(0))
        if settings.demonstrations:
            shown = read_demonstrations(Path(settings.demonstrations).expanduser(), settings.task)
            self._seen, self._done = map(torch.from_numpy, shown)
        size = len(self._scale.numbers)
        self.judge, self.guess, self.code = _network(size + 2, 1), _network(size, CODE), _network(size, CODE)
        self.code.requires_grad_(False)
        self._optimiser = torch.optim.Adam([*self.judge.parameters(), *self.guess.parameters()], RATE, fused=True)
        self._cloner: torch.optim.Optimizer | None = None

    @property
    def is_cloning(self) -> bool:
        return int(self.passes) < self._settings.cloning

    def clone(self, policy: ActorCriticPolicy) -> tuple[int, float]:
        """One pass over the demonstrations. Returns their number, and the mean squared error of the actions."""
        self._cloner = optimiser = self._cloner or torch.optim.AdamW(policy.parameters(), weight_decay=0.1, fused=True)
        optimiser.param_groups[0]["lr"], total = 2 * RATE * (1 - int(self.passes) / self._settings.cloning), 0.0
        for some in torch.randperm(len(self._seen)).split(BATCH):
            hidden = policy.mlp_extractor.forward_actor(policy.features_extractor(self._seen[some]))
            loss = (policy.action_net(hidden) - self._done[some]).square().mean()
            _descend(optimiser, loss)
            total += loss.item() * len(some)
        self.passes += 1
        return len(self._seen), total / len(self._seen)

    def add_rewards(self, rollout: RolloutBuffer) -> bool:
        """Add the weighted rewards to a full buffer, and train their judges on it. Returns whether there are any.

        Each is scaled to a mean of 0 and a deviation of 1, so it pays neither for living on nor for ending early.
        """
        gail, curiosity = self._settings.gail, self._settings.curiosity
        if not (gail or curiosity):
            return False
        seen = self._scale(torch.from_numpy(rollout.observations).flatten(0, 1))
        if gail:
            pairs = torch.cat([seen, torch.from_numpy(rollout.actions).flatten(0, 1).clamp(-1, 1)], 1)
            rollout.rewards += gail * _standardised(self._likeness(pairs)).reshape(rollout.rewards.shape)
        if curiosity:  # A step is paid for the observation that it leads to.
            novelty = _standardised(self._novelty(seen)).reshape(rollout.rewards.shape)
            rollout.rewards[:-1] += curiosity * novelty[1:] * (1 - rollout.episode_starts[1:])
        return True

    def _likeness(self, pairs: Tensor) -> Tensor:
        """GAIL: the log odds that each step is the teacher's, by a judge that learns to tell the two apart."""
        for some in torch.randperm(len(pairs)).split(BATCH)[:MOST_BATCHES]:
            drawn = torch.randint(len(self._seen), (len(some),))
            shown = torch.cat([self._scale(self._seen[drawn]), self._done[drawn]], 1)
            between = torch.lerp(shown, pairs[some], torch.rand(len(some), 1)).requires_grad_()
            (slope,) = torch.autograd.grad(self.judge(between).sum(), between, create_graph=True)
            mistakes = nn.functional.softplus(torch.cat([-self.judge(shown), self.judge(pairs[some])]))
            _descend(self._optimiser, 2 * mistakes.mean() + SMOOTHNESS * slope.square().sum(1).mean())
        with torch.no_grad():
            likeness: Tensor = self.judge(pairs)
        return likeness

    def _novelty(self, seen: Tensor) -> Tensor:
        """Random network distillation: how badly one network guesses a fixed one, having practised on the past."""
        with torch.no_grad():
            codes = self.code(seen)
            novelty: Tensor = (self.guess(seen) - codes).norm(dim=1)
        for some in torch.randperm(len(seen)).split(BATCH)[:MOST_BATCHES]:
            _descend(self._optimiser, (self.guess(seen[some]) - codes[some]).square().mean())
        return novelty


def _descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    loss.backward()
    optimiser.step()


def _standardised(values: Tensor) -> np.ndarray[Any, Any]:
    return ((values - values.mean()) / (values.std() + 1e-8)).clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS).numpy()
