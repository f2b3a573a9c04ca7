"""The settings of the grid world: what is rewarded, when a game ends, and what the agent sees."""

from typing import Any, Literal

from pydantic import Field

from maze_plate_ros.files import Settings, validate

MAX_MOVERS = 16

View = Literal["cell", "maze", "relative", "absolute"]


class Rules(Settings):
    goal: float = 20.0
    """Like the next five, a reward. A step earns exactly one of them."""
    move: float = -1.0
    revisit: float | None = None
    """For a cell already visited in this game. None makes it a move like any other."""
    blocked: float = -3.0
    """For walking into a wall, a solid cell or an obstacle. The agent stays where it is."""
    edge: float = -3.0
    out_of_time: float | None = None
    """For the last of `max_steps`. None cuts the game short without ending it."""

    max_steps: int | None = Field(None, ge=1, le=10**6)
    """By default four for each cell."""
    lost_below: float | None = Field(None, lt=0)
    """The game is lost once its rewards sum to less than this times the number of cells."""
    collision_ends: bool = False

    random_start: bool = True
    """Any cell from which the goal can be reached in time, in place of the board's start."""
    slip: float = Field(0.0, ge=0, le=0.5)
    """The chance that a move goes to one side."""
    movers: int = Field(0, ge=0, le=MAX_MOVERS)
    """Obstacles that wander a cell at each step."""
    obstacles: float = Field(0.0, ge=0, le=0.4)
    """The chance that a cell is solid, drawn anew for each game."""

    view: View = "cell"
    radius: int = Field(2, ge=1, le=10)
    """Of the relative and absolute views, in cells."""

    def changed(self, **settings: Any) -> "Rules":
        return validate(self.model_dump() | settings, Rules, "the grid world")


FENCES = Rules()
QMAZE = Rules(goal=1, move=-0.04, revisit=-0.25, blocked=-0.75, edge=-0.8, lost_below=-0.5, view="maze")
NAVIGATOR = Rules(
    goal=5,
    move=0,
    blocked=-1,
    edge=-1,
    out_of_time=-10,
    max_steps=30,
    collision_ends=True,
    obstacles=0.15,
    view="relative",
)
RULES = {"fences": FENCES, "qmaze": QMAZE, "navigator": NAVIGATOR}
