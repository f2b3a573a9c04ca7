"""A route follower with no learning: pure pursuit on the state predicted past the delay."""

import math
from pathlib import Path

import numpy as np
from pydantic import Field

from maze_plate_ros.arrays import Floats, Record, Tilt, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.observation import (
    AHEAD,
    HOLES,
    RANGE_M,
    RAYS,
    RIG,
    ROUTE,
    SLOPE,
    SLOPE_RATE,
    VELOCITY,
)
from maze_plate_ros.control.observer import Observer
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Document, Settings, parse_yaml, read_text
from maze_plate_ros.paths import CONFIG
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rolling import ROLLING_GRAVITY


class Gains(Settings):
    """The bounds are also the range that the optimiser searches."""

    top_speed_mps: float = Field(ge=0.05, le=0.6)
    corner_speed_mps: float = Field(ge=0.0, le=0.3)
    braking_mps2: float = Field(ge=0.02, le=1.5)
    pursuit_m: float = Field(ge=0.003, le=0.03)
    """How far ahead on the route a resting ball aims."""
    pursuit_s: float = Field(ge=0.0, le=0.3)
    """The aim point moves ahead by the distance covered in this time."""
    velocity_gain_hz: float = Field(ge=1.0, le=30.0)
    lead_s: float = Field(ge=0.0, le=0.25)
    """Allows for the servo's own response, by acting on the velocity this much later."""
    rate_damping_s: float = Field(ge=0.0, le=0.15)
    hole_speed_mps: float = Field(ge=0.02, le=0.2)
    hole_pursuit_m: float = Field(ge=0.003, le=0.03)


class GainsFile(Document):
    delay_s: float
    """Of the rig that the gains were tuned on."""
    gains: Gains


GAINS = np.dtype([(name, float) for name in Gains.model_fields])


class ClassicalStrategy(Observer):
    def __init__(self, board: Board, rig: Rig, policy: Path | None = None) -> None:
        """`policy` is a gains file. By default, the shipped one that was tuned nearest the rig's delay."""
        super().__init__(board, rig)
        if policy and policy.suffix == ".onnx":
            raise InputError(f"{policy}: the classical strategy takes a gains file from `maze-plate tune`.")
        paths = [policy] if policy else sorted((CONFIG / "gains").glob("*.yaml"))
        files = {path: parse_yaml(read_text(path), GainsFile, str(path)) for path in paths}
        self.file = min(files, key=lambda path: abs(files[path].delay_s - rig.file.camera.delay_s))
        self._gains = new_record(GAINS)
        for name, value in files[self.file].gains:
            self._gains[name] = value

    def steer(self, ball: BallState) -> Tilt:
        self.look(ball)
        return self.commit_nudged(ball, *pursue(self.observation, self._gains))


@kernel
def _route_point(seen: Floats, ahead_m: float) -> tuple[float, float]:
    steps, k = min(ahead_m / ROUTE_SPACING_M, AHEAD[-1]), 1
    while AHEAD[k] < steps:
        k += 1
    back, at = (AHEAD[k] - steps) / (AHEAD[k] - AHEAD[k - 1]), ROUTE + 2 * k
    return seen[at] + back * (seen[at - 2] - seen[at]), seen[at + 1] + back * (seen[at - 1] - seen[at + 1])


@kernel
def _safe_speed(seen: Floats, gains: Record, heading_x: float, heading_y: float) -> float:
    """The highest speed from which the ball can brake for every bend that it sees, and for the route's end."""
    speed = gains["top_speed_mps"]
    for k in range(len(AHEAD) - 1):
        at = ROUTE + 2 * k
        dx, dy = seen[at + 2] - seen[at], seen[at + 3] - seen[at + 1]
        bend = min(1 - (dx * heading_x + dy * heading_y) / (math.sqrt(dx * dx + dy * dy) + 1e-9), 1.0)
        there = gains["corner_speed_mps"] / math.sqrt(max(bend, 1e-6))
        speed = min(speed, math.sqrt(there * there + 2 * gains["braking_mps2"] * AHEAD[k] * ROUTE_SPACING_M))
    return float(speed)


@kernel
def pursue(seen: Floats, gains: Record) -> tuple[float, float]:
    """The action for one observation."""
    vx = seen[VELOCITY] + gains["lead_s"] * ROLLING_GRAVITY * seen[SLOPE]
    vy = seen[VELOCITY + 1] + gains["lead_s"] * ROLLING_GRAVITY * seen[SLOPE + 1]
    near_hole = seen[HOLES : HOLES + RAYS].min() < 0.99 * RANGE_M
    pursuit = gains["pursuit_m"] + gains["pursuit_s"] * math.sqrt(vx * vx + vy * vy)
    aim_x, aim_y = _route_point(seen, gains["hole_pursuit_m"] if near_hole else pursuit)
    distance = math.sqrt(aim_x * aim_x + aim_y * aim_y) + 1e-9
    speed = max(_safe_speed(seen, gains, aim_x / distance, aim_y / distance), 0.02)
    if near_hole:
        speed = min(speed, gains["hole_speed_mps"])
    gain = gains["velocity_gain_hz"] / ROLLING_GRAVITY
    forward = gain * (speed * aim_x / distance - vx) - gains["rate_damping_s"] * seen[SLOPE_RATE]
    sideways = gain * (speed * aim_y / distance - vy) - gains["rate_damping_s"] * seen[SLOPE_RATE + 1]
    return forward / seen[RIG + 2], sideways / seen[RIG + 2]
