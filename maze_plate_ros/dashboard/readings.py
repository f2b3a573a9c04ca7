"""The figures that the page shows, kept from the graph's messages."""

import math
import statistics
from collections import deque
from typing import Any

from maze_plate_ros.arrays import Tilt
from maze_plate_ros.control.estimator import BallState
from maze_plate_ros.control.run_status import RunStatus

LAPS, DELAYS = 50, 60
FRESH_S, SILENT_S = 0.5, 3.0
SILENT_LEVEL = 2


class Readings:
    """One thread writes, and another may call `state`."""

    def __init__(self) -> None:
        self.status, self.tilt = RunStatus(reason="waiting for the controller"), (0.0, 0.0)
        self._ball: tuple[float, BallState] | None = None
        self._delays: deque[tuple[float, float]] = deque(maxlen=DELAYS)
        self._laps: deque[dict[str, Any]] = deque(maxlen=LAPS)
        self._last_lap = 0.0
        self._health: dict[str, tuple[float, int, str]] = {}

    def hear_ball(self, ball: BallState, now: float) -> None:
        self._ball = now, ball

    def hear_command(self, stamp: float, tilt: Tilt, now: float) -> None:
        """A command that answers a frame carries that frame's stamp."""
        if math.isfinite(sum(tilt)):
            self.tilt = tilt
        if self._ball and 0 <= self._ball[1].time - stamp < FRESH_S:
            self._delays.append((now, now - stamp))

    def hear_status(self, status: RunStatus) -> None:
        self.status = status
        if status.outcome and status.phase != "running" and status.began != self._last_lap:
            self._last_lap = status.began
            lap = status.model_dump(include={"board", "outcome", "elapsed_s"})
            self._laps.appendleft(lap | {"strategy": status.steered_by})

    def hear_health(self, node: str, level: int, message: str, now: float) -> None:
        self._health[node] = now, level, message

    def complaint(self, node: str) -> str | None:
        _, level, message = self._health.get(node, (0.0, 0, ""))
        return message if level else None

    def state(self, now: float) -> dict[str, Any]:
        status, ball = self.status, self._ball[1] if self._ball and now - self._ball[0] < FRESH_S else None
        delays = [(at, delay) for at, delay in self._delays.copy() if now - at < SILENT_S]
        span = delays[-1][0] - delays[0][0] if delays else 0.0
        speed = math.hypot(*ball.velocity) if ball else math.nan
        running = status.phase == "running"
        return {
            "phase": status.phase,
            "reason": status.reason,
            "board": status.board,
            "strategy": status.strategy,
            "pursuers": status.quest and status.quest.pursuers,
            "taken_over": status.taken_over,
            "elapsed_s": max(ball.time - status.began, 0.0) if running and ball else status.elapsed_s,
            "tilt_deg": [math.degrees(angle) for angle in self.tilt],
            "speed_mps": speed if math.isfinite(speed) else None,
            "delay_ms": 1000 * statistics.median(delay for _, delay in delays) if delays else None,
            "rate_hz": (len(delays) - 1) / span if span > 0 else None,
            "laps": list(self._laps.copy()),
            "health": [
                {"node": node, "level": level, "message": message}
                if now - heard < SILENT_S
                else {"node": node, "level": SILENT_LEVEL, "message": "has gone silent"}
                for node, (heard, level, message) in sorted(self._health.copy().items())
            ],
        }
