"""How the nodes' messages travel: their DDS settings, and the shared memory that a killed node leaves."""

import fcntl
import os
import re
import time
from contextlib import suppress
from pathlib import Path

from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import CONFIG

NETWORK_VARIABLE = "MAZE_PLATE_NETWORK"
PROFILE_VARIABLE = "FASTRTPS_DEFAULT_PROFILES_FILE"
LARGEST_DATAGRAM_BYTES, PACKET_BYTES = 65_500, 1400
"""Between hosts a datagram must fit one packet. Linux keeps the pieces of one that has lost a piece for 30 s, and
drops all others once 4 MB of them wait."""
SHARED_MEMORY = Path("/dev/shm")
NEWBORN_S = 1.0
"""A lock file this young may be about to be locked."""


def node_environment(network: str, between_hosts: bool = False) -> dict[str, str]:
    """The variables that a node's process needs before it starts."""
    environment = {
        "MALLOC_MMAP_THRESHOLD_": str(2**23),  # Otherwise each image is mapped and faulted in afresh.
        "MALLOC_TRIM_THRESHOLD_": str(2**24),
        "OPENBLAS_NUM_THREADS": "1",
        NETWORK_VARIABLE: network,
    }
    if "fastrtps" not in os.environ.get("RMW_IMPLEMENTATION", "fastrtps"):
        return environment | ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"} if network == "local" else {})
    profile = CONFIG / f"dds_{network}.xml"
    if not profile.is_file():  # Fast DDS would carry on, and multicast.
        raise InputError(f"{profile} is missing. Reinstall maze_plate_ros.")
    if network == "local":
        return environment | {PROFILE_VARIABLE: str(profile), "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT"}
    datagram_bytes = PACKET_BYTES if between_hosts else LARGEST_DATAGRAM_BYTES
    return environment | {
        PROFILE_VARIABLE: os.environ.get(PROFILE_VARIABLE) or str(profile),
        "MAZE_PLATE_DATAGRAM_BYTES": str(datagram_bytes),
    }


def sweep_shared_memory(folder: Path = SHARED_MEMORY) -> None:
    """Delete this user's Fast DDS files that no process holds. Each user of a file locks NAME_el or NAME_sl.

    A segment belongs to one process. Ports are taken over by later ones, so they go only when none is left.
    """
    paths = list(folder.glob("*fastrtps_*"))  # First, since a lock is made before its segment.
    in_use = {lock.name[:-3] for lock in folder.glob("fastrtps_*_[es]l") if _is_held(lock)}
    for path in paths:
        name = re.fullmatch(r"(?:sem\.)?(fastrtps_(?:(port\d+)|[0-9a-f]{16}))(?:_el|_sl|_mutex)?", path.name)
        if name and not (in_use if name[2] else name[1] in in_use):
            with suppress(OSError):
                if path.stat().st_uid == os.getuid():
                    path.unlink()


def _is_held(lock: Path) -> bool:
    try:
        with lock.open("rb") as file:
            if time.time() - lock.stat().st_mtime < NEWBORN_S:
                return True
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return False
