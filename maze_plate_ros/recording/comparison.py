"""Where a replay parts from its recording."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from maze_plate_ros.recording.record import Record
from maze_plate_ros.recording.replay import BALL_TOLERANCE_M, Frame

TILT_TOLERANCE_DEG = 0.1
JOIN_S = 0.25


def compare(frames: Sequence[Frame], record: Record) -> dict[str, Any]:
    """A summary, with `differences`: stretches of time, counted from the first frame, in which something differs."""
    gaps = [math.dist(f.ball.position, f.recorded_ball.position) for f in frames if f.ball and f.recorded_ball]
    turns = [tilt_gap_deg(frame) for frame in frames if frame.tilt]
    stretches: list[dict[str, Any]] = []
    latest: dict[str, dict[str, Any]] = {}
    for frame in frames:
        for kind, size in _differences(frame):
            time = round(frame.time - frames[0].time, 3)
            last = latest.get(kind)
            if not last or time - last["to_s"] > JOIN_S:
                seen = frame.recorded_ball or frame.ball
                place = seen and [round(part, 4) for part in seen.position]
                last = latest[kind] = {"kind": kind, "from_s": time, "at_m": place, "frames": 0, "most": 0.0}
                last |= _in_run(frame.time, record)
                stretches.append(last)
            last.update(to_s=time, frames=last["frames"] + 1, most=max(last["most"], round(size, 5)))
    return {
        "frames": len(frames),
        "steered_frames": len(turns),
        "frames_left_out": len(record.states.keys() - {frame.time for frame in frames}),
        "ball_rms_m": _rms(gaps),
        "ball_max_m": max(gaps, default=None),
        "tilt_rms_deg": _rms(turns),
        "tilt_max_deg": max(turns, default=None),
        "differences": stretches,
    }


def _in_run(time: float, record: Record) -> dict[str, Any]:
    """As the report numbers and times them."""
    if (index := record.run_at(time)) is None:
        return {"run": None, "run_s": None}
    return {"run": index + 1, "run_s": round(time - record.runs[index].began, 3)}


def tilt_gap_deg(frame: Frame) -> float:
    return math.degrees(math.dist(frame.tilt, frame.recorded_tilt)) if frame.tilt and frame.recorded_tilt else 0.0


def _differences(frame: Frame) -> list[tuple[str, float]]:
    found = [("tilt", tilt_gap_deg(frame))] * (tilt_gap_deg(frame) > TILT_TOLERANCE_DEG)
    if frame.ball and frame.recorded_ball:
        gap = math.dist(frame.ball.position, frame.recorded_ball.position)
        return found + [("position", gap)] * (gap > BALL_TOLERANCE_M)
    return found + [("ball_lost", 0.0)] * bool(frame.recorded_ball) + [("ball_found", 0.0)] * bool(frame.ball)


def _rms(values: list[float]) -> float | None:
    return float(np.sqrt(np.mean(np.square(values)))) if values else None
