import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.clicks import BallAt, ask_clicks, can_ask_clicks, parse_pixel
from maze_plate_ros.cli.common import CameraName, HardwareRig, MainsHz, MountedBoard, Port
from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.arrays import Image, Point


class Terminal:
    def __init__(self, attended: bool) -> None:
        self.attended = attended

    def say(self, text: str) -> None:
        print(text, flush=True)

    def confirm(self, text: str) -> None:
        if not self.attended:
            self.say(f"{text}.")
        elif self.ask(f"{text}. Press Enter to go on, or Ctrl-C to stop").strip().lower() not in ("", "y", "yes"):
            raise KeyboardInterrupt

    def ask(self, text: str) -> str:
        return input(f"{text}: ")

    def pick_ball(self, image: "Image", found: "Point | None") -> "Point | None":
        """With no window, it asks only when the ball was not found."""
        from maze_plate_ros.board.picture import save_png
        from maze_plate_ros.paths import user_cache

        if self.attended and can_ask_clicks():
            return ask_clicks(image, ["the ball"])[0]
        if found:
            return found
        save_png(image, picture := user_cache() / "camera.png")
        self.say(f"The camera's picture is in {picture}.")
        while self.attended and (answer := self.ask("Type a pixel on the ball, as X,Y, or Enter to stop").strip()):
            try:
                return parse_pixel("The answer", answer)
            except InputError as error:
                self.say(str(error))
        return None


def calibrate(
    port: Port = None,
    camera: CameraName = "0",
    board: MountedBoard = None,
    rig: HardwareRig = None,
    camera_info: Annotated[Path | None, typer.Option(help="Take the lens from this camera_info file.")] = None,
    mains_hz: MainsHz = 50,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Agree to every movement, and skip steps 1 and 2.")] = False,
    assemble: Annotated[bool, typer.Option("--assemble", help="Only centre and jog the servos.")] = False,
    ball: Annotated[bool, typer.Option("--ball", help="Only learn the ball. Nothing moves.")] = False,
    ball_at: BallAt = None,
) -> None:
    """Measure your rig, one step at a time, and save it as the rig 'calibrated'."""
    import signal

    from maze_plate_ros.calibration.ball import learn_ball
    from maze_plate_ros.calibration.procedure import assemble_rig, calibrate_rig
    from maze_plate_ros.calibration.station import CalibrationError, Station, awaited_frame, mounted_rig
    from maze_plate_ros.hardware.capture import Capture
    from maze_plate_ros.hardware.link import Link, LinkError, find_port
    from maze_plate_ros.rig.camera_info import calibrated_lens, read_camera_info
    from maze_plate_ros.rig.rig_file import CALIBRATED, calibrated_rig_path, read_rig_file, save_rig_file

    start, pixel = mounted_rig(rig, board), parse_pixel("--ball-at", ball_at) if ball_at else None
    measured = read_camera_info(camera_info) if camera_info else calibrated_lens(start.file)
    if not measured and calibrated_rig_path().exists():
        measured = calibrated_lens(read_rig_file(calibrated_rig_path()))
    lens, dialogue = measured or start.lens, Terminal(attended=assemble or not yes)
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with ExitStack() as stack:
        link = None if ball else stack.enter_context(closing(Link(port or find_port())))
        try:
            if link and assemble:
                assemble_rig(link, dialogue)
                return
            capture = stack.enter_context(closing(Capture(camera, (lens.width, lens.height), mains_hz)))
            if link:
                file = calibrate_rig(Station(link, capture, start, lens), dialogue, measured is not None, pixel)
            else:
                look = learn_ball(lambda: awaited_frame(capture).rgb, dialogue, pixel)
                file = start.file.changed(ball={"look": look}).model_copy(update={"name": CALIBRATED})
        except (CalibrationError, LinkError, KeyboardInterrupt, EOFError) as error:
            cause = f": {error}" if isinstance(error, CalibrationError | LinkError) else "."
            print(f"\nCalibration stopped{cause} No rig file was changed; the board keeps its trim.", file=sys.stderr)
            raise typer.Exit(1) from None
    save_rig_file(file, calibrated_rig_path())
    print(f"Saved {calibrated_rig_path()}. `hardware` now uses it, and other commands take it as --rig calibrated.")
