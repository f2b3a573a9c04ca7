"""A learned planner's values as an occupancy grid, with one element a cell."""

import numpy as np
from nav_msgs.msg import OccupancyGrid

from maze_plate_ros.arrays import Floats
from maze_plate_ros.board.grid import CELL_M
from maze_plate_ros.nodes.messages import BOARD, set_xyz

NONE, LOWEST, HIGHEST = 0, 1, 98
"""rviz2's costmap colours leave 0 clear, and run from blue to red over these levels."""
HEIGHT_M = 0.0002
"""Above the floor, and under the route."""
NO_VALUES = np.full((1, 1), np.nan)


def value_map_message(values: Floats = NO_VALUES, cell_m: float = CELL_M) -> OccupancyGrid:
    """`values` has its top row first, and NaN for none."""
    known, levels = ~np.isnan(values), np.full(values.shape, NONE, np.int8)
    if known.any():
        levels[known] = np.rint(np.interp(values[known], (np.nanmin(values), np.nanmax(values)), (LOWEST, HIGHEST)))
    message = OccupancyGrid()
    message.header.frame_id, message.info.resolution = BOARD, float(cell_m)
    message.info.height, message.info.width = values.shape
    set_xyz(message.info.origin.position, 0, 0, HEIGHT_M)
    message.data.frombytes(levels[::-1].tobytes())
    return message


def valued_cells(message: OccupancyGrid) -> tuple[Floats, Floats]:
    """The (n, 2) centres of the cells that have a value, and those values from 0 to 1."""
    levels, columns = np.frombuffer(message.data, np.int8), max(message.info.width, 1)
    known = np.flatnonzero((levels >= LOWEST) & (levels <= HIGHEST))
    centres = (np.column_stack([known % columns, known // columns]) + 0.5) * message.info.resolution
    return centres, (levels[known] - LOWEST) / (HIGHEST - LOWEST)
