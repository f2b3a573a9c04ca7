"""What the controller tells of its runs: `run/status`, `quest/state`, its figures, and a rig's log of attempts."""

from pathlib import Path

from std_msgs.msg import String

from maze_plate_ros.control.pilot import Phase, Pilot
from maze_plate_ros.control.quest_pilot import QuestPilot
from maze_plate_ros.control.run_status import MANUAL, SHIPPED, RunStatus, file_digest
from maze_plate_ros.evaluation.attempts import attempts_path, log_attempt
from maze_plate_ros.evaluation.scores import Score, summarise
from maze_plate_ros.nodes.base import LATCHED, STREAM, PlateNode
from maze_plate_ros.paths import DATA


class Chronicle:
    def __init__(self, node: PlateNode, hardware: bool) -> None:
        self._node, self._hardware = node, hardware
        self._statuses = node.create_publisher(String, "run/status", LATCHED)
        self._scenes = node.create_publisher(String, "quest/state", STREAM)
        self._scores: list[Score] = []
        self._setup: dict[str, str] = {}
        self._told: object = None

    def note_setup(self, task: str, strategy: str, file: Path | None) -> None:
        shipped = file is not None and file.is_relative_to(DATA)
        policy = "" if not file else SHIPPED + file.name if shipped else str(file)
        digest = file_digest(file) if file else ""
        self._setup = {"task": task, "strategy": strategy, "policy": policy, "policy_sha256": digest}
        self._told = None

    def tell(self, pilot: Pilot, reason: str, by_hand: bool = False) -> None:
        """Publish the status if it has changed."""
        phase, over = MANUAL if by_hand else pilot.phase.value, pilot.phase != Phase.RUNNING
        if (phase, reason, pilot.began) != self._told:
            self._told = phase, reason, pilot.began
            ending = {"outcome": pilot.outcome, "elapsed_s": pilot.elapsed_s} if over else {}
            run: dict[str, object] = {"board": pilot.board.name, "began": pilot.began, "length_m": pilot.length_m}
            run |= {"taken_over": bool(pilot.hand), "shared": pilot.shared}
            run |= {"quest": pilot.rules} if isinstance(pilot, QuestPilot) else {}
            status = RunStatus.model_validate({"phase": phase, "reason": reason} | run | ending | self._setup)
            self._statuses.publish(String(data=status.model_dump_json()))

    def show_quest(self, pilot: Pilot) -> None:
        if isinstance(pilot, QuestPilot):
            self._scenes.publish(String(data=pilot.scene().model_dump_json()))

    def note_ending(self, pilot: Pilot) -> None:
        speed = pilot.length_m / max(pilot.elapsed_s, 0.01) if pilot.phase == Phase.SOLVED else 0.0
        self._scores.append(score := Score(pilot.board.name, pilot.outcome, pilot.elapsed_s, speed))
        self.tell(pilot, pilot.reason)
        if self._hardware:
            try:
                log_attempt(attempts_path(), score)
            except OSError as error:
                self._node.get_logger().warning(f"cannot log the attempt in {attempts_path()}: {error.strerror}")

    def figures(self, pilot: Pilot | None) -> dict[str, str]:
        run = {"phase": pilot.phase.value, "elapsed_s": round(pilot.elapsed_s, 3)} if pilot else {}
        return {name: str(value) for name, value in (run | (summarise(self._scores) if self._scores else {})).items()}
