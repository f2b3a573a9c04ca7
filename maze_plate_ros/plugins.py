"""Planners and strategies, found through entry points so that other packages can add theirs."""

import functools
from importlib.metadata import entry_points
from typing import Any

from maze_plate_ros.errors import unknown_name


@functools.cache
def load_plugin(kind: str, name: str) -> Any:
    """The object registered as `name` in the entry point group `maze_plate_ros.<kind>`."""
    found = entry_points(group=f"maze_plate_ros.{kind}")
    if name not in found.names:
        raise unknown_name(kind, name, found.names)
    return found[name].load()
