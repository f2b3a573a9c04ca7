"""The PyBullet world: the rig's URDF, a board and a ball, moved by the servo and delay model."""

import math
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from maze_plate_ros.arrays import Point, Record, Tilt, Vector, new_record
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.surroundings import Surroundings, hole_gap
from maze_plate_ros.compiled import kernel
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.dynamics import GRAVITY, SOLID_SPHERE_FACTOR
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rolling import resistance, rolling_acceleration
from maze_plate_ros.rig.servo import ACTUATOR, reset_actuator, send_command, step_actuator
from maze_plate_ros.rig.urdf import JOINTS, plate_rotation
from maze_plate_ros.sim.bodies import physics_urdf
from maze_plate_ros.sim.bullet import pybullet

TICK_S = 1 / 240
SUBSTEPS = 4
BALL_KG = 0.007
MOTOR_TORQUE = 1e4
GONE_RADII = 2.5
"""A ball that has sunk this far is out of sight, and stays where it is."""


class Truth(NamedTuple):
    """The true state, for scoring and display only. The ball is in the board frame; z is 0 on the floor."""

    time: float
    x: float
    y: float
    z: float
    roll: float
    pitch: float
    vx: float
    vy: float


class World:
    def __init__(self, board: Board, rig: Rig) -> None:
        self._board, self._rig, self._dynamics = board, rig, rig.dynamics
        self._tiles, self._capsules = Surroundings.of(board)
        self._actuator = new_record(ACTUATOR)
        self._plate = self._actuator["servo"]["plate"]
        self._client = pybullet.connect(pybullet.DIRECT)
        pybullet.setPhysicsEngineParameter(
            enableFileCaching=0,
            restitutionVelocityThreshold=0.01,
            contactERP=0.02,  # The default pushes a ball out of a wall so hard that it doubles the rebound.
            contactSlop=0.0,
            solverResidualThreshold=1e-12,
            numSolverIterations=20,
            deterministicOverlappingPairs=1,
            physicsClientId=self._client,
        )
        self._tick_s = 0.0
        self._load_plate()
        self._load_ball()
        self.reset()

    def _load_plate(self) -> None:
        client, file = self._client, self._rig.file
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rig.urdf")
            path.write_text(physics_urdf(self._board, self._rig), "utf-8")
            flags = pybullet.URDF_USE_INERTIA_FROM_FILE | pybullet.URDF_USE_IMPLICIT_CYLINDER
            self._body = pybullet.loadURDF(
                str(path), -self._rig.mechanism.pivot_in_base, useFixedBase=True, flags=flags, physicsClientId=client
            )
        joints = [
            pybullet.getJointInfo(self._body, i, client) for i in range(pybullet.getNumJoints(self._body, client))
        ]
        self._joints = [next(joint[0] for joint in joints if joint[1] == name.encode()) for name in JOINTS]
        links = {joint[12].decode(): joint[0] for joint in joints}
        self._floor, self._hole_edges = links["plate"], links["hole_edges"]
        surfaces = {
            self._floor: (file.ball.floor_friction, 0.0),
            self._hole_edges: (file.ball.floor_friction, 0.0),
            links["board"]: (file.walls.friction, file.walls.restitution),
        }
        for link, (friction, restitution) in surfaces.items():
            pybullet.changeDynamics(
                self._body, link, lateralFriction=friction, restitution=restitution, physicsClientId=client
            )

    def _load_ball(self) -> None:
        """PyBullet multiplies the two bodies' friction and restitution, so the ball's are 1."""
        client = self._client
        shape = pybullet.createCollisionShape(pybullet.GEOM_SPHERE, self._rig.ball_radius_m, physicsClientId=client)
        self._ball = pybullet.createMultiBody(BALL_KG, shape, useMaximalCoordinates=True, physicsClientId=client)
        pybullet.changeDynamics(
            self._ball, -1, lateralFriction=1, restitution=1, linearDamping=0, angularDamping=0, physicsClientId=client
        )

    def reset(self, rng: np.random.Generator | None = None) -> None:
        """Level the plate and rest the ball at the start. `rng` draws the level error and the servo's phase.

        The level error tilts gravity, as a crooked table does, so the camera cannot see it either.
        """
        roll, pitch, phase = rng.uniform([-1, -1, 0], 1).tolist() if rng else (0.0, 0.0, 0.0)
        limit = float(self._dynamics["level_error"])
        self.level_error: Tilt = (roll * limit, pitch * limit)
        pybullet.setGravity(*(-GRAVITY * plate_rotation(self.level_error)[2]), self._client)
        reset_actuator(self._actuator, phase * self._dynamics["servo_period"])
        for joint in self._joints:
            pybullet.resetJointState(self._body, joint, 0.0, 0.0, self._client)
        self._angles: Tilt = (0.0, 0.0)
        self._rates: Tilt = (0.0, 0.0)
        self.place_ball(self._board.ends()[0])

    def change_board(self, board: Board) -> None:
        """Swap the walls and holes under the ball, which rolls on. The size must stay."""
        if board.size != self._board.size:
            raise InputError(f"{board.name} is not the size of the board on the plate.")
        self._board = replace(board, start=board.start or self._board.start)
        self._tiles, self._capsules = Surroundings.of(board)
        pybullet.removeBody(self._body, self._client)
        self._load_plate()
        for joint, angle, rate in zip(self._joints, self._angles, self._rates, strict=True):
            pybullet.resetJointState(self._body, joint, angle, rate, self._client)
        self._support(self._in_hole)

    def place_ball(self, position: Point, velocity: Point = (0.0, 0.0)) -> None:
        """Put the ball on the floor, rolling at `velocity`."""
        radius, rotation = self._rig.ball_radius_m, plate_rotation(self._angles)
        centre = rotation @ (np.array([*position, radius]) - self._rig.mechanism.pivot_in_board)
        spin = rotation @ (-velocity[1], velocity[0], 0) / radius
        pybullet.resetBasePositionAndOrientation(self._ball, centre, (0, 0, 0, 1), self._client)
        pybullet.resetBaseVelocity(self._ball, rotation @ (*velocity, 0), spin, self._client)
        self._support(in_hole=False)
        self._read(with_ball=True)

    def command(self, exposure_time: float, tilt: Tilt) -> None:
        """Answer the frame of `exposure_time`. The servo hears of it one delay after that, or now if that is past."""
        send_command(self._actuator, self._dynamics, exposure_time, *tilt)

    def advance(self, duration_s: float) -> list[Truth]:
        """Run the physics, and return the state after each of its ticks."""
        ticks = max(math.ceil(duration_s / TICK_S - 1e-6), 1)
        if duration_s / ticks != self._tick_s:
            self._tick_s = duration_s / ticks
            pybullet.setPhysicsEngineParameter(self._tick_s, numSubSteps=SUBSTEPS, physicsClientId=self._client)
        return [self._tick(self._tick_s) for _ in range(ticks)]

    def close(self) -> None:
        pybullet.disconnect(self._client)

    def _tick(self, dt: float) -> Truth:
        client, truth = self._client, self.truth
        step_actuator(self._actuator, self._dynamics, dt)
        roll, pitch = self._plate.tolist()
        self._rates = ((roll - self._angles[0]) / dt, (pitch - self._angles[1]) / dt)
        pybullet.setJointMotorControlArray(
            self._body,
            self._joints,
            pybullet.VELOCITY_CONTROL,
            targetVelocities=self._rates,
            forces=(MOTOR_TORQUE, MOTOR_TORQUE),
            physicsClientId=client,
        )
        gone = truth.z < -GONE_RADII * self._rig.ball_radius_m
        if gone:
            pybullet.resetBaseVelocity(self._ball, (0, 0, 0), (0, 0, 0), client)
        elif (
            in_hole := hole_gap(self._tiles, self._capsules, truth.x, truth.y) < 0 or truth.z < -0.001
        ) != self._in_hole:
            self._support(in_hole)
        if abs(truth.z) < 0.0005:
            torque = _resisting_torque(self._dynamics, truth.vx, truth.vy, *self._angles, *self.level_error, dt)
            pybullet.applyExternalTorque(self._ball, -1, torque, pybullet.WORLD_FRAME, client)
        pybullet.stepSimulation(client)
        self._read(with_ball=not gone)
        return self.truth

    def _support(self, in_hole: bool) -> None:
        """The floor is one slab. While the ball is over a hole, the ring round the hole carries it instead."""
        self._in_hole = in_hole
        for link, solid in ((self._floor, not in_hole), (self._hole_edges, in_hole)):
            pybullet.setCollisionFilterPair(self._body, self._ball, link, -1, solid, self._client)

    def _read(self, with_ball: bool) -> None:
        roll, pitch = pybullet.getJointStates(self._body, self._joints, self._client)
        self._angles = (roll[0], pitch[0])
        time = float(self._actuator["time"])
        if not with_ball:
            self.truth: Truth = self.truth._replace(time=time, roll=roll[0], pitch=pitch[0], vx=0.0, vy=0.0)
            return
        centre = pybullet.getBasePositionAndOrientation(self._ball, self._client)[0]
        velocity = pybullet.getBaseVelocity(self._ball, self._client)[0]
        x, y, z, vx, vy = _into_board(self._dynamics, centre, velocity, self._angles, self._rates)
        self.truth = Truth(time, x, y, z, *self._angles, vx, vy)


@kernel
def _into_board(
    rig: Record, centre: Vector, velocity: Vector, tilt: Tilt, rates: Tilt
) -> tuple[float, float, float, float, float]:
    """A position and velocity about the pivot, as x, y, height over the floor, vx and vy in the moving board frame."""
    (x, y, z), (vx, vy, vz), (roll, pitch), (roll_rate, pitch_rate) = centre, velocity, tilt, rates
    cos, sin = math.cos(roll), math.sin(roll)
    y, z, vy, vz = cos * y + sin * z, cos * z - sin * y, cos * vy + sin * vz, cos * vz - sin * vy
    vy, vz = vy + roll_rate * z, vz - roll_rate * y
    cos, sin = math.cos(pitch), math.sin(pitch)
    x, z = cos * x - sin * z, cos * z + sin * x
    vx = cos * vx - sin * vz - pitch_rate * z
    return x + rig["pivot_x"], y + rig["pivot_y"], z + rig["pivot_z"] - rig["ball_radius"], vx, vy


@kernel
def _resisting_torque(
    rig: Record, vx: float, vy: float, roll: float, pitch: float, roll_error: float, pitch_error: float, dt: float
) -> tuple[float, float, float]:
    """Rolling resistance and breakaway in the world frame. PyBullet's own bends the ball's path toward an axis."""
    ax, ay = rolling_acceleration(roll + roll_error, pitch + pitch_error)
    fx, fy = resistance(rig, vx, vy, ax, ay, dt)
    scale = BALL_KG * rig["ball_radius"] / SOLID_SPHERE_FACTOR
    about_x, about_y = -fy * scale, fx * scale
    cr, sr, cp, sp = math.cos(roll), math.sin(roll), math.cos(pitch), math.sin(pitch)
    return cp * about_x, sr * sp * about_x + cr * about_y, sr * about_y - cr * sp * about_x
