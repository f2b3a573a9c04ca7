"""The batch simulator of route following, for training and tuning."""

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.observation import SIZE, observe
from maze_plate_ros.planning.navigator import ROUTE_SPACING_M
from maze_plate_ros.sim.board_pool import BoardPool
from maze_plate_ros.sim.plate import PLATE_FIELDS, Plates, act, mount, noise, sense
from maze_plate_ros.tasks.following import ATTEMPT, EVENTS, Ending, begin_attempt, measure_step

PUSH_SHARE, PUSH_MPS = 0.3, 0.05
RUN_UP = (15, 60)
"""A retry begins between this many route points before the place where the last episode failed."""

PLATE = np.dtype([*PLATE_FIELDS, ("attempt", ATTEMPT)])


class BatchSimulator(Plates):
    """With `anywhere` an episode begins at a random point of a random board's route, at times rolling, and the
    share `retry` of failures is followed by another try at the same place. Without it, plate i begins at the
    start of board i.
    """

    def __init__(self, pool: BoardPool, rigs: NDArray[np.void], count: int, anywhere: bool, retry: float = 0.0) -> None:
        super().__init__(rigs, count, PLATE, SIZE, len(EVENTS))
        self._pool, self._anywhere, self._retry, self.open_boards = pool, anywhere, retry, len(pool.spans)

    def restart(self, chosen: Mask) -> None:
        _restart_all(self.plates, chosen, self.rigs, *self._pool, self._choice, self.observations)

    def _step(self, actions: Floats) -> None:
        arrays = (self.observations, self.last_observations, self.events)
        _step_all(self.plates, self.rigs, *self._pool, self._choice, actions, *arrays)

    @property
    def _choice(self) -> tuple[bool, int, float]:
        return self._anywhere, self.open_boards, self._retry


@kernel
def _look(plate: Record, tiles: Ints, capsules: Floats, route: Floats, out: Floats) -> None:
    time, x, y, vx, vy = sense(plate)
    observe(out, plate["memory"], plate["rig"]["known"], tiles, capsules, route, time, x, y, vx, vy)


@kernel
def _begin(
    plate: Record, i: int, rigs: Record, routes: Floats, spans: Ints, sizes: Floats, choice: tuple[bool, int, float]
) -> None:
    anywhere, boards, retry = choice
    if not anywhere:
        board, start = i % len(spans), 0
    elif plate["ending"] > Ending.ARRIVED.value and uniform(plate) < retry:
        run_up = RUN_UP[0] + int(uniform(plate) * (RUN_UP[1] - RUN_UP[0]))
        board, start = plate["board"], max(plate["attempt"]["progress"] - run_up, 0)
    else:
        board = int(uniform(plate) * boards)
        start = int(uniform(plate) ** 2 * max(spans[board, 1] - spans[board, 0] - 10, 0))
    plate["board"] = board
    mount(plate, rigs, sizes[board], start)
    push, at = PUSH_MPS if anywhere and uniform(plate) < PUSH_SHARE else 0.0, spans[board, 0] + start
    place_ball(plate["ball"], routes[at, 0], routes[at, 1], push * noise(plate), push * noise(plate))
    begin_attempt(plate["attempt"], start)


@kernel
def _restart_all(
    plates: Record,
    chosen: Mask,
    rigs: Record,
    tiles: Ints,
    capsules: Floats,
    routes: Floats,
    spans: Ints,
    sizes: Floats,
    choice: tuple[bool, int, float],
    observations: Floats,
) -> None:
    for i in range(len(plates)):
        if chosen[i]:
            _begin(plates[i], i, rigs, routes, spans, sizes, choice)
            board = plates[i]["board"]
            _look(plates[i], tiles[board], capsules, routes[spans[board, 0] : spans[board, 1]], observations[i])


@kernel
def _step_all(
    plates: Record,
    rigs: Record,
    tiles: Ints,
    capsules: Floats,
    routes: Floats,
    spans: Ints,
    sizes: Floats,
    choice: tuple[bool, int, float],
    actions: Floats,
    observations: Floats,
    last_observations: Floats,
    events: Floats,
) -> None:
    for i in range(len(plates)):
        plate = plates[i]
        board, attempt = plate["board"], plate["attempt"]
        near, route = tiles[board], routes[spans[board, 0] : spans[board, 1]]
        roll, pitch, gap = act(plate, near, capsules, actions[i])
        time = plate["actuator"]["time"]
        plate["ending"] = measure_step(events[i], attempt, route, plate["ball"], gap, time, roll, pitch)
        if plate["ending"]:
            _look(plate, near, capsules, route, last_observations[i])
            plate["ended_time"], plate["ended_length"] = (
                time,
                (attempt["progress"] - attempt["began"]) * ROUTE_SPACING_M,
            )
            _begin(plate, i, rigs, routes, spans, sizes, choice)
            board = plate["board"]
            near, route = tiles[board], routes[spans[board, 0] : spans[board, 1]]
        _look(plate, near, capsules, route, observations[i])
