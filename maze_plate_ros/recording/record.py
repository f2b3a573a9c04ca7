"""All that a bag says, but for its images, as plain values."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from maze_plate_ros.arrays import Floats, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import parse_board_file
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import parse_yaml
from maze_plate_ros.recording.contents import ball_of, points_of, seconds, tilt_of
from maze_plate_ros.recording.reader import Bag, Entry
from maze_plate_ros.rig.rig_file import RigFile
from maze_plate_ros.tasks.game import Scene

STAMP_SLACK_S = 1e-4

Value = TypeVar("Value")


class History(Generic[Value]):
    """The values that a latched topic has had."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.values: list[Value] = []

    def add(self, time: float, value: Value) -> None:
        self.times.append(time)
        self.values.append(value)

    def at(self, time: float) -> Value:
        """Before the first value, that one: it was latched before the recording began."""
        return self.values[max(bisect_right(self.times, time) - 1, 0)]

    def during(self, start: float, end: float) -> list[Value]:
        first = max(bisect_right(self.times, start) - 1, 0)
        return self.values[first : max(bisect_right(self.times, end), first + 1)]


class Command(NamedTuple):
    received: float
    tilt: Tilt


class Complaint(NamedTuple):
    time: float
    node: str
    message: str


class Run(NamedTuple):
    status: RunStatus
    """The last that was said of it."""
    began: float
    ended: float
    """Stamps of frames."""


@dataclass
class Record:
    boards: History[Board] = field(default_factory=History)
    rigs: History[RigFile] = field(default_factory=History)
    plans: History[Floats] = field(default_factory=History)
    statuses: History[RunStatus] = field(default_factory=History)
    scenes: History[Scene] = field(default_factory=History)
    states: dict[float, BallState] = field(default_factory=dict)
    commands: dict[float, Command] = field(default_factory=dict)
    """Both by their stamps."""
    complaints: list[Complaint] = field(default_factory=list)

    @classmethod
    def of(cls, bag: Bag) -> "Record":
        record, said = cls(), dict[str, str]()
        names = ["board/description", "rig/description", "plan", "run/status", "ball/state", "plate/command"]
        for entry in bag.entries([*names, "quest/state", "diagnostics"]):
            try:
                record._take(entry, said)
            except InputError as error:
                raise InputError(f"{bag.path}: {error}") from None
        if not record.boards.values:
            raise InputError(f"{bag.path}: its board/description is not a std_msgs/String.")
        return record

    def _take(self, entry: Entry, said: dict[str, str]) -> None:
        name, time, message = entry
        if name == "ball/state":
            self.states[seconds(message.header.stamp)] = ball_of(message)
        elif name == "plate/command" and (tilt := tilt_of(message)):
            self.commands[seconds(message.header.stamp)] = Command(time, (float(tilt[0]), float(tilt[1])))
        elif name == "board/description":
            self.boards.add(time, parse_board_file(message.data, name))
        elif name == "rig/description":
            self.rigs.add(time, parse_yaml(message.data, RigFile, name))
        elif name == "plan":
            self.plans.add(time, points_of(message))
        elif name == "run/status":
            self.statuses.add(time, RunStatus.parse(message.data))
        elif name == "quest/state":
            self.scenes.add(time, parse_yaml(message.data, Scene, name))
        elif name == "diagnostics":
            for status in message.status:
                if status.level and said.get(status.name) != status.message:
                    self.complaints.append(Complaint(time, status.name.rpartition("/")[2], status.message))
                said[status.name] = status.message

    def stamps_in(self, run: Run) -> list[float]:
        """Of the ball's states."""
        stamps = self._stamps
        return stamps[bisect_left(stamps, run.began) : bisect_right(stamps, run.ended + STAMP_SLACK_S)]

    def run_at(self, time: float) -> int | None:
        """The index of the run that holds this stamp."""
        index = bisect_right(self.runs, time, key=lambda run: run.began) - 1
        return index if index >= 0 and time <= self.runs[index].ended + STAMP_SLACK_S else None

    @cached_property
    def _stamps(self) -> list[float]:
        return sorted(self.states)

    @cached_property
    def runs(self) -> list[Run]:
        """A bag without the controller's word on them counts as one run, from the first tilt to the last."""
        last = max(self.states, default=0.0)
        statuses: dict[float, RunStatus] = {}
        for status in self.statuses.values:
            if status.began and (status.began not in statuses or statuses[status.began].phase == "running"):
                statuses[status.began] = status
        runs = [
            Run(status, began, last if status.phase == "running" else began + status.elapsed_s)
            for began, status in statuses.items()
        ]
        if not self.statuses.values and (tilted := [at for at, command in self.commands.items() if any(command.tilt)]):
            status = RunStatus(phase="unknown", reason="the bag does not say how it ended", strategy="hierarchical")
            runs = [Run(status, min(tilted) - 1e-3, max(tilted))]
        first = min(self.states, default=np.inf)
        return sorted((run for run in runs if run.ended >= first), key=lambda run: run.began)
