"""Where the camera is over the base, which is what turns a pose in the camera into a tilt."""

import math

import cv2
import numpy as np

from maze_plate_ros.arrays import Floats, Tilt
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.urdf import plate_rotation

BUMP_SHARE, BUMP_RAD = 0.008, 0.015
"""The camera was bumped if the pivot jumps by this share of its distance, or the plate seems to spin this far."""
LEVELLED_FRAMES = 15
"""A plate that has been out of sight for this long has been levelled."""


class Mounting:
    def __init__(self, rig: Rig) -> None:
        mechanism = rig.mechanism
        self._camera_in_base = mechanism.camera_in_base.copy()
        if turn := rig.file.camera.turn:
            self._camera_in_base[:3, :3] = self._camera_in_base[:3, :3] @ cv2.Rodrigues(np.array(turn))[0]
        self._pivot_in_board, self._pivot_in_base = np.append(mechanism.pivot_in_board, 1), mechanism.pivot_in_base
        self.level_pose: Floats = np.linalg.inv(self._camera_in_base) @ mechanism.board_in_base((0.0, 0.0))
        """Of the board in the camera, as the rig file has it."""
        self.bumps = 0
        self._last: tuple[list[float], float, Tilt] | None = None
        self._blind_frames = 0

    def miss_frame(self) -> None:
        self._blind_frames += 1

    def board_in_base(self, pose: Floats) -> tuple[Floats, Tilt]:
        """The plate can only turn about its pivot. Any other move is the camera's, and leaves the tilt as it was."""
        board, pivot = self._camera_in_base @ pose, (pose @ self._pivot_in_board).tolist()
        if self._last:
            last_pivot, last_spin, last_tilt = self._last
            if math.dist(pivot[:2], last_pivot[:2]) > BUMP_SHARE * pivot[2] or abs(board[0, 1] - last_spin) > BUMP_RAD:
                held = last_tilt if self._blind_frames < LEVELLED_FRAMES else (0.0, 0.0)
                self._camera_in_base[:3, :3] = plate_rotation(held) @ pose[:3, :3].T
                board, self.bumps = self._camera_in_base @ pose, self.bumps + 1
        board[:3, 3] += self._pivot_in_base - board[:3] @ self._pivot_in_board
        tilt = math.atan2(board[2, 1], board[1, 1]), math.atan2(board[0, 2], board[0, 0])
        self._last, self._blind_frames = (pivot, board[0, 1], tilt), 0
        return board, tilt
