"""The rig file: what a URDF cannot say about a rig. YAML, format 1."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field, field_validator, model_validator

from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Document, Settings, dump_yaml, find_named, parse_yaml, read_text, write_text
from maze_plate_ros.paths import user_config
from maze_plate_ros.rig.print_settings import PrintSettings

CALIBRATED = "calibrated"
LOOK_LENGTH = 24 * 24 * 4


def _vivid(colour: tuple[int, int, int]) -> tuple[int, int, int]:
    if max(colour) - min(colour) < 100:
        raise ValueError("the colour must be vivid: its red, green and blue must differ by 100 or more")
    return colour


Level = Annotated[int, Field(ge=0, le=255)]
Vivid = Annotated[tuple[Level, Level, Level], AfterValidator(_vivid)]
Metres = Annotated[float, Field(ge=-1, le=1)]
Place = tuple[Metres, Metres, Metres]


class UrdfArguments(Settings):
    max_tilt_deg: float = Field(ge=2, le=20)
    max_rate_deg_s: float = Field(ge=10, le=600)
    focal_ratio: float = Field(1.1, ge=0.7, le=3)
    plate_width_m: float | None = Field(None, ge=0.04, le=0.5)
    plate_height_m: float | None = Field(None, ge=0.04, le=0.5)
    """The largest playing area that the plate takes. Without them the plate is sized to each board."""
    marker_offset_m: float = Field(0, ge=0, le=0.1)

    @model_validator(mode="after")
    def _both_sides(self) -> "UrdfArguments":
        if (self.plate_width_m is None) != (self.plate_height_m is None):
            raise ValueError("give both plate_width_m and plate_height_m, or neither")
        return self

    @property
    def fixed_area(self) -> tuple[float, float] | None:
        return (self.plate_width_m, self.plate_height_m) if self.plate_width_m and self.plate_height_m else None


class Servo(Settings):
    max_acceleration_rad_s2: float = Field(ge=1, le=500)
    response_rad_s: float = Field(ge=5, le=120)
    damping: float = Field(ge=0.3, le=1.5)
    frame_hz: float = Field(ge=20, le=400)
    backlash_deg: float = Field(ge=0, le=4)
    level_error_deg: float = Field(ge=0, le=5)


class Intrinsics(Settings):
    width: int = Field(ge=16, le=16384)
    height: int = Field(ge=16, le=16384)
    fx: float = Field(gt=0)
    fy: float = Field(gt=0)
    cx: float
    cy: float
    distortion: tuple[float, float, float, float, float]


class Camera(Settings):
    frame_hz: float = Field(ge=15, le=120)
    lost_frames: float = Field(ge=0, le=0.5)
    delay_s: float = Field(ge=0, le=0.4)
    exposure_s: float = Field(ge=0, le=0.04)
    distortion: tuple[float, float, float, float, float]
    """k1, k2, p1, p2, k3 of the plumb-bob model."""
    noise: float = Field(ge=0, le=20)
    mirrored: bool = False
    intrinsics: Intrinsics | None = None
    """Of the real camera. The simulated one keeps its own."""
    turn: tuple[float, float, float] | None = None
    """How the real camera is turned from the URDF's pose, as a rotation vector in its own frame."""


class Ball(Settings):
    radius_m: float = Field(ge=0.003, le=0.015)
    breakaway_deg: float = Field(ge=0, le=10)
    rolling_resistance: float = Field(ge=0, le=0.1)
    floor_friction: float = Field(ge=0.1, le=2)
    colour: Vivid
    """Of the simulated ball, and of the real one until its look is learned."""
    look: str | None = Field(None, pattern=r"^[A-Za-z0-9+/]*$", min_length=LOOK_LENGTH, max_length=LOOK_LENGTH)
    """A close-up of the real ball: 24 by 24 RGB bytes in base64."""


class Stickers(Settings):
    """Four coloured squares on the plate, which give its pose in place of the ArUco markers."""

    colour: Vivid
    size_m: float = Field(ge=0.004, le=0.05)
    centres_m: tuple[Place, Place, Place, Place]
    """x, y and z from the lower left corner of the plate's playing area, anticlockwise from the one nearest to it."""

    @field_validator("centres_m")
    @classmethod
    def _anticlockwise(cls, centres: tuple[Place, ...]) -> tuple[Place, ...]:
        for (x0, y0, _), (x1, y1, _), (x2, y2, _) in zip(
            centres[-2:] + centres, centres[-1:] + centres, centres, strict=False
        ):
            if (x1 - x0) * (y2 - y1) - (y1 - y0) * (x2 - x1) < 0.001:
                raise ValueError("the stickers must go anticlockwise around the board, and be well apart")
        return centres


class Walls(Settings):
    height_m: float = Field(ge=0.003, le=0.05)
    restitution: float = Field(ge=0, le=0.9)
    friction: float = Field(ge=0, le=2)


class AxisDrive(Settings):
    servo: int = Field(ge=0, le=1)
    curve: list[tuple[float, Annotated[float, Field(ge=500, le=2500)]]] = Field(min_length=2, max_length=200)
    """Tilt in degrees, rising, and the pulse in microseconds that gives it."""

    @field_validator("curve")
    @classmethod
    def _one_way(cls, curve: list[tuple[float, float]]) -> list[tuple[float, float]]:
        steps = {(b[0] > a[0], (b[1] > a[1]) - (b[1] < a[1])) for a, b in pairwise(curve)}
        if steps not in ({(True, 1)}, {(True, -1)}) or not curve[0][0] < 0 < curve[-1][0]:
            raise ValueError("the tilts must rise through 0, and the pulses must all rise or all fall")
        return curve


class Drive(Settings):
    roll: AxisDrive
    pitch: AxisDrive

    @model_validator(mode="after")
    def _two_servos(self) -> "Drive":
        if self.roll.servo == self.pitch.servo:
            raise ValueError("roll and pitch need a servo each")
        return self


class RigFile(Document):
    name: str = Field(max_length=200)
    urdf: UrdfArguments
    servo: Servo
    camera: Camera
    ball: Ball
    walls: Walls
    print: PrintSettings = PrintSettings()
    stickers: Stickers | None = None
    drive: Drive | None = None

    def changed(self, **sections: dict[str, Any]) -> "RigFile":
        """A copy with some settings replaced, as in `camera={"delay_s": 0.1}`. They are not validated."""
        return self.model_copy(
            update={name: getattr(self, name).model_copy(update=new) for name, new in sections.items()}
        )

    def simulated(self) -> "RigFile":
        """For tracking in a simulation, whose ball does not look like the real one."""
        return self.changed(ball={"look": None})


def calibrated_rig_path() -> Path:
    return user_config() / "rigs" / f"{CALIBRATED}.yaml"


def hardware_rig(name_or_path: str | None) -> str:
    """The rig for commands that drive hardware: the one named, else the calibrated one, else `reference`."""
    return name_or_path or (CALIBRATED if calibrated_rig_path().exists() else "reference")


def read_rig_file(name_or_path: str | Path) -> RigFile:
    """A shipped rig by name, one in the user's configuration folder by name, or any by path."""
    if name_or_path == CALIBRATED and not calibrated_rig_path().exists():
        raise InputError(f"there is no calibrated rig in {user_config()} yet. Run `maze-plate calibrate`.")
    path = find_named("rig", "rigs", name_or_path)
    return parse_yaml(read_text(path), RigFile, str(path))


def format_rig_file(file: RigFile) -> str:
    return dump_yaml({"format": file.format} | file.model_dump(mode="json", exclude_defaults=True))


def save_rig_file(file: RigFile, path: Path) -> None:
    """The file that was there stays whole until this one is, and is then kept beside it as .previous."""
    text = format_rig_file(file)
    parse_yaml(text, RigFile, "the measured rig")
    if path.exists():
        write_text(path.with_suffix(".previous"), path.read_text("utf-8"))
    write_text(path, text)
