"""Where a replay parts from its recording."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from maze_plate_ros.recording.record import Record, Run
from maze_plate_ros.recording.replay import BALL_TOLERANCE_M, STAMP_SLACK_S, Frame

TILT_TOLERANCE_DEG = 0.1
JOIN_S = 0.25


def compare(frames: Sequence[Frame], record: Record) -> dict[str, Any]:
    """A summary, with `differences`: stretches of time, counted from the first frame, in which something differs."""
    gaps = [math.dist(f.ball.position, f.recorded_ball.position) for f in frames if f.ball and f.recorded_ball]
    turns = [tilt_gap_deg(frame) for frame in frames if frame.tilt]
    stretches: list[dict[str, Any]] = []
    runs = record.runs
    for frame in frames:
        for kind, size in _differences(frame):
            time = round(frame.time - frames[0].time, 3)
            last = next((stretch for stretch in reversed(stretches) if stretch["kind"] == kind), None)
            if not last or time - last["to_s"] > JOIN_S:
                seen = frame.recorded_ball or frame.ball
                place = seen and [round(part, 4) for part in seen.position]
                last = {"kind": kind, "from_s": time, "at_m": place, "frames": 0, "most": 0.0}
                stretches.append(last := last | _in_run(frame.time, runs))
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


def _in_run(time: float, runs: Sequence[Run]) -> dict[str, Any]:
    """As the report numbers and times them."""
    for number, run in enumerate(runs, 1):
        if run.began <= time <= run.ended + STAMP_SLACK_S:
            return {"run": number, "run_s": round(time - run.began, 3)}
    return {"run": None, "run_s": None}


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
