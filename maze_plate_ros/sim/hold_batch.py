"""The batch simulator of `balance` and `target`."""

import math

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Mask, Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.hold_observation import NO_CAPSULES, NO_TILES, SIZE, observe_hold
from maze_plate_ros.sim.plate import PLATE_FIELDS, Plates, act, mount, sense
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.holding import BALANCE, EVENTS, HOLD, PLATE_M, begin_hold, measure_hold

DRILL_S = 4.0
WIDER = 1.6

PLATE = np.dtype([*PLATE_FIELDS, ("hold", HOLD), ("draws", float, 6), ("length", float)])
_SIZE = np.full(2, PLATE_M)


class HoldSimulator(Plates):
    """With `drill`, episodes last `DRILL_S` and start up to `WIDER` times as far out and as fast as the rules say."""

    cut_short = (Ending.ARRIVED, Ending.TIMEOUT)

    def __init__(self, task: str, rigs: NDArray[np.void], count: int, drill: bool) -> None:
        super().__init__(rigs, count, PLATE, SIZE, len(EVENTS))
        self._mode = (task == BALANCE, drill)

    def restart(self, chosen: Mask) -> None:
        _restart_all(self.plates, chosen, self.rigs, *self._mode, self.observations)

    def _step(self, actions: Floats) -> None:
        _step_all(self.plates, self.rigs, *self._mode, actions, self.observations, self.last_observations, self.events)


@kernel
def _look(plate: Record, out: Floats) -> None:
    time, x, y, vx, vy = sense(plate)
    target = (plate["hold"]["x"], plate["hold"]["y"])
    observe_hold(out, plate["memory"], plate["rig"]["known"], target, time, x, y, vx, vy)


@kernel
def _begin(plate: Record, rigs: Record, balance: bool, drill: bool) -> None:
    ball, hold, draws = plate["ball"], plate["hold"], plate["draws"]
    mount(plate, rigs, _SIZE, 0)
    for k in range(len(draws)):
        draws[k] = uniform(plate)
    if drill:
        draws[0], draws[2] = draws[0] * WIDER**2, draws[2] * WIDER * uniform(plate)
    begin_hold(hold, ball, balance, _SIZE, draws)
    plate["length"] = math.hypot(ball["x"] - hold["x"], ball["y"] - hold["y"])


@kernel
def _restart_all(plates: Record, chosen: Mask, rigs: Record, balance: bool, drill: bool, observations: Floats) -> None:
    for i in range(len(plates)):
        if chosen[i]:
            _begin(plates[i], rigs, balance, drill)
            _look(plates[i], observations[i])


@kernel
def _step_all(
    plates: Record,
    rigs: Record,
    balance: bool,
    drill: bool,
    actions: Floats,
    observations: Floats,
    last_observations: Floats,
    events: Floats,
) -> None:
    for i in range(len(plates)):
        plate = plates[i]
        roll, pitch, _ = act(plate, NO_TILES, NO_CAPSULES, actions[i])
        time = plate["actuator"]["time"]
        ending = measure_hold(events[i], plate["hold"], _SIZE, plate["ball"], time, roll, pitch)
        if drill and ending != Ending.FELL.value:
            verdict = Ending.ARRIVED.value if balance or ending == Ending.ARRIVED.value else Ending.TIMEOUT.value
            ending = verdict if time >= DRILL_S else Ending.RUNNING.value
        plate["ending"] = ending
        if ending:
            _look(plate, last_observations[i])
            plate["ended_time"], plate["ended_length"] = time, plate["length"]
            _begin(plate, rigs, balance, drill)
        _look(plate, observations[i])
