"""The Gymnasium spaces that every environment shares."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Space

from maze_plate_ros.control.policy import FOLLOWING, PolicyKind

MAX_SPREADS = 100


def observation_space(kind: PolicyKind = FOLLOWING) -> Space[Any]:
    """In SI units."""
    return Box(kind.centre - MAX_SPREADS * kind.spread, kind.centre + MAX_SPREADS * kind.spread, dtype=np.float32)


def action_space() -> Space[Any]:
    """The forward and sideways slope, as shares of the rig's tilt limit."""
    return Box(-1.0, 1.0, (2,), np.float32)
