"""Whether a policy was made for this rig and this board. Its metadata says what it was trained on."""

import hashlib
import shlex
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.board_file import format_board_file
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Settings, dump_yaml, parse_yaml
from maze_plate_ros.rig.rig_file import CALIBRATED, RigFile, read_rig_file


class _Limit(NamedTuple):
    spreads: float
    """How much of a training file's `spread` applies to the setting."""
    below: bool
    above: bool
    """The sides on which a rig is refused. On the other it is a better rig than any in training."""


_LIMITS = {
    "camera.delay_s": _Limit(1, below=False, above=True),
    "camera.frame_hz": _Limit(1, below=True, above=False),
    "servo.backlash_deg": _Limit(1, below=False, above=True),
    "servo.response_rad_s": _Limit(1, below=True, above=False),
    "urdf.max_rate_deg_s": _Limit(1, below=True, above=False),
    "urdf.max_tilt_deg": _Limit(0.5, below=True, above=True),
    "ball.breakaway_deg": _Limit(1, below=False, above=True),
}
MEANWHILE = "Meanwhile the classical strategy needs no training: --strategy classical, or strategy:=classical."


class _Scope(Settings):
    rigs: dict[str, tuple[float, float]] = {}
    board: str | None = None
    board_digest: str | None = None


def _value(file: RigFile, setting: str) -> float:
    section, name = setting.split(".")
    return float(getattr(getattr(file, section), name))


def _digest(board: Board) -> str:
    """Of the geometry alone, so that a board may be renamed or given another start."""
    geometry = replace(board, name="", start=None, goals=())
    return hashlib.sha256(format_board_file(geometry).encode()).hexdigest()[:16]


def _rig_argument(rig: RigFile) -> str:
    """The name that opens this rig, if one does."""
    for name in (rig.name, CALIBRATED):
        with suppress(InputError):
            if read_rig_file(name) == rig:
                return name
    return "RIG_FILE"


def scope_note(files: Sequence[RigFile], spread: float, board: Board | None) -> str:
    """The `scope` metadata of a policy that trains on these rigs, and perhaps on one board alone."""
    rigs = {}
    for setting, limit in _LIMITS.items():
        values, share = [_value(file, setting) for file in files], limit.spreads * spread
        rigs[setting] = [round(min(values) * (1 - share), 9), round(max(values) * (1 + share), 9)]
    return dump_yaml({"rigs": rigs} | ({"board": board.name, "board_digest": _digest(board)} if board else {}))


def _scope(path: Path, metadata: Mapping[str, str]) -> _Scope:
    """A policy that does not state one may be used anywhere."""
    return parse_yaml(metadata.get("scope", "rigs: {}"), _Scope, f"{path}, its scope")


def trained_ranges(path: Path, metadata: Mapping[str, str]) -> dict[str, tuple[float, float]]:
    return _scope(path, metadata).rigs


def check_suits(path: Path, metadata: Mapping[str, str], board: Board, rig: RigFile, training_file: str) -> None:
    """Refuse a policy outside its scope. `training_file` is the shipped one that makes its kind of policy."""
    scope = _scope(path, metadata)
    for_rig = f"--rig {shlex.quote(_rig_argument(rig))}"
    practice = f"`maze-plate practice BOARD_FILE {for_rig} --minutes 10 -o practised.onnx`"
    if scope.board_digest not in (None, _digest(board)):
        raise InputError(
            f"{path} practised on another layout than this board's, under the name '{scope.board}'. Leave the policy "
            f"out to use the general one, or make one for this board with {practice}. {MEANWHILE}"
        )
    for setting, limit in _LIMITS.items():
        value = _value(rig, setting)
        low, high = scope.rigs.get(setting, (value, value))
        if (limit.below and value < low - 1e-6) or (limit.above and value > high + 1e-6):
            command = practice if scope.board else f"`maze-plate train {training_file} {for_rig} --run-id mine`"
            raise InputError(
                f"{path} was trained for a {setting} of {low:g} to {high:g}, and the rig '{rig.name}' has {value:g}. "
                f"Make a policy for this rig with {command}. {MEANWHILE}"
            )
