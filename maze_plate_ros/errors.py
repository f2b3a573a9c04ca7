"""The one error type that users see as a message rather than a traceback."""

import difflib
import os
import sys
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user supplied is wrong. Commands print the message and exit with 2."""


def unknown_name(kind: str, name: str, choices: Iterable[str]) -> InputError:
    """An error for a name that is not among `choices`, with the likeliest correction."""
    valid = sorted(choices)
    guess = "".join(f" Did you mean '{m}'?" for m in difflib.get_close_matches(name, valid, n=1))
    return InputError(f"unknown {kind} '{name}'.{guess} Choices: {', '.join(valid)}.")


_EXTRAS = {
    "ros": ("rclpy", "diagnostic_msgs", "geometry_msgs", "nav_msgs", "sensor_msgs", "std_srvs", "visualization_msgs"),
    "sim": ("pybullet",),
    "train": ("onnx", "scipy", "stable_baselines3", "tensorboard", "torch"),
    "print": ("manifold3d",),
    "bench": ("psutil", "pyastar2d", "skimage", "tcod"),
}


def missing_package(error: ModuleNotFoundError) -> InputError:
    """What to install, in place of an import's traceback."""
    name = (error.name or "").partition(".")[0]
    extra = next((extra for extra, modules in _EXTRAS.items() if name in modules), None)
    numpy = " 'numpy<2'" if "ROS_DISTRO" in os.environ else ""  # Jazzy's messages are built for NumPy 1.
    command = f"`pip install 'maze_plate_ros[{extra}]'{numpy}`"
    if extra == "ros":
        advice = f"Source ROS 2 Jazzy's setup.bash or, with no ROS install, run {command} in its environment."
    elif extra:
        advice = f"Run {command} in its environment."
    else:
        advice = "Activate the virtual environment into which you installed maze_plate_ros; see docs/install.md."
    return InputError(f"{sys.executable} has no module '{name}'. {advice}")
