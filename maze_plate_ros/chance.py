"""Random numbers for kernels."""

import numpy as np

from maze_plate_ros.arrays import Record
from maze_plate_ros.compiled import kernel


@kernel
def uniform(owner: Record) -> float:
    """From the record's own `random` field, so that runs repeat however many of them share the process."""
    owner["random"] = owner["random"] * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
    return float(owner["random"] >> np.uint64(11)) / 2.0**53
