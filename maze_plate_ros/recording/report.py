"""One HTML page on the runs in a bag. It holds its pictures, and no script."""

import base64
import html
import math
import string
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.paths import DATA
from maze_plate_ros.recording.charts import Traces, run_chart
from maze_plate_ros.recording.record import Record, Run
from maze_plate_ros.tasks.maze import Outcome

MAX_CHARTS = 20
"""Of more runs than this, the failures are drawn first."""
MAX_COMPLAINTS, MAX_ROUTES, AFTERMATH_S = 30, 10, 2.5
SCENE_S = 0.1
"""The last scene of a quest is published within this of its end."""


def traces_of(record: Record, run: Run) -> Traces:
    ball, commands = [], []
    for time in record.stamps_in(run):
        ball.append((time - run.began, *record.states[time].position, math.hypot(*record.states[time].velocity)))
        if command := record.commands.get(time):
            commands.append((time - run.began, *np.degrees(command.tilt), 1000 * (command.received - time)))
    return Traces(np.reshape(ball, (-1, 4)), np.reshape(commands, (-1, 4)))


def summary_of(run: Run, traces: Traces) -> dict[str, Any]:
    status, delays, elapsed_s = run.status, traces.commands[:, 3], run.ended - run.began
    solved = status.outcome == Outcome.SOLVED.value and elapsed_s > 0
    return {
        "outcome": status.outcome or ("unfinished" if status.phase == "running" else status.phase),
        "reason": "the recording ends during the run" if status.phase == "running" else status.reason,
        "time_s": round(elapsed_s, 3),
        "speed_mps": round(status.length_m / elapsed_s, 4) if solved else None,
        "ended_at_m": traces.ball[-1, 1:3].round(4).tolist() if len(traces.ball) else None,
        "delay_median_ms": round(float(np.median(delays)), 2) if len(delays) else None,
        "delay_p99_ms": round(float(np.percentile(delays, 99)), 2) if len(delays) else None,
        "strategy": status.steered_by,
    }


def shown_runs(record: Record) -> list[Run]:
    """A bag in which no run was started is shown whole."""
    if runs := record.runs:
        return runs
    status = record.statuses.values[-1] if record.statuses.values else None
    idle = (status or RunStatus()).model_copy(update={"phase": "no run", "reason": "no run was started", "outcome": ""})
    return [Run(idle, min(record.states, default=0.0), max(record.states, default=0.0))]


def report_page(title: str, record: Record) -> tuple[str, list[dict[str, Any]]]:
    """The page, and each run's summary."""
    runs = shown_runs(record)
    traces = [traces_of(record, run) for run in runs]
    summaries = [summary_of(*pair) for pair in zip(runs, traces, strict=True)]
    drawn = sorted(range(len(runs)), key=lambda i: summaries[i]["outcome"] == Outcome.SOLVED.value)[:MAX_CHARTS]
    rows = [
        (number, record.boards.at(run.ended).name, one["strategy"], one["outcome"].replace("_", " "), *_figures(one))
        for number, (run, one) in enumerate(zip(runs, summaries, strict=True), 1)
    ]
    body = [_table(("Run", "Board", "Strategy", "Outcome", "Time", "Speed", "Delay, median and p99"), rows)]
    body += [_section(record, i + 1, runs[i], traces[i], summaries[i]) for i in sorted(drawn)]
    template = string.Template((DATA / "report.html").read_text("utf-8"))
    return template.substitute(title=html.escape(title), body="\n".join(body)), summaries


def _figures(summary: dict[str, Any]) -> tuple[str, str, str]:
    speed, delay = summary["speed_mps"], summary["delay_median_ms"]
    delays = "" if delay is None else f"{delay:.1f} and {summary['delay_p99_ms']:.1f} ms"
    return f"{summary['time_s']:.2f} s", f"{speed:.3f} m/s" if speed else "", delays


def _section(record: Record, number: int, run: Run, traces: Traces, summary: dict[str, Any]) -> str:
    status, board, failed = run.status, record.boards.at(run.ended), run.status.phase == "failed"
    routes = [route for route in record.plans.during(run.began + 0.05, run.ended) if len(route)][-MAX_ROUTES:]
    scenes = record.scenes.during(run.began, run.ended + SCENE_S) if status.quest and record.scenes.values else []
    picture = base64.b64encode(run_chart(board, [] if scenes else routes, traces, failed, scenes)).decode()
    verdict = summary["reason"][:1].upper() + summary["reason"][1:] + "."
    if failed and (place := summary["ended_at_m"]):
        verdict += f" The ball was last seen at {1000 * place[0]:.0f}, {1000 * place[1]:.0f} mm,"
        verdict += f" after {summary['time_s']:.2f} s, moving at {traces.ball[-1, 3]:.2f} m/s."
    rig = record.rigs.at(run.ended).name if record.rigs.values else "unknown"
    policy = f", policy {status.policy} (SHA-256 {status.policy_sha256[:12]})" if status.policy else ""
    policy += f", pursuers: {status.quest.pursuers}" if status.quest else ""
    complaints = [
        (f"{one.time - run.began:.2f} s", one.node, one.message)
        for one in record.complaints
        if run.began <= one.time <= run.ended + failed * AFTERMATH_S
    ]
    return (
        f'<section class="{html.escape(status.phase)}"><h2>Run {number}: {html.escape(board.name)}</h2>'
        f'<p class="verdict">{html.escape(verdict)}</p><p class="about">{html.escape(f"Rig {rig}{policy}")}</p>'
        f'<img alt="The path over the board, with speed, tilt and delay" src="data:image/png;base64,{picture}">'
        f"{_table(('Time', 'Node', 'Said'), complaints[-MAX_COMPLAINTS:]) if complaints else ''}</section>"
    )


def _table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{html.escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    return f'<div class="table"><table>{line("th", headings)}{"".join(line("td", row) for row in rows)}</table></div>'
