"""Inputs at each stated limit and just past it, under a cap on memory and time."""

import resource
import subprocess
import time
import zipfile

import numpy as np
import PIL.Image
import pytest
from helpers import COMMAND

pytestmark = pytest.mark.acceptance

MEMORY_BYTES, WORK_S, REFUSAL_S = 3 * 2**30, 120, 20


def free_form(side=2.0, walls=10_000, holes=1000, points=10_000):
    spots = np.random.default_rng(0).uniform(0.1, 1.9, (walls + holes, 2)).round(4)
    lists = {
        "walls": np.hstack([spots[:walls], spots[:walls] + 0.001]),
        "holes": np.pad(spots[walls:], ((0, 0), (0, 1)), constant_values=0.005),
        "route": np.linspace((0.02, 0.02), (1.98, 0.02), points),
    }
    head = f"size: [{side}, 2]\nstart: [0.02, 0.02]\ngoal: [1.98, 0.02]\n"
    return head + "".join(f"{name}: {rows.round(4).tolist()}\n" for name, rows in lists.items())


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def picture(width):
    return lambda path: PIL.Image.new("1", (width, 10_000), 1).save(path)


def swollen_archive(path):
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("e.npy", "w") as file,
    ):
        for _ in range(65):
            file.write(bytes(2**24))


CASES = {
    "widest grid": ("plan in.txt", lambda: ("." * 2048 + "\n") * 2048, None),
    "too wide a grid": ("plan in.txt", lambda: ("." * 2049 + "\n") * 9, "2048"),
    "too many lines": ("plan in.txt", lambda: ".\n" * 4_000_000, "2048"),
    "one long line": ("plan in.txt", lambda: "0,1," * 4_000_000, "2048"),
    "one long rule": ("plan in.txt", lambda: "o---" * 4_000_000, "2048"),
    "long blanks": ("plan in.txt", lambda: "o" + " " * 16_000_000 + "-x", "2048"),
    "many brackets": ("plan in.txt", lambda: "[]" * 8_000_000, "2048"),
    "too large a file": ("plan in.txt", sparse(2**34), "16 MiB"),
    "deep YAML": ("plan in.yaml", lambda: "size: " + "[" * 10**7, "nest"),
    "many values": ("plan in.yaml", lambda: "size: [" + "1," * 8_000_000 + "]", "1,000,000"),
    "many faults": (
        "plan in.yaml",
        lambda: "size: [1, 1]\ngrid: {cell: 1, blocked: [" + "x," * 900_000 + "]}",
        "entry 1",
    ),
    "fullest free form": ("plan in.yaml", free_form, None),
    "its picture": ("convert in.yaml out.png", free_form, None),
    "too long a side": ("plan in.yaml", lambda: free_form(side=2.1), "2 m"),
    "too many walls": ("plan in.yaml", lambda: free_form(walls=10_001), "10,000"),
    "too many holes": ("plan in.yaml", lambda: free_form(holes=1001), "1000"),
    "too many points": ("plan in.yaml", lambda: free_form(points=10_001), "10000"),
    "too large to drive": ("evaluate in.yaml", free_form, "too large to drive"),
    "largest maze": ("generate maze --size 256 -o out.yaml", None, None),
    "too large a maze": ("generate maze --size 257", None, "256"),
    "largest picture": ("scan in.png --size 0.2,0.2 -o out.yaml", picture(12_000), "blank"),
    "too large a picture": ("track in.png --ball-at 1,1", picture(12_001), "120 megapixels"),
    "too large a policy": ("evaluate --policy in.onnx", sparse(2**28 + 1), "256 MiB"),
    "too many episodes": ("evaluate --episodes 100001", None, "100,000"),
    "too many demonstrations": ("demonstrate -o in.npz", swollen_archive, "1 GiB"),
    "too large a rollout": ("train in.yaml --run-id a", lambda: "ppo: {environments: 16384, steps: 4096}", "limit"),
    "too many boards": ("train in.yaml --run-id a", lambda: "boards: {maze: 10001}", "10,000"),
    "largest table planner": ("plan in.txt --planner policy_iteration", lambda: ("." * 128 + "\n") * 128, None),
    "too large for a table": ("plan in.txt --planner q_learning", lambda: ("." * 129 + "\n") * 128, "16,384"),
    "too large for a network": ("plan in.txt --planner dqn", lambda: ("." * 17 + "\n") * 16, "256"),
}


@pytest.mark.parametrize("case", CASES)
def test_a_limit_holds(tmp_path, case):
    words, make, refusal = CASES[case]
    if make:
        path = tmp_path / next(word for word in words.split() if word.startswith("in."))
        path.write_text(make()) if path.suffix in (".txt", ".yaml") and "file" not in case else make(path)
    began = time.monotonic()
    result = subprocess.run(
        [COMMAND, *words.split()],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=REFUSAL_S if refusal else WORK_S,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES)),
    )
    print(f"{case}: {time.monotonic() - began:.1f} s")
    assert result.returncode == (2 if refusal else 0), result.stderr
    assert (refusal or "") in result.stderr
