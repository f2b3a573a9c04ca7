"""Today's perception and controller on a bag's images, beside what was recorded."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from maze_plate_ros.arrays import Floats, Image, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.estimator import BallState, Estimator
from maze_plate_ros.control.pilot import Pilot
from maze_plate_ros.control.pilots import make_pilot
from maze_plate_ros.control.run_status import RunStatus, file_digest
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.errors import InputError
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.recording.contents import lens_of, pixels_of, seconds
from maze_plate_ros.recording.reader import Bag
from maze_plate_ros.recording.record import STAMP_SLACK_S, Record, Run
from maze_plate_ros.recording.topics import IMAGE, RAW_IMAGE
from maze_plate_ros.rig.camera_info import calibrated_lens
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import RigFile
from maze_plate_ros.tasks.choice import board_for_task

STATUS_S = 0.05
"""`run/status` tells of a hand on the stick up to this late."""
BALL_TOLERANCE_M = 0.0005
"""Above what the images' compression causes."""


class Changes(NamedTuple):
    """What to use in place of the recording's own."""

    rig: RigFile | None = None
    strategy: str | None = None
    policy: Path | None = None


class Frame(NamedTuple):
    time: float
    ball: BallState | None
    recorded_ball: BallState | None
    tilt: Tilt | None
    recorded_tilt: Tilt | None
    """Both tilts are None outside a run."""


def replay(bag: Bag, record: Record, changes: Changes) -> Iterator[Frame]:
    """Each image that perception got to. The ball goes where it went, whatever today's controller says.

    Where today's perception agrees with the recording, the controller gets the recorded state, so that the noise of
    compression does not pass for a change in it.
    """
    if not (changes.rig or record.rigs.values):
        raise InputError(f"{bag.path}: the bag does not say which rig it is of. Name one with --rig.")
    if not bag.names & {IMAGE, RAW_IMAGE}:
        raise InputError(f"{bag.path}: the bag holds no camera images. `maze-plate report` needs none.")
    posed = {seconds(entry.message.header.stamp) for entry in bag.entries(["plate/pose"])} | record.states.keys()
    senses, hands = _Senses(record, changes), _Hands(record, changes)
    unimaged = sorted(record.states, reverse=True)
    for entry in bag.entries([RAW_IMAGE if RAW_IMAGE in bag.names else IMAGE, "camera/camera_info"]):
        time = seconds(entry.message.header.stamp)
        if entry.name == "camera/camera_info":
            senses.lens = lens_of(entry.message) if entry.message.k[0] else senses.lens
        elif time in posed and (lens := senses.lens_at(time)):
            while unimaged and unimaged[-1] <= time:
                if (missed := unimaged.pop()) < time:  # The recorder dropped its image, so the record stands in.
                    hands.answer(record.states[missed])
            ball, recorded = senses.see(time, pixels_of(entry.message).copy(), lens), record.states.get(time)
            agree = ball and recorded and math.dist(ball.position, recorded.position) <= BALL_TOLERANCE_M
            tilt = hands.answer(taken) if (taken := recorded if agree else ball) else None
            yield Frame(time, ball, recorded, tilt, record.commands[time].tilt if tilt else None)


def recorded_policy(status: RunStatus) -> Path | None:
    """The run's own file, if it is still there as it was. Otherwise the shipped one serves."""
    path = Path(status.policy)
    return path if status.policy and path.is_file() and file_digest(path) == status.policy_sha256 else None


def _setup(status: RunStatus) -> object:
    return status.strategy, status.quest


class _Senses:
    def __init__(self, record: Record, changes: Changes) -> None:
        self._record, self._rig_file, self._estimator = record, changes.rig, Estimator()
        self.lens: Lens | None = None
        self._tracker: Tracker | None = None

    def lens_at(self, time: float) -> Lens | None:
        return self.lens or calibrated_lens(self._rig_file or self._record.rigs.at(time))

    def see(self, time: float, image: Image, lens: Lens) -> BallState | None:
        file, size = self._rig_file or self._record.rigs.at(time), self._record.boards.at(time).size
        lens, tracker = lens.for_image(*image.shape[1::-1]), self._tracker
        if not (tracker and tracker.rig.file is file and (tracker.rig.board_size, tracker.lens) == (size, lens)):
            self._tracker = tracker = Tracker(Rig(file, size), lens)
        sighting = tracker.track(image)
        return self._estimator.update(time, sighting.ball, sighting.tilt) if sighting and sighting.ball else None


class _Hands:
    """The pilot, started and stopped as the recorded one was."""

    def __init__(self, record: Record, changes: Changes) -> None:
        self._record, self._changes = record, changes
        self._pilot: Pilot | None = None
        self._board: Board | None = None
        self._run: Run | None = None
        self._route: Floats | None = None

    def answer(self, ball: BallState) -> Tilt | None:
        """None outside a run, while a person steers, and for a state that the recorded controller never got."""
        record, time = self._record, ball.time
        run = None if (index := record.run_at(time)) is None else record.runs[index]
        if not (run and run.began < time and record.plans.values and time in record.commands):
            return None
        heard = record.commands[time].received
        pilot, route = self._pilot_for(run, record.boards.at(heard)), record.plans.at(heard)
        if route is not self._route:
            self._route = route
            pilot.set_route(route)
        if run is not self._run:
            self._run = run
            pilot.stop()
            pilot.answer(ball._replace(time=time - STAMP_SLACK_S), time)
            pilot.start(time)
        if by_hand := record.statuses.values and record.statuses.at(heard + STATUS_S).taken_over:
            pilot.take_over(record.commands[time].tilt)
        elif pilot.hand:
            pilot.start(heard)
        tilt = pilot.answer(ball, heard)
        return None if by_hand else tilt

    def _pilot_for(self, run: Run, board: Board) -> Pilot:
        pilot, changes, status = self._pilot, self._changes, run.status
        if pilot and self._board is board and self._run and _setup(self._run.status) == _setup(status):
            return pilot
        self._board, board = board, board_for_task(board, status.task, status.quest)
        rig, name = Rig(changes.rig or self._record.rigs.at(run.began), board.size), changes.strategy or status.strategy
        policy = changes.policy or (recorded_policy(status) if name == status.strategy else None)
        strategy, self._route = make_strategy(name, board, rig, policy), None
        if pilot and run is self._run:
            pilot.change_board(board, strategy)
        else:
            self._pilot = pilot = make_pilot(board, rig, strategy, math.inf, finishes=status.phase == "solved")
        return pilot
