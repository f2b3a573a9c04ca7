"""The decorator for hot loops: Numba, with a disk cache that cannot go stale."""

import functools
import hashlib
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

from maze_plate_ros.errors import InputError
from maze_plate_ros.paths import user_cache

Function = TypeVar("Function", bound=Callable[..., Any])

# Every fast-math liberty but the two that assume away NaN and infinity.
_FAST_MATH = {"nsz", "arcp", "contract", "afn", "reassoc"}


@functools.cache
def _digest(module: str) -> str:
    """A hash of a module's source and of all that it imports from this package."""
    path = Path(__file__).parent.joinpath(*module.split(".")[1:])
    source = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text("utf-8")
    imports = re.findall(r"^from (maze_plate_ros\.[\w.]+) import", source, re.MULTILINE)
    return hashlib.sha256("".join([source, *map(_digest, imports)]).encode()).hexdigest()[:16]


@functools.cache
def _cache_folder() -> Path:
    """Given one that it cannot write, Numba would quietly cache beside the source, where edits go unnoticed."""
    folder = user_cache() / "kernels"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(
            f"cannot keep compiled code in {folder}: {error.strerror}. Set XDG_CACHE_HOME to a folder of yours."
        ) from None
    return folder


def kernel(function: Function) -> Function:
    """Compile `function` on first use and keep the result in the user's cache folder.

    Numba only notices edits to the function's own file, so a kernel that calls into another
    module would keep running the old callee. A folder for each digest prevents that.
    """
    settings: Any = numba.config
    previous = settings.CACHE_DIR
    settings.CACHE_DIR = str(_cache_folder() / _digest(function.__module__))
    try:
        decorate = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_FAST_MATH)
        return cast(Function, decorate(function))
    finally:
        settings.CACHE_DIR = previous
