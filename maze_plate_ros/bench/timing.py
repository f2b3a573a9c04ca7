"""One line of a benchmark, and a fair way to time rivals."""

import statistics
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

FRAME_MS = 1000 / 60


class Row(NamedTuple):
    case: str
    ours: float
    baseline: float
    unit: str
    against: str

    @property
    def ratio(self) -> float:
        """Above 1 when ours is better. A unit that ends in /s is a rate; any other is a cost."""
        return self.ours / self.baseline if self.unit.endswith("/s") else self.baseline / self.ours


def race(rivals: Mapping[str, Callable[[], object]], rounds: float) -> dict[str, float]:
    """Each rival's median microseconds a call. They take turns, so a busy spell hits all alike."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(1 + max(round(rounds), 1)):
        for name, rival in rivals.items():
            began = time.perf_counter()
            rival()
            times[name].append(time.perf_counter() - began)
    return {name: 1e6 * statistics.median(spans[1:]) for name, spans in times.items()}
