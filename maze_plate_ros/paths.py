"""Where shipped files and the user's own files live."""

import os
from pathlib import Path

DATA = Path(__file__).parent / "data"
CONFIG = DATA / "config"
URDF = DATA / "urdf" / "maze_plate.urdf.xacro"
FIRMWARE = DATA / "firmware"
RECOGNISER = DATA / "recogniser" / "ball.onnx"
POLICIES = DATA / "policies"


def user_config() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "maze_plate_ros"


def user_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "maze_plate_ros"
