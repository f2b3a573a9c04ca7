import os
import shutil
import subprocess
import sys
from pathlib import Path

from helpers import maze_plate

import maze_plate_ros


def test_a_cached_kernel_notices_an_edit_to_a_kernel_that_it_calls(tmp_path):
    package = tmp_path / "maze_plate_ros"
    package.mkdir()
    for name in ("__init__.py", "compiled.py", "errors.py", "paths.py"):
        shutil.copy(Path(maze_plate_ros.__file__).with_name(name), package)
    head = "from maze_plate_ros.compiled import kernel\n"
    (package / "outer.py").write_text(
        head + "from maze_plate_ros.inner import inner\n@kernel\ndef outer(): return inner()"
    )
    for value in ("1", "22"):
        (package / "inner.py").write_text(f"{head}@kernel\ndef inner(): return {value}")
        command = [sys.executable, "-c", "from maze_plate_ros.outer import outer; print(outer())"]
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        assert subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip() == value
    assert list((tmp_path / "cache").rglob("outer*.nbc"))
    assert not list(package.rglob("*.nb?"))


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    assert "Set XDG_CACHE_HOME" in maze_plate("generate", "maze", "-o", tmp_path / "maze.yaml", status=2).stderr
