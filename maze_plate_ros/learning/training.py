"""The training loop: learn, validate, keep the best policy, and save so that the run can resume."""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import NamedTuple, cast

import torch
from stable_baselines3.common.logger import Logger, configure

from maze_plate_ros.board.generators import Purpose
from maze_plate_ros.control.observation import OBSERVATION_VERSION
from maze_plate_ros.control.suitability import scope_note
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import dump_yaml, replacing
from maze_plate_ros.learning.learner import Learner
from maze_plate_ros.learning.model import FeedForwardLearner
from maze_plate_ros.learning.recurrent import RecurrentLearner
from maze_plate_ros.learning.run_folder import RunFolder
from maze_plate_ros.learning.settings import Aided, GridTraining, RouteTraining, Training
from maze_plate_ros.learning.simulators import make_simulator
from maze_plate_ros.sim.trial import run_trial
from maze_plate_ros.tasks.following import Ending

CHECKPOINT_FORMAT = 1
VALIDATION_STEPS = 2400
VALIDATIONS = 20
"""At most, in a run. Each comes with a save."""
SAVE_EVERY_S = 30.0


@dataclass
class Record:
    """How far a run has come, and how well its best policy validated."""

    samples: int = 0
    seconds: float = 0.0
    success_rate: float = -1.0
    speed_mps: float = 0.0
    stray_rate: float = 0.0

    @property
    def merit(self) -> float:
        """1% of runs is worth 1 cm/s. Straying counts for little, since a real run would get a new route."""
        return self.success_rate + 0.9 * self.stray_rate + self.speed_mps


class Update(NamedTuple):
    done: float
    samples: int
    recent_success_rate: float


def make_learner(settings: Training) -> Learner:
    return (
        FeedForwardLearner(settings) if isinstance(settings, Aided) else RecurrentLearner(cast(GridTraining, settings))
    )


class Trainer:
    def __init__(self, settings: Training, folder: RunFolder, minutes: float | None = None) -> None:
        """`minutes` replaces the training file's budget. The budget covers set-up and earlier sittings."""
        self._began = time.monotonic()
        self._settings, self._folder = settings, folder
        self._samples = None if minutes else settings.samples
        self._seconds = 60 * (minutes or settings.minutes)
        self.learner = make_learner(settings)
        self.record = Record()
        self._validation = make_simulator(settings, Purpose.VALIDATION)
        alone = isinstance(settings, RouteTraining) and settings.board and next(settings.make_boards(Purpose.TRAINING))
        scope = scope_note(settings.rigs.read(), settings.rigs.spread, alone or None)
        self._notes = {"kind": settings.kind.name, "scope": scope, "training": dump_yaml(settings.model_dump())}
        if folder.checkpoint.exists():
            self._restore()

    @property
    def done(self) -> float:
        """The share of the budget that is spent."""
        if self._samples:
            return min(self.learner.samples / self._samples, 1.0)
        return min((time.monotonic() - self._began) / self._seconds, 1.0)

    def run(self, report: Callable[[Update], None], interrupted: Callable[[], bool]) -> Record:
        learner, saved, validated = self.learner, time.monotonic(), -1.0
        logger = configure(str(self._folder.path / "tensorboard"), ["tensorboard"])
        if not learner.samples and isinstance(self._settings, RouteTraining) and self._settings.start_from:
            self._keep_if_best(logger)  # The run can then never end with a worse policy than it was given.
        while True:
            recent = learner.learn(self.done, logger)
            report(Update(self.done, learner.samples, recent))
            last = self.done >= 1 or interrupted()
            if last or time.monotonic() - saved > SAVE_EVERY_S:
                if last or self.done >= validated + 1 / VALIDATIONS:
                    validated = self.done
                    self._keep_if_best(logger)
                self._save()
                saved = time.monotonic()
            if last:
                logger.dump(learner.samples)
                logger.close()
                return self.record

    def _keep_if_best(self, logger: Logger) -> None:
        trial = run_trial(self._validation, self.learner.actor(), 0, VALIDATION_STEPS)
        strayed = float((trial.endings == Ending.STRAYED).mean())
        result = Record(success_rate=float(trial.solved.mean()), speed_mps=trial.mean_speed_mps, stray_rate=strayed)
        logger.record("validation/success_rate", result.success_rate)
        logger.record("validation/speed_mps", result.speed_mps)
        if result.merit >= self.record.merit:
            self.record = result
            self.learner.export(self._folder.policy, self._notes | {"samples": str(self.learner.samples)})

    def _save(self) -> None:
        self.record.samples, self.record.seconds = self.learner.samples, time.monotonic() - self._began
        content = {
            "versions": [CHECKPOINT_FORMAT, OBSERVATION_VERSION],
            "parameters": self.learner.parameters(),
            "record": asdict(self.record),
        }
        with replacing(self._folder.checkpoint) as scratch:
            torch.save(content, scratch)

    def _restore(self) -> None:
        path = self._folder.checkpoint
        try:
            content = torch.load(path, weights_only=True)
        except Exception:  # Torch raises a different type for each kind of damage.
            raise InputError(f"{path}: the checkpoint is damaged, so the run cannot resume.") from None
        if content["versions"] != [CHECKPOINT_FORMAT, OBSERVATION_VERSION]:
            raise InputError(f"{path}: the checkpoint was made for another observation version.")
        self.record = Record(**content["record"])
        seed = (self._settings.seed + self.record.samples) % 2**31
        self.learner.restore(content["parameters"], self.record.samples, seed)
        finished = self.record.samples >= self._samples if self._samples else self.record.seconds >= self._seconds
        if finished:
            raise InputError(
                f"this run has finished, after {self.record.seconds / 60:.1f} minutes. "
                "To train it further, give a larger total with --minutes."
            )
        self._began -= self.record.seconds
