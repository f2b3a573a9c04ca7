import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from maze_plate_ros.cli.common import BagNamespace, BagPath, Force, Json, progress_bar, refuse_existing
from maze_plate_ros.errors import InputError

MAX_LINES = 20
WORDS = {
    "position": "the ball is placed up to {millimetres:.1f} mm away",
    "tilt": "the command differs by up to {most:.2f} degrees",
    "ball_lost": "the recorded ball is not found",
    "ball_found": "a ball is found that was not recorded",
}


def replay(
    path: BagPath,
    strategy: Annotated[str | None, typer.Option(help="In place of the recorded one.")] = None,
    policy: Annotated[Path | None, typer.Option(help="In place of the recorded one.")] = None,
    rig: Annotated[str | None, typer.Option(help="In place of the recorded one.")] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Draw both against time.")] = None,
    namespace: BagNamespace = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Run today's perception and controller on a bag's images, and show where they differ from the recording."""
    from maze_plate_ros.control.run_status import SHIPPED
    from maze_plate_ros.files import replacing
    from maze_plate_ros.recording.comparison import compare
    from maze_plate_ros.recording.reader import Bag
    from maze_plate_ros.recording.record import Record
    from maze_plate_ros.recording.replay import Changes, recorded_policy
    from maze_plate_ros.recording.replay import replay as replay_frames
    from maze_plate_ros.rig.rig_file import read_rig_file

    if plot:
        refuse_existing(plot, force)
    bag = Bag(path, namespace)
    record, changes = Record.of(bag), Changes(read_rig_file(rig) if rig else None, strategy, policy)
    with progress_bar() as bar:
        frames = list(bar.track(replay_frames(bag, record, changes), len(record.states), description="frames"))
    if not frames:
        raise InputError(f"{path}: the plate was never seen in this bag, so there is nothing to compare.")
    own = (run.status for run in record.runs if run.status.policy and not run.status.policy.startswith(SHIPPED))
    missing = {status.policy for status in own if not recorded_policy(status)}
    summary = compare(frames, record) | {"policies_not_found": [] if policy else sorted(missing)}
    if plot:
        from maze_plate_ros.recording.charts import replay_chart

        with replacing(plot) as scratch:
            scratch.write_bytes(replay_chart(frames))
    print(json.dumps(summary) if as_json else "\n".join(_lines(summary)))


def _lines(summary: dict[str, Any]) -> Iterator[str]:
    yield f"{summary['frames']} frames replayed, {summary['steered_frames']} of them in a run."
    if left_out := summary["frames_left_out"]:
        yield f"The recorder left out {left_out} frames. Where it fell behind, commands may differ for that alone."
    for name in summary["policies_not_found"]:
        yield f"The policy {name!r} is gone or has changed, so the shipped one ran."
    if summary["ball_rms_m"] is not None:
        rms, most = 1000 * summary["ball_rms_m"], 1000 * summary["ball_max_m"]
        yield f"The ball is placed {rms:.2f} mm RMS from the recording, and at most {most:.2f}."
    if summary["tilt_rms_deg"] is not None:
        yield "Commands differ by {tilt_rms_deg:.2f} degrees RMS, and at most {tilt_max_deg:.2f}.".format(**summary)
    for one in summary["differences"][:MAX_LINES]:
        place = ", near {:.0f}, {:.0f} mm".format(*(1000 * part for part in one["at_m"])) if one["at_m"] else ""
        place += f", {one['run_s']:.2f} s into run {one['run']}" if one["run"] else ""
        words = WORDS[one["kind"]].format(most=one["most"], millimetres=1000 * one["most"])
        yield f"  {one['from_s']:.2f} to {one['to_s']:.2f} s{place}: {words}"
    if (more := len(summary["differences"]) - MAX_LINES) > 0:
        yield f"  and {more} more; --json lists all"
    if not summary["differences"]:
        yield "Nothing differs."
