"""A person's steering, from a joystick or the dashboard."""

import math
from collections.abc import Sequence

from maze_plate_ros.arrays import Tilt

DEAD_ZONE = 0.08
SILENT_S = 0.3
"""A stick that has said nothing for this long has been let go."""


class Stick:
    def __init__(self) -> None:
        self._left = self._up = 0.0
        self._heard, self._locked = -math.inf, False

    def move(self, axes: Sequence[float], now: float) -> None:
        """The first two axes are left and up, from -1 to 1, as joysticks give them."""
        usable = len(axes) >= 2 and math.isfinite(axes[0] + axes[1])
        self._left, self._up = (_past_dead_zone(axes[0]), _past_dead_zone(axes[1])) if usable else (0.0, 0.0)
        self._locked &= bool(self._left or self._up)
        self._heard = now

    def lock(self, now: float) -> None:
        """After a stop or a fault, a stick that is being held must return to the middle before it counts."""
        self._locked |= self.is_held(now)

    def is_held(self, now: float) -> bool:
        return bool(self._left or self._up) and not self._locked and 0 <= now - self._heard < SILENT_S

    def tilt(self, max_tilt_rad: float) -> Tilt:
        """The ball rolls the way that the stick leans."""
        return -self._up * max_tilt_rad, -self._left * max_tilt_rad


def _past_dead_zone(value: float) -> float:
    return math.copysign(min(max(abs(value) - DEAD_ZONE, 0.0) / (1 - DEAD_ZONE), 1.0), value)
