"""Recurrent PPO for the `end_to_end` strategy, after an optional spell of imitating the hierarchical policy.

A plate whose episode ends sits out the rest of the rollout. Every sequence is then unbroken, and torch can run the
LSTM over it in one call.
"""

from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import torch
from stable_baselines3.common.logger import Logger
from torch import Tensor

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.control.grid_observation import SIZE
from maze_plate_ros.learning.learner import schedule
from maze_plate_ros.learning.model import discourage_saturation
from maze_plate_ros.learning.recurrent_network import RecurrentNetwork
from maze_plate_ros.learning.settings import GridTraining
from maze_plate_ros.learning.simulators import make_grid_simulator
from maze_plate_ros.learning.teacher import Teacher
from maze_plate_ros.tasks.following import Ending

VALUE_WEIGHT, MAX_GRADIENT = 0.05, 0.5
IMITATION_RATE = 3.0
"""Times the learning rate of PPO."""


class RecurrentLearner:
    def __init__(self, settings: GridTraining) -> None:
        torch.manual_seed(settings.seed)
        self._settings, self._ppo, self.samples = settings, settings.ppo, 0
        self.simulator = make_grid_simulator(settings, Purpose.TRAINING)
        self.simulator.open_boards = settings.open_boards(0.0)
        self.simulator.reset(settings.seed)
        self._teacher = Teacher(self.simulator) if settings.imitation else None
        self.network = RecurrentNetwork(self._ppo.layers[0], self._ppo.layers[1], self._ppo.bfloat16)
        self._optimiser = torch.optim.Adam(self.network.parameters(), eps=1e-5, fused=True)
        shape = (self._ppo.steps, self._ppo.environments)
        self._state = torch.zeros(shape[1], self.network.state_size)
        self._seen = torch.zeros(*shape, SIZE)
        self._means, self._actions, self._taught = torch.zeros(3, *shape, 2)
        self._rewards, self._values, self._live, self._going_on = torch.zeros(4, *shape)
        self._recent: deque[bool] = deque(maxlen=1000)

    def learn(self, done: float, logger: Logger) -> float:
        (rate, noise), ppo = schedule(self._ppo, done), self._ppo
        self.simulator.open_boards = self._settings.open_boards(done)
        teacher = self._teacher if done < self._settings.imitation else None
        self._optimiser.param_groups[0]["lr"] = rate * (IMITATION_RATE if teacher else 1)
        first_state, advantages = self._state, self._roll_out(noise, teacher)
        returns = advantages + self._values
        advantages = (advantages - advantages[self._live > 0].mean()) / (advantages[self._live > 0].std() + 1e-6)
        for _ in range(ppo.epochs):
            for some in torch.randperm(ppo.environments).split(ppo.batch // ppo.steps):
                means, values, _ = self.network(self._seen.index_select(1, some), first_state[some])
                discourage_saturation(means)
                if teacher:
                    loss = (means - self._taught[:, some]).square().sum(-1)
                else:
                    loss = self._surrogate(means, some, advantages[:, some], noise)
                loss = loss + VALUE_WEIGHT * (values - returns[:, some]).square()
                self._optimiser.zero_grad()
                (loss * self._live[:, some]).mean().backward()
                torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT, foreach=True)
                self._optimiser.step()
        recent = float(np.mean(self._recent or [0]))
        logger.record("rollout/success_rate", recent)
        logger.dump(self.samples)
        return recent

    def _surrogate(self, means: Tensor, some: Tensor, advantages: Tensor, noise: float) -> Tensor:
        actions, clip = self._actions[:, some], self._ppo.clip
        gain = ((actions - self._means[:, some]).square() - (actions - means).square()).sum(-1) / (2 * noise**2)
        ratio = gain.clamp(max=5).exp()
        return -torch.minimum(ratio * advantages, ratio.clamp(1 - clip, 1 + clip) * advantages)

    @torch.no_grad()
    def _roll_out(self, noise: float, teacher: Teacher | None) -> Tensor:
        """Fill the buffers, and return the advantages. The pupil drives, so that it is taught to recover."""
        simulator, ppo, weights = self.simulator, self._ppo, self._settings.rewards.weights
        seen, live = torch.from_numpy(simulator.observations)[None], np.ones(ppo.environments, bool)
        for step in range(ppo.steps):
            means, values, self._state = self.network(seen, self._state)
            self._seen[step], self._means[step], self._values[step] = seen[0], means[0], values[0]
            self._actions[step] = means[0] + noise * torch.randn_like(means[0])
            if teacher:
                self._taught[step] = torch.from_numpy(teacher.actions())
            endings = simulator.step(self._actions[step].numpy())
            self._recent.extend(endings[live & (endings > 0)] == Ending.ARRIVED)
            self._rewards[step], self._live[step] = torch.from_numpy(simulator.events @ weights), torch.tensor(live)
            live &= endings == Ending.RUNNING
            self._going_on[step] = torch.tensor(live)
        self.samples += ppo.steps * ppo.environments

        advantages, ahead = torch.zeros_like(self._rewards), torch.zeros(ppo.environments)
        next_values = self.network(seen, self._state)[1][0]
        for step in reversed(range(ppo.steps)):
            future = ppo.discount * self._going_on[step] * (next_values + ppo.gae_lambda * ahead)
            ahead = advantages[step] = self._rewards[step] + future - self._values[step]
            next_values = self._values[step]
        simulator.restart(~live)
        self._state = self._state * torch.tensor(live)[:, None]
        return advantages

    def actor(self) -> Callable[[Floats], Floats]:
        state = None

        @torch.no_grad()
        def act(seen: Floats) -> Floats:
            nonlocal state
            state = torch.zeros(len(seen), self.network.state_size) if state is None else state
            means, _, state = self.network(torch.from_numpy(seen)[None], state)
            return np.asarray(means[0].clamp(-1, 1).numpy())

        return act

    def export(self, path: Path, notes: dict[str, str]) -> None:
        self.network.export(path, notes, self.simulator.rigs)

    def parameters(self) -> dict[str, Any]:
        return {"policy": self.network.state_dict(), "policy.optimizer": self._optimiser.state_dict()}

    def restore(self, parameters: dict[str, Any], samples: int, seed: int) -> None:
        self.network.load_state_dict(parameters["policy"])
        self._optimiser.load_state_dict(parameters["policy.optimizer"])
        self.samples = samples
        torch.manual_seed(seed)
        self.simulator.reset(seed)
