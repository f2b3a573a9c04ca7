"""A rig that the hardware nodes cannot tell from a real one: firmware in simavr, a PyBullet plate and a camera."""

import math
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from maze_plate_ros.board.board import Board
from maze_plate_ros.board.reading import read_board
from maze_plate_ros.errors import unknown_name
from maze_plate_ros.hardware.drive import US_PER_DEG
from maze_plate_ros.hardware.protocol import SERVO_PINS
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import RigFile
from maze_plate_ros.sim.camera import Camera
from maze_plate_ros.sim.emulated_board import EmulatedBoard, Pulse
from maze_plate_ros.sim.frame_pipe import FramePipe
from maze_plate_ros.sim.world import Truth, World
from maze_plate_ros.tasks.maze import DROPPED_M

LEVEL_US = 1500
HOST_S = 0.005
"""The part of a rig's delay that the real nodes and the serial line supply. Frames are held for the rest."""
SAGGING_MV = 4000
PUT_BACK_S = 3.0
MAX_CATCH_UP_S = 0.1


@dataclass(frozen=True)
class Mistakes:
    """What a builder gets wrong. Pairs are for roll and pitch."""

    swapped: bool = False
    reversed: tuple[bool, bool] = (False, False)
    trim_deg: tuple[float, float] = (0.0, 0.0)
    gain: tuple[float, float] = (1.0, 1.0)
    camera_turn_deg: float = 0.0
    mirrored: bool = False
    extra_delay_s: float = 0.0
    monochrome: bool = False

    def tilt(self, widths_us: list[float]) -> tuple[float, float]:
        widths = widths_us[::-1] if self.swapped else widths_us
        roll, pitch = (
            math.radians(trim + (-gain if backward else gain) * (width - LEVEL_US) / US_PER_DEG)
            for width, backward, trim, gain in zip(widths, self.reversed, self.trim_deg, self.gain, strict=True)
        )
        return roll, pitch

    def camera(self) -> dict[str, object]:
        """As settings of the rig file."""
        return {"mirrored": self.mirrored, "turn": (0.0, 0.0, -math.radians(self.camera_turn_deg))}


class EmulatedRig:
    """Call `step` in a loop; it keeps real time. A ball that drops into a hole is put back after a while."""

    def __init__(
        self, board: Board, file: RigFile, mistakes: Mistakes, arduino: EmulatedBoard, folder: Path, seed: int
    ) -> None:
        self._board, self._mistakes, self._arduino, self._camera_file = board, mistakes, arduino, file.camera
        # The firmware now supplies the servo's frame, and the camera the delay.
        rig = Rig(file.changed(camera={"delay_s": 0.0, **mistakes.camera()}, servo={"frame_hz": 1000.0}), board.size)
        rig.check_drivable(board.name)
        self._rng = np.random.default_rng(seed)
        self._world, self._camera = World(board, rig), Camera(board, rig, self._rng)
        self._period_s, self._hold_s = 1 / file.camera.frame_hz, file.camera.delay_s + mistakes.extra_delay_s - HOST_S
        self._widths: list[float] = [LEVEL_US, LEVEL_US]
        self._view, self._fell_at = "clear", math.inf
        self._world.command(0.0, (0.0, 0.0))
        self._camera.render(self._world.advance(self._period_s)[-1])
        self._world.reset()
        self.pipe = FramePipe(folder / "camera.y4m", (rig.lens.width, rig.lens.height), file.camera.frame_hz)
        self._epoch = time.time()

    def step(self) -> tuple[list[Pulse], Truth]:
        """One camera frame. Returns the pulses since the last, and the true state."""
        world = self._world
        wait_s = self._epoch + world.truth.time + self._period_s - time.time()
        if abs(wait_s) > MAX_CATCH_UP_S + self._period_s:
            self._epoch -= wait_s
        elif wait_s > 0:
            time.sleep(wait_s)
        pulses = self._arduino.pulses()
        world.command(world.truth.time, self._mistakes.tilt(self._widths))  # Without pulses, a servo stays put.
        for pulse in pulses:
            self._widths[SERVO_PINS.index(pulse.pin)] = pulse.width_us
            world.command(
                min(pulse.time - self._epoch, world.truth.time + self._period_s), self._mistakes.tilt(self._widths)
            )
        truth = world.advance(self._period_s)[-1]
        self._fell_at = min(self._fell_at, truth.time) if truth.z < -DROPPED_M else math.inf
        if truth.time > self._fell_at + PUT_BACK_S:
            world.place_ball(self._board.ends()[0])
        if self._view != "frozen" and self._rng.random() >= self._camera_file.lost_frames:
            image = self._camera.render(truth._replace(z=-1.0) if self._view == "no ball" else truth)
            if self._view == "no markers":
                image[:, : image.shape[1] // 2] = (190, 150, 130)
            if self._mistakes.monochrome:
                cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB, dst=image)
            self.pipe.send(image, self._epoch + truth.time + self._hold_s)
        return pulses, truth

    def act(self, action: str) -> None:
        """Do what a person, or bad luck, might."""
        views = {"cover-ball": "no ball", "cover-markers": "no markers", "freeze": "frozen", "clear": "clear"}
        actions = {
            "put-back": lambda: self._world.place_ball(self._board.ends()[0]),
            "press": lambda: self._arduino.set_stop_button(True),
            "release": lambda: self._arduino.set_stop_button(False),
            "sag": lambda: self._arduino.set_supply_mv(SAGGING_MV),
            "reset": self._arduino.reset,
            "unplug": self._arduino.unplug,
            "plug": self._arduino.plug,
        }
        verb, _, name = action.partition(" ")
        if verb == "board":
            board = read_board(name.strip())
            self._world.change_board(board)
            self._camera.change_board(board)
        elif action in views:
            self._view = views[action]
        elif action in actions:
            actions[action]()
        else:
            raise unknown_name("action", action, [*views, *actions, "board FILE"])

    def close(self) -> None:
        self.pipe.close()
        self._world.close()
