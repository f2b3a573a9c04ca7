"""Episodes summed up."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from maze_plate_ros.tasks.maze import Outcome

Z_95 = 1.959964


class Score(NamedTuple):
    """What is kept of an episode."""

    board: str
    outcome: str
    """'solved', or the cause of the failure."""
    time_s: float
    speed_mps: float
    tracked_frames: int = 0
    squared_error_m2: float = 0.0
    steps: int = 0
    command_change_rad: float = 0.0
    """Summed over the steps."""


def summarise(scores: Sequence[Score]) -> dict[str, Any]:
    """Times and speeds are means over solved runs, or None without one. Intervals are at 95%."""
    solved = [score for score in scores if score.outcome == Outcome.SOLVED.value]
    speeds, frames = [score.speed_mps for score in solved], sum(score.tracked_frames for score in scores)
    steps, change = sum(score.steps for score in scores), sum(score.command_change_rad for score in scores)
    return {
        "episodes": len(scores),
        "success_rate": len(solved) / len(scores),
        "success_interval": wilson_interval(len(solved), len(scores)),
        "mean_time_s": statistics.fmean(score.time_s for score in solved) if solved else None,
        "mean_speed_mps": statistics.fmean(speeds) if solved else None,
        "speed_margin_mps": Z_95 * statistics.stdev(speeds) / math.sqrt(len(speeds)) if len(speeds) > 1 else None,
        "tracking_rms_m": math.sqrt(sum(score.squared_error_m2 for score in scores) / frames) if frames else None,
        "mean_command_change_deg": math.degrees(change / steps) if steps else None,
        "failures": dict(Counter(score.outcome for score in scores if score.outcome != Outcome.SOLVED.value)),
    }


def summarise_boards(scores: Sequence[Score]) -> dict[str, dict[str, Any]]:
    by_board = defaultdict(list)
    for score in scores:
        by_board[score.board].append(score)
    return {board: summarise(own) for board, own in by_board.items()}


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    margin = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4) / (trials + Z_95**2)
    return max(centre - margin, 0.0), min(centre + margin, 1.0)


def describe(summary: dict[str, Any]) -> str:
    (low, high), episodes = summary["success_interval"], summary["episodes"]
    text = f"{round(summary['success_rate'] * episodes)} of {episodes} solved (95% interval {low:.1%} to {high:.1%})"
    if summary["mean_time_s"] is not None:
        text += f", {summary['mean_time_s']:.2f} s, {summary['mean_speed_mps']:.3f} m/s"
    if summary["failures"]:
        text += "; failures: " + ", ".join(f"{cause} {count}" for cause, count in summary["failures"].items())
    return text
