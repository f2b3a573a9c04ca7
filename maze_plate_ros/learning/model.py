"""The Stable-Baselines3 PPO model that a training file describes."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.policies import ActorCriticPolicy

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.learning.aids import Aids
from maze_plate_ros.learning.export import export_policy, load_actor
from maze_plate_ros.learning.features import Features
from maze_plate_ros.learning.learner import schedule
from maze_plate_ros.learning.precision import half_precision
from maze_plate_ros.learning.settings import Aided, RouteTraining, Training
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.learning.vec_env import BatchVecEnv

MAX_MEAN, SATURATION_WEIGHT = 1.05, 0.1
WARM_UP_SAMPLES, WARM_UP_SHARE = 1_500_000, 0.2
"""A policy file has no critic. A run that starts from one trains only the critic, until either of these is spent."""
CLONED_WARM_UP_SHARE = 0.03
"""Nor has a clone."""


class _AddRewards(BaseCallback):
    def __init__(self, aids: Aids) -> None:
        super().__init__()
        self._aids = aids

    def _on_step(self) -> bool:
        return True

    def _on_rollout_end(self) -> None:
        rollout = self.locals["rollout_buffer"]
        if self._aids.add_rewards(rollout):
            rollout.compute_returns_and_advantage(self.locals["values"], self.locals["dones"])


class _HalfPrecision(torch.nn.Sequential):
    def forward(self, features: torch.Tensor) -> torch.Tensor:
        with half_precision(wanted=True):
            hidden: torch.Tensor = functools.reduce(lambda value, layer: layer(value), self, features)
        return hidden.float()


def network_arguments(settings: Training) -> dict[str, Any]:
    return {
        "net_arch": settings.ppo.layers,
        "activation_fn": functools.partial(torch.nn.ReLU, inplace=True),
        "features_extractor_class": Features,
        "features_extractor_kwargs": {"kind": settings.kind},
        "log_std_init": math.log(settings.ppo.first_noise),
    }


class FeedForwardLearner:
    def __init__(self, settings: Aided) -> None:
        torch.distributions.Distribution.set_default_validate_args(False)
        self._settings, ppo = settings, settings.ppo
        self.simulator = make_simulator(settings, Purpose.TRAINING)
        self.model = PPO(
            "MlpPolicy",
            BatchVecEnv(self.simulator, settings.task_reward * settings.rewards.weights, settings.kind),
            learning_rate=ppo.learning_rate,
            n_steps=ppo.steps,
            batch_size=ppo.batch,
            n_epochs=ppo.epochs,
            gamma=ppo.discount,
            gae_lambda=ppo.gae_lambda,
            clip_range=ppo.clip,
            stats_window_size=1000,
            policy_kwargs={**network_arguments(settings), "optimizer_kwargs": {"eps": 1e-5, "fused": True}},
            seed=settings.seed,
            device="cpu",
        )
        self._policy: ActorCriticPolicy = self.model.policy
        self._policy.log_std.requires_grad_(False)
        self._policy.action_net.register_forward_hook(lambda _layer, _inputs, means: discourage_saturation(means))
        hidden = self._policy.mlp_extractor
        if ppo.bfloat16:
            hidden.policy_net, hidden.value_net = _HalfPrecision(*hidden.policy_net), _HalfPrecision(*hidden.value_net)
        self._first = settings.first_policy() if isinstance(settings, RouteTraining) else None
        if self._first:
            load_actor(self._policy, self._first)
            hidden.value_net.load_state_dict(hidden.policy_net.state_dict())
        self._aids, self._cloned_at = Aids(settings), -math.inf

    @property
    def samples(self) -> int:
        return self.model.num_timesteps

    def learn(self, done: float, logger: Logger) -> float:
        if self._aids.is_cloning:
            steps, error = self._aids.clone(self._policy)
            self.model.num_timesteps, self._cloned_at = self.samples + steps, done
            logger.record("cloning/squared_error", error)
            logger.dump(self.samples)
            return math.nan
        rate, noise = schedule(self._settings.ppo, done)
        self.simulator.open_boards = self._settings.open_boards(done)
        self.model.set_logger(logger)
        self.model.lr_schedule = lambda _: rate
        self._policy.log_std.data.fill_(math.log(noise))
        warming_up = self._first and self.samples < WARM_UP_SAMPLES and done < WARM_UP_SHARE
        for part in (self._policy.features_extractor, self._policy.mlp_extractor.policy_net, self._policy.action_net):
            part.requires_grad_(not warming_up and done >= self._cloned_at + CLONED_WARM_UP_SHARE)
        self.model.learn(1, _AddRewards(self._aids), log_interval=1, reset_num_timesteps=False)
        return float(np.mean(self.model.ep_success_buffer or [0]))

    def actor(self) -> Callable[[Floats], Floats]:
        return lambda seen: self._policy.predict(seen, deterministic=True)[0]

    def export(self, path: Path, notes: dict[str, str]) -> None:
        export_policy(self._policy, path, notes, self.simulator.rigs)

    def parameters(self) -> dict[str, Any]:
        return self.model.get_parameters() | {"aids": self._aids.state_dict()}

    def restore(self, parameters: dict[str, Any], samples: int, seed: int) -> None:
        self._aids.load_state_dict(parameters.get("aids", {}), strict=False)
        self.model.set_parameters({name: value for name, value in parameters.items() if name != "aids"})
        self.model.num_timesteps = samples
        self.model.set_random_seed(seed)


def discourage_saturation(means: torch.Tensor) -> None:
    """Add the gradient of a loss on mean actions beyond the limits.

    Far beyond them, every noisy action is clipped to the same tilt, and a policy that presses the
    ball into a dead end never finds out that it could do otherwise.
    """
    if means.requires_grad:
        excess = means.detach() - means.detach().clamp(-MAX_MEAN, MAX_MEAN)
        means.register_hook(lambda gradient: gradient + excess * (2 * SATURATION_WEIGHT / excess.numel()))
