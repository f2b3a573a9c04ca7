"""The file of demonstrations, format 1: a zip archive of `header.yaml` and one plain array for each episode.

An episode's rows are its steps: the observation, then the two values of the action.
"""

import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from maze_plate_ros.control.observation import OBSERVATION_VERSION
from maze_plate_ros.control.scribe import POLICY_KINDS, Demonstration
from maze_plate_ros.errors import InputError
from maze_plate_ros.files import Document, dump_yaml, parse_yaml, replacing

HEADER = "header.yaml"
MAX_BYTES = 2**30
"""Unpacked. That is five hours of the quest, or twenty of a maze."""


class _Header(Document):
    task: str
    observation_version: int


@contextmanager
def _opened(path: Path, task: str) -> Iterator[zipfile.ZipFile]:
    """The archive, if it holds demonstrations that this release can use for `task`."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path}: too many demonstrations; the limit is {MAX_BYTES >> 30} GiB unpacked.")
            header = parse_yaml(archive.read(HEADER).decode(), _Header, f"{path}, {HEADER}")
            if header.task != task:
                raise InputError(f"{path}: these are demonstrations of the task {header.task:.20}, not of {task}.")
            if header.observation_version != OBSERVATION_VERSION:
                raise InputError(
                    f"{path}: the demonstrations hold observation version {header.observation_version}, "
                    f"and this release gives version {OBSERVATION_VERSION}. Record them again."
                )
            yield archive
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, MemoryError, RuntimeError):
        raise InputError(f"{path}: the file is cut off or damaged, or it is not one of demonstrations.") from None


def count_episodes(path: Path, task: str) -> int:
    """Of a file that recording will add to, and which need not exist yet."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file for the demonstrations, such as demos.npz.")
    if not path.exists():
        return 0
    with _opened(path, task) as archive:
        return len(archive.namelist()) - 1


def add_episodes(path: Path, task: str, episodes: Sequence[Demonstration]) -> int:
    """Returns how many the file then holds. At every moment it is whole."""
    count = count_episodes(path, task)
    with replacing(path) as scratch:
        is_new = not path.exists()
        if not is_new:
            shutil.copyfile(path, scratch)
        with zipfile.ZipFile(scratch, "w" if is_new else "a", zipfile.ZIP_DEFLATED) as archive:
            if is_new:
                header = _Header(task=task, observation_version=OBSERVATION_VERSION)
                archive.writestr(HEADER, dump_yaml(header.model_dump()))
            for episode in (episode for episode in episodes if len(episode.actions)):
                with archive.open(f"episode_{count:06}.npy", "w") as file:
                    np.save(file, np.hstack(episode), allow_pickle=False)
                count += 1
            if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
                raise InputError(f"{path} is full: the limit is {MAX_BYTES >> 30} GiB unpacked.")
    return count


def read_demonstrations(path: Path, task: str) -> Demonstration:
    """Every step of every episode."""
    with _opened(path, task) as archive:
        names = [name for name in archive.namelist() if name != HEADER]
        if not names:
            raise InputError(f"{path} holds no finished episode.")
        steps = np.vstack([np.load(archive.open(name), allow_pickle=False) for name in names], dtype=np.float32)
        if steps.shape[1:] != (len(POLICY_KINDS[task].centre) + 2,) or not np.isfinite(steps).all():
            raise ValueError
    return Demonstration(steps[:, :-2], steps[:, -2:])
