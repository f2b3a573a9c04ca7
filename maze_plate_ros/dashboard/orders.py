"""What a page may ask for, as JSON over its WebSocket."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from maze_plate_ros.files import Settings

Share = Annotated[float, Field(ge=0, le=1)]
Lean = Annotated[float, Field(ge=-1, le=1)]
Name = Annotated[str, Field(max_length=100)]


class Next(Settings):
    """The page has shown the last picture, and wants another."""

    do: Literal["next"]


class Call(Settings):
    do: Literal["start", "stop", "reset", "save_ball"]


class Click(Settings):
    """From the picture's top left, in shares of its size."""

    do: Literal["goal", "ball"]
    x: Share
    y: Share


class Steer(Settings):
    do: Literal["steer"]
    right: Lean
    up: Lean


class Switch(Settings):
    do: Literal["strategy"]
    name: Name


class Generate(Settings):
    do: Literal["generate"]
    kind: Name
    columns: int = Field(ge=0, le=10_000)
    rows: int = Field(ge=0, le=10_000)
    wall_share: float | None = None


class Pursuers(Settings):
    do: Literal["pursuers"]
    count: int = Field(ge=0, le=10_000)


Order = Next | Call | Click | Steer | Switch | Generate | Pursuers
ORDERS: TypeAdapter[Order] = TypeAdapter(Annotated[Order, Field(discriminator="do")])
