"""Runs one node until a signal arrives: `python -m maze_plate_ros.nodes.main MODULE:CLASS [--ros-args ...]`."""

import gc
import importlib
import os
import pkgutil
import signal
import sys

from maze_plate_ros.errors import InputError, missing_package
from maze_plate_ros.nodes.network import NETWORK_VARIABLE, node_environment

LAUNCHER_VARIABLE = "MAZE_PLATE_LAUNCHER_PID"
SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def _import_numba_without_blas() -> None:
    """Where SciPy is installed, Numba loads its linear algebra to speed up `np.convolve`: 12 MB a node, unused."""
    sys.modules["scipy.linalg"] = None  # type: ignore[assignment]
    importlib.import_module("numba.np.arraymath")
    del sys.modules["scipy.linalg"]


def run(node_class: str) -> int:
    """rclpy's own signal handling can hang, so this keeps its own and spins in short turns."""
    received: list[int] = []
    for number in SIGNALS:
        signal.signal(number, lambda number, _: received.append(number))
    if os.environ.get(NETWORK_VARIABLE) == "lan":  # A launch has set all of these; `ros2 run` has not.
        os.environ.update(node_environment("lan", between_hosts=True) | os.environ)
    else:
        os.environ.update(node_environment("local"))
    launcher = int(os.environ.get(LAUNCHER_VARIABLE, 0))

    _import_numba_without_blas()
    from maze_plate_ros.nodes.base import ros_context

    make_node = pkgutil.resolve_name(node_class)
    if received:
        return 0
    with ros_context(sys.argv) as executor:
        node = make_node()
        executor.add_node(node)
        gc.freeze()  # Collections then skip all that the imports made, which takes tens of milliseconds.
        while not received and node.exit_status is None and launcher in (0, os.getppid()):
            executor.spin_once(0.1)
        node.before_exit()
    return int(node.exit_status or 0)


def main() -> int:
    try:
        return run(sys.argv.pop(1))
    except (InputError, ModuleNotFoundError) as error:
        print(f"error: {missing_package(error) if isinstance(error, ModuleNotFoundError) else error}", file=sys.stderr)
        return 2
    finally:
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)


if __name__ == "__main__":
    sys.exit(main())
