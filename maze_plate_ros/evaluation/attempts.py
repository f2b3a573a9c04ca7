"""The log of runs on a rig: one JSON object a line, format 1."""

import json
import time
from pathlib import Path

from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.scores import Score
from maze_plate_ros.paths import user_config

ATTEMPTS_FORMAT = 1


def attempts_path() -> Path:
    return user_config() / "attempts.jsonl"


def log_attempt(path: Path, score: Score) -> None:
    entry = {"format": ATTEMPTS_FORMAT, "ended": round(time.time(), 3), "board": score.board, "outcome": score.outcome}
    entry |= {"time_s": round(score.time_s, 4), "speed_mps": round(score.speed_mps, 5)}
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(json.dumps(entry) + "\n")


def read_attempts(text: str, source: Path) -> list[Score]:
    scores = []
    for number, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            entry = json.loads(line)
            if entry["format"] != ATTEMPTS_FORMAT:
                raise ValueError
            time_s, speed_mps = float(entry["time_s"]), float(entry["speed_mps"])
            if not (0 <= time_s < 1e9 and 0 <= speed_mps < 1e9):
                raise ValueError
            scores.append(Score(str(entry["board"]), str(entry["outcome"]), time_s, speed_mps))
        except (ValueError, KeyError, TypeError, RecursionError, OverflowError):
            raise InputError(f"{source}, line {number}: not an attempt in format {ATTEMPTS_FORMAT}.") from None
    return scores
