"""A rig with a board of known size on it: the rig file and the URDF together."""

import math
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from maze_plate_ros.arrays import Floats, Point, Record, new_record
from maze_plate_ros.errors import InputError
from maze_plate_ros.rig.dynamics import DYNAMICS, acceleration_cap
from maze_plate_ros.rig.lens import Lens
from maze_plate_ros.rig.rig_file import RigFile, read_rig_file
from maze_plate_ros.rig.urdf import Mechanism, expand_urdf

IMAGE_SIZES = ((0.32, (640, 480)), (0.64, (960, 720)), (math.inf, (1280, 960)))
"""The simulated camera's image for playing areas up to each length in metres."""
MIN_BALL_PX = 8


@dataclass(frozen=True, eq=False)
class Rig:
    file: RigFile
    board_size: Point

    @classmethod
    def load(cls, name_or_path: str | Path, board_size: Point) -> "Rig":
        return cls(read_rig_file(name_or_path), board_size)

    @cached_property
    def mechanism(self) -> Mechanism:
        return expand_urdf(self.file.urdf, self.board_size)

    @property
    def plate_area(self) -> Point:
        """The largest playing area that the plate takes."""
        return self.file.urdf.fixed_area or self.board_size

    @property
    def ball_radius_m(self) -> float:
        return self.file.ball.radius_m

    @cached_property
    def sticker_centres(self) -> Floats:
        """(n, 3) in the board frame; none without stickers."""
        inset = np.append(np.subtract(self.plate_area, self.board_size) / 2, 0)
        return np.asarray(np.reshape(self.file.stickers.centres_m if self.file.stickers else (), (-1, 3)) - inset)

    @cached_property
    def lens(self) -> Lens:
        """The simulated camera. Like a real one, its optical centre is a little off the middle."""
        width, height = next(size for limit, size in IMAGE_SIZES if max(self.plate_area) <= limit + 1e-9)
        focal = self.file.urdf.focal_ratio * width
        return Lens(width, height, focal, focal, 0.502 * width, 0.496 * height, self.file.camera.distortion)

    @property
    def px_per_m(self) -> float:
        """The simulated camera's scale at the middle of a level plate."""
        return float(self.lens.fx / (self.mechanism.camera_in_base[2, 3] - self.mechanism.pivot_in_base[2]))

    @cached_property
    def dynamics(self) -> Record:
        """The numbers that the compiled models need, as a `DYNAMICS` record."""
        servo, camera, ball, walls = self.file.servo, self.file.camera, self.file.ball, self.file.walls
        record = new_record(DYNAMICS)
        record["max_tilt"] = self.mechanism.max_tilt_rad
        record["max_rate"] = self.mechanism.max_rate_rad_s
        record["max_acceleration"] = min(servo.max_acceleration_rad_s2, acceleration_cap(sum(self.plate_area) / 2))
        record["response"], record["damping"] = servo.response_rad_s, servo.damping
        record["servo_period"] = 1 / servo.frame_hz
        record["backlash"], record["level_error"] = np.radians([servo.backlash_deg, servo.level_error_deg])
        record["frame_period"], record["lost_frames"] = 1 / camera.frame_hz, camera.lost_frames
        record["delay"] = camera.delay_s
        record["ball_radius"], record["rolling_resistance"] = ball.radius_m, ball.rolling_resistance
        record["breakaway"] = math.radians(ball.breakaway_deg)
        record["restitution"], record["wall_friction"] = walls.restitution, walls.friction
        record["pivot_x"], record["pivot_y"], record["pivot_z"] = self.mechanism.pivot_in_board
        return record

    def check_fits(self, board_name: str, cell_m: float | None = None) -> None:
        """Refuse a board that is larger than the plate. With a grid's `cell_m`, say what fits in cells too."""
        (width, height), (most_x, most_y) = self.board_size, self.plate_area
        if width <= most_x + 1e-9 and height <= most_y + 1e-9:
            return
        cells = f" ({int(most_x / cell_m + 1e-6)}x{int(most_y / cell_m + 1e-6)} of its cells)" if cell_m else ""
        raise InputError(
            f"{board_name} is too large for the plate of rig '{self.file.name}': it is {1000 * width:g} by "
            f"{1000 * height:g} mm, and at most {1000 * most_x:g} by {1000 * most_y:g} mm fits{cells}. Use a smaller "
            "board, or a rig file with a larger urdf.plate_width_m and plate_height_m."
        )

    def check_drivable(self, board_name: str) -> None:
        """Refuse a board that is larger than the plate, or so large that the camera could not make out the ball."""
        self.check_fits(board_name)
        ball_px = 2 * self.ball_radius_m * self.px_per_m
        if ball_px < MIN_BALL_PX:
            raise InputError(
                f"{board_name} is too large to drive: at {self.plate_area[0]:g} by {self.plate_area[1]:g} m the ball "
                f"would be {ball_px:.1f} px across, and tracking needs {MIN_BALL_PX}. It can still be planned."
            )
