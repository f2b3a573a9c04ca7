"""A trained policy, run by ONNX Runtime."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.board import Board
from maze_plate_ros.control.observation import CENTRE, OBSERVATION_VERSION, SPREAD
from maze_plate_ros.control.suitability import check_suits
from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import POLICIES
from maze_plate_ros.rig.rig import Rig

POLICY_FORMAT = 1
INPUT, OUTPUT = "observation", "action"
STATE, NEXT_STATE = "state", "next_state"
MAX_POLICY_BYTES = 256 * 2**20


class PolicyKind(NamedTuple):
    name: str
    """Also that of the shipped policy and of its training file."""
    options: str
    """What `evaluate` needs to be told to run it."""
    centre: Floats
    spread: Floats
    """Typical of each value of its observation."""
    recurrent: bool = False
    picture: tuple[int, int, int] = (0, 0, 0)
    """Where in the observation a square map begins, its channels and its side."""

    @property
    def shipped(self) -> Path:
        return POLICIES / f"{self.name}.onnx"

    @property
    def pixels(self) -> slice:
        first, channels, side = self.picture
        return slice(first, first + channels * side**2)


FOLLOWING = PolicyKind("maze", "", CENTRE, SPREAD)


class Policy:
    """Maps rows of observations in SI units to forward and sideways slopes, as shares of the tilt limit."""

    def __init__(self, path: Path, kind: PolicyKind = FOLLOWING) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        if not path.is_file():
            raise InputError(f"{path}: no such policy file.")
        if path.stat().st_size > MAX_POLICY_BYTES:
            raise InputError(f"{path}: too large for a policy; the limit is {MAX_POLICY_BYTES >> 20} MiB.")
        try:
            self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        except Exception:  # ONNX Runtime's error types share no base class.
            raise InputError(f"{path}: not a readable ONNX file.") from None
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        self._check(path, kind)

    @classmethod
    def suited(cls, path: Path | None, kind: PolicyKind, board: Board, rig: Rig) -> "Policy":
        """The policy at `path`, or else the shipped one, provided that it was made for this board and rig."""
        policy = cls(path or kind.shipped, kind)
        check_suits(path or kind.shipped, policy.metadata, board, rig.file, kind.name)
        return policy

    def __call__(self, observations: Floats) -> Floats:
        return np.asarray(self._session.run([OUTPUT], {INPUT: observations})[0])

    def bind(self, observation: Floats, action: Floats) -> "BoundPolicy":
        """Wire the policy to two arrays of one row each."""
        return BoundPolicy(self._session, observation, action)

    def _check(self, path: Path, kind: PolicyKind) -> None:
        advice = f"Train one with `maze-plate train {kind.name} --run-id ID`, or use the shipped policy."
        version = self.metadata.get("observation_version")
        if version is None:
            raise InputError(f"{path}: not a maze_plate_ros policy, as it names no observation version. {advice}")
        if version != str(OBSERVATION_VERSION):
            raise InputError(
                f"{path}: the policy was made for observation version {version:.20}, "
                f"and this release gives version {OBSERVATION_VERSION}. {advice}"
            )
        if self.metadata.get("format") != str(POLICY_FORMAT):
            raise InputError(f"{path}: the policy's file format is not {POLICY_FORMAT}. Upgrade maze_plate_ros.")
        if (name := self.metadata.get("kind", FOLLOWING.name)) != kind.name:
            raise InputError(
                f"{path}: this is a policy for {name:.20}, and the run needs one for {kind.name}. {advice}"
            )
        ports = [(p.name, p.type, p.shape[1:]) for p in self._session.get_inputs() + self._session.get_outputs()]
        wanted = [(INPUT, [len(kind.centre)]), (OUTPUT, [2])]
        if kind.recurrent and len(ports) > 1 and [type(side) for side in ports[1][2]] == [int]:
            wanted = [wanted[0], (STATE, ports[1][2]), wanted[1], (NEXT_STATE, ports[1][2])]
        if ports != [(name, "tensor(float)", shape) for name, shape in wanted]:
            raise InputError(f"{path}: the network does not map {len(kind.centre)} observations to 2 actions. {advice}")


class BoundPolicy:
    """A policy that reads and writes fixed arrays, so a step copies nothing but a recurrent policy's state."""

    def __init__(self, session: onnxruntime.InferenceSession, observation: Floats, action: Floats) -> None:
        self._session, self._binding = session, session.io_binding()
        inputs, outputs = {INPUT: observation}, {OUTPUT: action}
        self._states = [np.zeros((2, 1, port.shape[1]), np.float32) for port in session.get_inputs()[1:]]
        for state in self._states:
            inputs[STATE], outputs[NEXT_STATE] = state
        self._arrays = inputs | outputs
        for name, array in self._arrays.items():
            bind = self._binding.bind_input if name in inputs else self._binding.bind_output
            bind(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)

    def forget(self) -> None:
        for state in self._states:
            state[:] = 0.0

    def run(self) -> None:
        self._session.run_with_iobinding(self._binding)
        for state in self._states:
            state[0] = state[1]
