import json
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from maze_plate_ros.cli.clicks import BallAt, ask_clicks, parse_pixel
from maze_plate_ros.cli.common import Force, Json, refuse_existing
from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.arrays import Image
    from maze_plate_ros.perception.finder import Find
    from maze_plate_ros.perception.footage import PixelTracker


def track(
    sources: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures, in any order, or videos.")],
    ball_at: BallAt = None,
    annotate: Annotated[Path | None, typer.Option(metavar="DIR", help="Write copies with the ball ringed.")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Learn the ball from one pixel of the first picture, then find it in each."""
    from maze_plate_ros.perception.footage import PixelTracker
    from maze_plate_ros.perception.images import Video, is_video, read_image

    click = parse_pixel("--ball-at", ball_at) if ball_at else None
    copies = {source: annotate and annotate / _copy_name(source, is_video(source)) for source in sources}
    if annotate and len(set(copies.values())) < len(copies):
        raise InputError("two of the files have the same name, so their annotated copies would overwrite each other.")
    for copy in filter(None, copies.values()):
        refuse_existing(copy, force)
    first = next(iter(Video(sources[0]))) if is_video(sources[0]) else read_image(sources[0])
    try:
        tracker = PixelTracker(first, click or ask_clicks(first, ["the ball"])[0])
    except InputError as error:
        raise InputError(f"{sources[0]}: {error}") from None

    status = 0
    for source in sources:
        try:
            for row in (_track_video if is_video(source) else _track_still)(tracker, source, copies[source]):
                print(json.dumps({"image": str(source)} | row) if as_json else _sentence(source, row))
        except InputError as error:
            status = 2
            print(f"error: {error}", file=sys.stderr)
            if as_json:
                print(json.dumps({"image": str(source), "ball_px": None, "error": str(error)}))
    raise typer.Exit(status)


def _copy_name(source: Path, video: bool) -> str:
    return f"{source.stem}.tracked{'.mp4' if video else '.png'}"


def _track_still(tracker: "PixelTracker", source: Path, copy: Path | None) -> Iterator[dict[str, Any]]:
    from maze_plate_ros.board.picture import save_png
    from maze_plate_ros.perception.footage import annotated
    from maze_plate_ros.perception.images import read_image

    image = read_image(source)
    find = tracker.locate(image, follows=False)
    if copy:
        save_png(annotated(image, find), copy)
    yield _row(image, find)


def _track_video(tracker: "PixelTracker", source: Path, copy: Path | None) -> Iterator[dict[str, Any]]:
    from maze_plate_ros.files import replacing
    from maze_plate_ros.perception.footage import annotated
    from maze_plate_ros.perception.images import Video, VideoWriter

    video = Video(source)
    with ExitStack() as stack:
        writer = copy and stack.enter_context(
            closing(VideoWriter(stack.enter_context(replacing(copy)), video.frame_hz))
        )
        for number, image in enumerate(video):
            find = tracker.locate(image, follows=number > 0)
            if writer:
                writer.write(annotated(image, find))
            yield {"frame": number} | _row(image, find)


def _row(image: "Image", find: "Find | None") -> dict[str, Any]:
    from maze_plate_ros.perception.images import check_exposure

    if find:
        return {"ball_px": [round(part, 2) for part in find.pixel]}
    try:
        check_exposure(image)
    except InputError as error:
        return {"ball_px": None, "cause": str(error)}
    return {"ball_px": None}


def _sentence(source: Path, row: dict[str, Any]) -> str:
    where = f"{source}, frame {row['frame']}" if "frame" in row else source
    if row["ball_px"]:
        return "{}: the ball is at {:.1f},{:.1f}".format(where, *row["ball_px"])
    return f"{where}: no ball" + (f"; {row['cause']}" if "cause" in row else "")
