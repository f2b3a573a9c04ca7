"""The batch simulator of the quest. One step is one decision, and the route follower steers the frames within it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from maze_plate_ros.arrays import Floats, Ints, Mask, Record
from maze_plate_ros.chance import uniform
from maze_plate_ros.compiled import kernel
from maze_plate_ros.control import observation
from maze_plate_ros.control.ball_model import place_ball
from maze_plate_ros.control.cell_route import describe_following
from maze_plate_ros.control.memory import predict
from maze_plate_ros.control.policy import FOLLOWING, Policy
from maze_plate_ros.control.quest_observation import (
    FRAMES,
    MOVES,
    RECALL,
    SIZE,
    describe_quest,
    reset_recall,
    route_for_action,
)
from maze_plate_ros.sim.board_pool import pack_cell_maps, pack_surroundings
from maze_plate_ros.sim.plate import PLATE_FIELDS, Plates, act, mount, sense
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.quest import MAX_PURSUERS, QUEST, RULES, begin_quest, play_quest
from maze_plate_ros.tasks.quest_board import QuestBoard
from maze_plate_ros.tasks.questing import EVENTS, TALLY, begin_tally, measure_quest

PLATE = np.dtype([*PLATE_FIELDS, ("quest", QUEST), ("recall", RECALL), ("tally", TALLY)])


class QuestSimulator(Plates):
    """With `anywhere` each episode draws its board. Without it, plate i plays board i once, and then rests."""

    cut_short, frames_per_step = (Ending.TIMEOUT,), FRAMES

    def __init__(
        self,
        boards: Sequence[QuestBoard],
        rigs: NDArray[np.void],
        count: int,
        anywhere: bool,
        follower: Policy | None = None,
    ) -> None:
        super().__init__(rigs, count, PLATE, SIZE, len(EVENTS))
        self._rasters, frames = pack_cell_maps(boards)
        self._near = pack_surroundings(boards)
        self._places = np.column_stack([[[*board.size, *board.ends()[0]] for board in boards], frames[:, 1:3]])
        self._rules = np.array([board.packed_rules for board in boards], RULES)
        self._maps = np.zeros((count, 1 + MAX_PURSUERS, *self._rasters.shape[1:]), np.int32)
        self._work, self._following = np.zeros_like(self._maps[0]), np.zeros((count, observation.SIZE), np.float32)
        self._playing = np.zeros(count, bool)
        self._follower, self._anywhere, self.open_boards = follower or Policy(FOLLOWING.shipped), anywhere, len(boards)

    def restart(self, chosen: Mask) -> None:
        self._playing |= chosen
        boards = (self._rasters, self._places, self._rules, self.open_boards if self._anywhere else 0)
        tiles, capsules = self._near
        _begin_all(self.plates, chosen, self.rigs, tiles, capsules, self._maps, self._work, *boards, self.observations)

    def _step(self, actions: Floats) -> None:
        plates, following, playing = self.plates, self._following, np.flatnonzero(self._playing)
        _decide_all(plates, playing, *self._near, self._maps, self._work, actions, following)
        for _ in range(FRAMES):
            _frame_all(plates, playing, *self._near, self._maps, self._follower(following[: len(playing)]), following)
        _measure_all(plates, playing, self._maps, self._work, self.observations, self.events)
        ended = self._playing & (plates["ending"] > 0)
        self.last_observations[ended], self._playing[ended] = self.observations[ended], False
        if self._anywhere:
            self.restart(ended)


@kernel
def _foresee(plate: Record, tiles: Ints, capsules: Floats) -> None:
    time, x, y, vx, vy = sense(plate)
    predict(plate["memory"], plate["rig"]["known"], tiles, capsules, time, x, y, vx, vy)


@kernel
def _look(plate: Record, maps: Ints, work: Ints, out: Floats) -> None:
    velocity = (plate["filter"]["vx"], plate["filter"]["vy"])
    describe_quest(out, plate["memory"], plate["rig"]["known"], plate["recall"], plate["quest"], maps, work, velocity)


@kernel
def _look_ahead(plate: Record, tiles: Ints, capsules: Floats, out: Floats) -> None:
    route, vx, vy = plate["recall"]["route"], plate["filter"]["vx"], plate["filter"]["vy"]
    describe_following(out, plate["memory"], plate["rig"]["known"], tiles, capsules, route, vx, vy)


@kernel
def _begin_all(
    plates: Record,
    chosen: Mask,
    rigs: Record,
    tiles: Ints,
    capsules: Floats,
    maps: Ints,
    work: Ints,
    rasters: Ints,
    places: Floats,
    rules: Record,
    drawn_from: int,
    observations: Floats,
) -> None:
    for i in np.flatnonzero(chosen):
        plate = plates[i]
        board = plate["board"] = int(uniform(plate) * drawn_from) if drawn_from else i % len(places)
        quest, x, y = plate["quest"], places[board, 2], places[board, 3]
        mount(plate, rigs, places[board], 0)
        place_ball(plate["ball"], x, y, 0.0, 0.0)
        quest["rules"], quest["random"] = rules[board], np.uint64(uniform(plate) * 2.0**53)
        quest["key"][:] = places[board, 4:]
        begin_quest(quest, maps[i], rasters[board], x, y)
        reset_recall(plate["recall"], quest, x, y)
        _foresee(plate, tiles[board], capsules)
        _look(plate, maps[i], work, observations[i])
        begin_tally(plate["tally"], quest, observations[i, MOVES])


@kernel
def _decide_all(
    plates: Record,
    playing: Ints,
    tiles: Ints,
    capsules: Floats,
    maps: Ints,
    work: Ints,
    actions: Floats,
    following: Floats,
) -> None:
    for row, i in enumerate(playing):
        plate = plates[i]
        plate["ending"] = 0
        forward, sideways = float(actions[i, 0]), float(actions[i, 1])
        route_for_action(plate["recall"], plate["quest"], maps[i, 0], work[0], forward, sideways)
        _look_ahead(plate, tiles[plate["board"]], capsules, following[row])


@kernel
def _frame_all(
    plates: Record, playing: Ints, tiles: Ints, capsules: Floats, maps: Ints, actions: Floats, following: Floats
) -> None:
    for row, i in enumerate(playing):
        plate = plates[i]
        if not plate["ending"]:
            near, ball = tiles[plate["board"]], plate["ball"]
            act(plate, near, capsules, actions[row])
            time = plate["ended_time"] = plate["actuator"]["time"]
            plate["ending"] = play_quest(plate["quest"], maps[i], time, ball["x"], ball["y"])
            _foresee(plate, near, capsules)
            _look_ahead(plate, near, capsules, following[row])


@kernel
def _measure_all(plates: Record, playing: Ints, maps: Ints, work: Ints, observations: Floats, events: Floats) -> None:
    for i in playing:
        plate = plates[i]
        _look(plate, maps[i], work, observations[i])
        measure_quest(events[i], plate["tally"], plate["quest"], plate["ending"], observations[i, MOVES])
