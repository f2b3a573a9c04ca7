"""One run in PyBullet, through the same tracker, estimator, planner and pilot as the ROS graph."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from maze_plate_ros.arrays import Floats, Image, Tilt
from maze_plate_ros.board.board import Board
from maze_plate_ros.board.geometry import polyline_length
from maze_plate_ros.board.reading import format_point
from maze_plate_ros.control.estimator import BallState, Estimator
from maze_plate_ros.control.pilot import LEVEL, Phase
from maze_plate_ros.control.pilots import make_pilot
from maze_plate_ros.control.quest_pilot import QuestPilot
from maze_plate_ros.control.scribe import Scribe
from maze_plate_ros.control.strategy import make_strategy
from maze_plate_ros.evaluation.setup import Setup
from maze_plate_ros.mapping.mapper import Mapper, Sight
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.planning.navigator import Navigator
from maze_plate_ros.planning.route import make_planner
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.world import Truth, World
from maze_plate_ros.tasks.bare_plate import BarePlate, HoldReferee
from maze_plate_ros.tasks.game import Scene
from maze_plate_ros.tasks.maze import Outcome, Referee
from maze_plate_ros.tasks.quest import TIME_LIMIT_S
from maze_plate_ros.tasks.quest_board import QuestBoard

SCAN_TRIES = 3

Watcher = Callable[[Image, Truth, Floats | Scene], None]


@dataclass(frozen=True)
class Episode:
    outcome: Outcome
    time_s: float
    route_length_m: float
    trace: list[Truth]
    """A row a control step, from the start to the moment that ended the run."""
    tracking_errors_m: list[float]
    commands: list[Tilt]
    """The answer to each frame in which the ball was found."""


class _Senses:
    """Turns the true state into what the controller may know of it."""

    def __init__(self, board: Board, rig: Rig, from_camera: bool, rng: np.random.Generator) -> None:
        self.camera = Camera(board, rig, rng.spawn(1)[0])
        self._tracker = Tracker(Rig(rig.file.simulated(), board.size), rig.lens) if from_camera else None
        self._estimator, self._rng, self._lost_frames = Estimator(), rng, rig.file.camera.lost_frames
        self.errors_m: list[float] = []

    def read_board(self, mapper: Mapper, truth: Truth) -> None:
        """From the first of a few frames of the plate at rest that can be read."""
        for time in range(SCAN_TRIES):
            image = self.camera.render(truth)
            if self._tracker and (sighting := self._tracker.track(image)):
                mapper.read(Sight.of(time, image, self._tracker, sighting), running=False)
            if mapper.board:
                return

    def sense(self, truth: Truth, image: Image | None) -> BallState | None:
        if self._rng.random() < self._lost_frames:
            return None
        if self._tracker is None or image is None:
            return self._estimator.update(truth.time, (truth.x, truth.y), (truth.roll, truth.pitch))
        sighting = self._tracker.track(image)
        if not (sighting and sighting.ball):
            return None
        self.errors_m.append(math.dist(sighting.ball, (truth.x, truth.y)))
        return self._estimator.update(truth.time, sighting.ball, sighting.tilt)


def run_episode(
    board: Board, setup: Setup, rng: np.random.Generator, watch: Watcher | None = None, scribe: Scribe | None = None
) -> Episode:
    return _run(board, setup, rng, watch, math.inf, scribe)


def rehearse(board: Board, setup: Setup) -> None:
    """Run a few frames, so that every kernel of the loop is compiled and cached."""
    plain = setup if setup.scan or isinstance(board, BarePlate) else replace(setup, strategy="classical", policy=None)
    _run(board, setup, np.random.default_rng(0), None, 0.2)
    if plain is not setup:  # The scan that checks the board. A narrow policy or planner might refuse its result.
        _run(board, replace(plain, scan=True, planner="astar"), np.random.default_rng(0), None, 0.0)


def _referee(board: Board, length_m: float) -> Referee | HoldReferee:
    """The pilot's game decides a quest, so there the referee watches only what the ball does to the board."""
    if isinstance(board, QuestBoard):
        return Referee(replace(board, goals=()), length_m, TIME_LIMIT_S)
    return HoldReferee(board, board.goals[0]) if isinstance(board, BarePlate) else Referee(board, length_m)


def _run(
    board: Board,
    setup: Setup,
    rng: np.random.Generator,
    watch: Watcher | None,
    cut_off_s: float,
    scribe: Scribe | None = None,
) -> Episode:
    rig = Rig(setup.rig, board.size)
    planner = make_planner(setup.planner, board, rig.ball_radius_m)
    length_m = polyline_length(planner.plan(*board.ends()).points if board.line is None else board.line)
    senses = _Senses(board, rig, setup.from_camera, rng)
    referee = _referee(board, length_m)
    with closing(World(board, rig)) as world:
        world.reset(rng)
        if isinstance(board, BarePlate):
            world.place_ball(board.ends()[0], board.push)
        if setup.scan:
            mapper = Mapper(rig, goal=format_point(board.goals[0]))
            senses.read_board(mapper, world.truth)
            if not mapper.board:
                return Episode(Outcome.UNREADABLE, 0.0, length_m, [world.truth], [], [])
            board = QuestBoard.of(mapper.board, board.rules) if isinstance(board, QuestBoard) else mapper.board
            planner = make_planner(setup.planner, board, rig.ball_radius_m)
        navigator = Navigator(planner, board.goals, rig.ball_radius_m)
        pilot = make_pilot(board, rig, make_strategy(setup.strategy, board, rig, setup.policy))
        trace, commands, outcome = [world.truth], [], None
        while outcome is None and world.truth.time < cut_off_s:
            truth = world.truth
            image = senses.camera.render(truth) if setup.from_camera or watch else None
            if ball := senses.sense(truth, image):
                planned = isinstance(pilot, QuestPilot) and pilot.goal  # A quest takes only the key's place.
                if not planned and navigator.update(ball.position):
                    pilot.set_route(navigator.points)
                commands.append(pilot.answer(ball, truth.time))
                world.command(truth.time, commands[-1])
                if scribe:
                    scribe.note(pilot, ball)
                if pilot.phase == Phase.IDLE:
                    pilot.start(truth.time)
            elif pilot.must_level(truth.time):
                world.command(truth.time, LEVEL)
            if watch and image is not None:
                watch(image, truth, pilot.scene() if isinstance(pilot, QuestPilot) else navigator.points)
            if isinstance(pilot, QuestPilot) and pilot.game.ending:
                outcome = Outcome(pilot.outcome)
                break
            for truth in world.advance(1 / rig.file.camera.frame_hz):
                if outcome := referee.judge(*truth[:4]):
                    break
            trace.append(truth)
    return Episode(outcome or Outcome.TIMEOUT, trace[-1].time, length_m, trace, senses.errors_m, commands)
