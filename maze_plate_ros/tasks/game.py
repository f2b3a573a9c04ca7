"""One quest in play, and what there is to show of it."""

from collections.abc import Iterator

import numpy as np

from maze_plate_ros.arrays import Floats, Point, Record, new_record
from maze_plate_ros.board.picture import ROUTE, Colour
from maze_plate_ros.files import Document
from maze_plate_ros.perception.overlay import Overlay
from maze_plate_ros.planning.cell_map import CellMap
from maze_plate_ros.tasks.following import Ending
from maze_plate_ros.tasks.quest import MAX_PURSUERS, QUEST, TOUCH_CELLS, begin_quest, play_quest
from maze_plate_ros.tasks.quest_board import QuestBoard

KEY, EYES = (255, 205, 40), (255, 255, 255)
ROAMING, CHASING, HARMLESS = (150, 70, 200), (235, 35, 45), (90, 170, 255)

_TURN = np.linspace(0, 2 * np.pi, 17)
_RING = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
GHOST = np.vstack([_RING[:9], [(-1, -1), (-0.5, -0.6), (0, -1), (0.5, -0.6), (1, -1)]])
_BLADE = [(0.4, -0.15), (0.4, -0.5), (0.65, -0.5), (0.65, -0.15), (0.75, -0.15), (0.75, -0.5), (1, -0.5), (1, 0.15)]
KEY_SHAPE = np.vstack([0.5 * _RING[1:-1] - (0.5, 0), _BLADE])
"""Outlines within a unit of their centres."""


class Scene(Document):
    """What `quest/state` holds: JSON, format 1. Places are in metres."""

    key: Point
    has_key: bool
    pursuers: list[Point]
    chasing: list[bool]
    touch_m: float
    """A pursuer touches the ball when their centres are this near."""
    route: list[Point] = []
    """Where the ball is being steered."""
    ball: Point

    @property
    def pursuer_colours(self) -> list[Colour]:
        return [HARMLESS if self.has_key else CHASING if chasing else ROAMING for chasing in self.chasing]

    def shapes(self) -> Iterator[tuple[Floats, Colour]]:
        """Outlines to fill, the lowest first. A key that is held rides on the ball's shoulder."""
        size_m = self.touch_m / 2
        centre, key_m = (np.add(self.ball, 1.4 * size_m), size_m) if self.has_key else (self.key, 1.4 * size_m)
        yield centre + key_m * KEY_SHAPE, KEY
        for place, colour in zip(self.pursuers, self.pursuer_colours, strict=True):
            yield place + size_m * GHOST, colour
            for eye in (-0.38, 0.38):
                yield place + size_m * (0.26 * _RING + (eye, 0.2)), EYES

    def draw(self, overlay: Overlay) -> None:
        if self.route:
            overlay.path(np.array(self.route), ROUTE, 2)
        for outline, colour in self.shapes():
            overlay.shape(outline, colour)


class Game:
    def __init__(self, board: QuestBoard, ball: Point, key: Point, seed: int) -> None:
        assert board.grid
        raster, frame = CellMap.of(board.grid, key)
        self.quest, self.maps = new_record(QUEST), np.zeros((1 + MAX_PURSUERS, *raster.shape), np.int32)
        self.quest["rules"], self.quest["key"] = board.packed_rules, frame[1:3]
        self.quest["random"] = np.random.SeedSequence(seed).generate_state(1, np.uint64)[0]
        begin_quest(self.quest, self.maps, raster, *ball)
        self.ending = Ending.RUNNING

    @classmethod
    def preview(cls, board: QuestBoard) -> "Game":
        """With the board's own start and goal, as far as it has them."""
        return cls(board, board.start or (0.0, 0.0), board.goals[0] if board.goals else board.size, 0)

    def play(self, elapsed_s: float, ball: Point) -> Ending:
        self.ending = Ending(play_quest(self.quest, self.maps, elapsed_s, *ball))
        return self.ending

    @property
    def objectives(self) -> list[Point]:
        """The key, or once that is held, the pursuers."""
        quest = self.quest
        return [
            (x, y) for x, y in (quest["at"][quest["alive"] > 0] if quest["has_key"] else quest["key"][None]).tolist()
        ]


def scene_of(quest: Record, ball: Point, route: Floats) -> Scene:
    alive = quest["alive"] > 0
    return Scene(
        key=quest["key"].tolist(),
        has_key=bool(quest["has_key"]),
        pursuers=quest["at"][alive].tolist(),
        chasing=quest["chasing"][alive].tolist(),
        touch_m=TOUCH_CELLS * quest["rules"]["cell_m"],
        route=route.round(4).tolist(),
        ball=ball,
    )
