"""The reward terms of each task: a weight for each of the events that the task measures."""

from typing import ClassVar

import numpy as np

from maze_plate_ros.arrays import Floats
from maze_plate_ros.files import Settings
from maze_plate_ros.tasks import following, holding, questing, searching


class Terms(Settings):
    events: ClassVar[tuple[str, ...]]

    @property
    def weights(self) -> Floats:
        return np.array([getattr(self, event) for event in self.events], np.float32)


class RouteRewards(Terms):
    events = following.EVENTS

    progress: float = 20.0
    time: float = 0.0
    arrival: float = 4.0
    arrival_speed: float = -6.0
    fall: float = -8.0
    stray: float = -4.0
    off_route: float = -1.0
    impact: float = -1.5
    command_change: float = -0.03
    stall: float = -8.0
    near_hole: float = -20.0
    waypoint_velocity: float = 0.0
    route_time: float = 0.0
    waypoint: float = 0.0


class HoldRewards(Terms):
    events = holding.EVENTS

    survival: float = 2.0
    fall: float = -5.0
    inverse_distance: float = 2.0
    distance: float = -10.0
    on_target: float = 1.0
    command_change: float = -0.3


class GridRewards(Terms):
    events = searching.EVENTS

    goal: float = 2.0
    failure: float = -2.0
    distance: float = 0.0
    progress: float = 0.4
    impact: float = -0.5
    command_change: float = -0.02


class QuestRewards(Terms):
    events = questing.EVENTS

    key: float = 1.0
    pursuer: float = 1.0
    caught: float = -1.0
    progress: float = 0.1
    time: float = 0.0
