"""Adds the controller's solved runs to a file of demonstrations."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from maze_plate_ros.control.demonstrations import add_episodes
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.pilot import Phase, Pilot
from maze_plate_ros.control.scribe import Demonstration, Scribe, make_scribe
from maze_plate_ros.errors import InputError
from maze_plate_ros.nodes.base import PlateNode
from maze_plate_ros.rig.rig import Rig


class Demonstrator:
    def __init__(self, node: PlateNode, task: str, file: str) -> None:
        self._log, self._task, self._path = node.get_logger(), task, Path(file).expanduser()
        self._writer = ThreadPoolExecutor(1)
        """Python waits for it at exit, so a run that has finished is kept."""
        self._scribe: Scribe | None = None

    def use_pilot(self, pilot: Pilot, rig: Rig) -> None:
        self._scribe = make_scribe(pilot.board, rig)
        self._scribe.rehearse(pilot)

    def note(self, pilot: Pilot, ball: BallState) -> None:
        if self._scribe:
            self._scribe.note(pilot, ball)

    def note_ending(self, pilot: Pilot) -> None:
        if self._scribe and pilot.phase == Phase.SOLVED:
            self._writer.submit(self._save, self._scribe.demonstration())

    def _save(self, episode: Demonstration) -> None:
        try:
            self._log.info(f"demonstration {add_episodes(self._path, self._task, [episode])} is in {self._path}")
        except InputError as error:
            self._log.error(f"the demonstration is not kept: {error}")
