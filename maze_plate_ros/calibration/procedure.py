"""The steps of `calibrate`, in order. Each one that moves the plate asks first."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict

import numpy as np

from maze_plate_ros.arrays import Point
from maze_plate_ros.calibration.ball import learn_ball
from maze_plate_ros.calibration.level import LevelFinder
from maze_plate_ros.calibration.linkage import PROBE_LIMIT_US, find_linkage, measure_curve
from maze_plate_ros.calibration.optics import find_plate, frame_rate, measure_lens, take_for_level
from maze_plate_ros.calibration.response import fit_response, record_steps
from maze_plate_ros.calibration.station import SAFE_PULSES_US, CalibrationError, Dialogue, Station
from maze_plate_ros.hardware.drive import PulseMap, firmware_settings
from maze_plate_ros.hardware.link import FirmwareSettings, Link, LinkError
from maze_plate_ros.hardware.protocol import SERVO_PINS
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import CALIBRATED, Drive, Intrinsics, RigFile
from maze_plate_ros.rig.urdf import JOINTS, plate_rotation

CENTRE_US = 1500
JOG_US, JOG_US_S = 100, 400
CURVE_ROOM = 1.3
"""A crank needs more pulse a degree toward the ends of its travel."""
LEVEL_DOUBT_DEG = 0.2


@contextmanager
def _limits_restored_on_failure(link: Link) -> Iterator[None]:
    """The trim stays where it has got to, since a change would move the plate while hands may be near."""
    before = link.settings
    try:
        yield
    except BaseException:
        with suppress(LinkError):
            link.store(_with_trim(before, link.settings.trim_us))
        raise


def _with_trim(settings: FirmwareSettings, trim: tuple[int, int]) -> FirmwareSettings:
    """The limits widen only as far as they must to hold the trim."""
    (a, b), (low_a, low_b), (high_a, high_b) = trim, settings.min_us, settings.max_us
    return FirmwareSettings(trim, (min(low_a, a), min(low_b, b)), (max(high_a, a), max(high_b, b)), settings.slew_us_s)


def assemble_rig(link: Link, dialogue: Dialogue) -> None:
    """Only the first step. The board keeps the trim that it ends on."""
    before = link.settings
    with _limits_restored_on_failure(link):
        _jog_servos(link, dialogue)
        link.store(_with_trim(before, link.settings.trim_us))


def _jog_servos(link: Link, dialogue: Dialogue) -> None:
    """A disarmed board holds its trim, so jogging changes that. It needs no camera."""
    dialogue.say("Step 1 of 6: assembly. To fit the horns, type c to centre both servos.")
    dialogue.say(f"Then level the plate by eye: a+20 or b-20 moves the servo on pin 9 or 10, by up to {JOG_US} us.")
    while answer := dialogue.ask(f"Pulses {link.settings.trim_us}. Type c, a+20, b-20, or Enter to go on").strip():
        trim = list(link.settings.trim_us)
        if answer.lower() == "c":
            trim = [CENTRE_US, CENTRE_US]
        elif (jog := re.fullmatch(r"([ab]) *([+-]) *(\d{1,4})", answer.lower())) and int(jog[3]) <= JOG_US:
            trim["ab".index(jog[1])] += int(jog[2] + jog[3])
        else:
            dialogue.say(f"'{answer}' is not one of those.")
            continue
        first, second = np.clip(trim, *SAFE_PULSES_US).tolist()
        link.store(_with_trim(link.settings, (first, second))._replace(slew_us_s=JOG_US_S))


def calibrate_rig(station: Station, dialogue: Dialogue, lens_known: bool, ball_at: Point | None = None) -> RigFile:
    with _limits_restored_on_failure(station.link):
        if dialogue.attended:
            _jog_servos(station.link, dialogue)
            lens_known = _find_lens(station, dialogue, lens_known)
        if lens_known:
            _change(station, camera={"intrinsics": Intrinsics(**asdict(station.lens))})
        else:
            dialogue.say("Keeping the rig's nominal lens. On a real camera, tilts will be off until it is measured.")
        return _measure_plate(station, dialogue, ball_at)


def _change(station: Station, **sections: dict[str, object]) -> None:
    station.use(Rig(station.rig.file.changed(**sections), station.rig.board_size))


def _find_lens(station: Station, dialogue: Dialogue, lens_known: bool) -> bool:
    """Returns whether the station's lens is now a measured one."""
    dialogue.say("Step 2 of 6: the lens. Hold the printed chessboard under the camera, and keep moving and tilting it.")
    default = "n" if lens_known else "y"
    while (dialogue.ask(f"Measure the lens? y or n [{default}]").strip() or default).lower().startswith("y"):
        try:
            if lens := measure_lens(station, dialogue):
                station.lens = lens
                return True
            dialogue.say("No new view of the chessboard was seen, so the lens was not measured.")
            break
        except CalibrationError as error:
            dialogue.say(f"Try again: {error}")
    return lens_known


def _measure_plate(station: Station, dialogue: Dialogue, ball_at: Point | None) -> RigFile:
    dialogue.confirm(
        "Step 3 of 6: ball and axes. Mount a maze, put the ball on it and stand clear. The plate will move a little"
    )
    find_plate(station)
    _change(station, ball={"look": learn_ball(lambda: station.frame().rgb, dialogue, ball_at, station.ball_pixel())})
    frame_hz, lost = frame_rate(station, 2.0)
    if frame_hz < 15:
        raise CalibrationError(f"the camera gives {frame_hz:.0f} frames a second, and 15 are needed. Add light.")
    _change(station, camera={"frame_hz": min(round(frame_hz), 120), "lost_frames": round(min(lost, 0.5), 3)})
    station.allow(np.array(station.link.settings.trim_us), np.full(2, 2 * PROBE_LIMIT_US))
    with station.moving():
        linkage = find_linkage(station)
    for name, servo, gain in zip(JOINTS, linkage.servos, linkage.us_per_deg, strict=True):
        dialogue.say(f"  {name} is on pin {SERVO_PINS[servo]}, at {gain:+.0f} us a degree")

    dialogue.confirm("Step 4 of 6: level. The plate will rock slowly for about two minutes")
    rolling = LevelFinder(station, linkage, dialogue).measure()
    take_for_level(station, plate_rotation(tuple(np.radians(rolling.level_deg))))
    linkage = linkage._replace(level_us=linkage.level_us + linkage.us_per_deg * rolling.level_deg)
    ball = {"breakaway_deg": round(rolling.breakaway_deg, 2), "rolling_resistance": round(rolling.resistance, 4)}
    dialogue.say(f"  breakaway {ball['breakaway_deg']} degrees, rolling resistance {ball['rolling_resistance']}")

    dialogue.confirm("Step 5 of 6: travel. The plate will step to its full tilt; the ball is no longer needed")
    wanted_deg = station.rig.file.urdf.max_tilt_deg
    linkage.allow(station, np.zeros(2), CURVE_ROOM * wanted_deg)
    with station.moving():
        roll, pitch = (measure_curve(station, linkage, axis, wanted_deg) for axis in range(2))
    drive, backlash = Drive(roll=roll.drive, pitch=pitch.drive), round((roll.backlash_deg + pitch.backlash_deg) / 2, 2)
    reached = min(abs(axis.drive.curve[end][0]) for axis in (roll, pitch) for end in (0, -1))
    max_tilt = wanted_deg if reached > wanted_deg - 1 else math.floor(reached)
    _change(
        station,
        ball=dict(ball),
        servo={"backlash_deg": backlash, "level_error_deg": LEVEL_DOUBT_DEG},
        urdf={"max_tilt_deg": max_tilt},
    )
    dialogue.say(f"  travel {reached:.1f} degrees, backlash {backlash} degrees")

    dialogue.confirm("Step 6 of 6: speed. The plate will make quick steps of half its travel")
    station.link.store(firmware_settings(drive, math.radians(max_tilt)))
    with station.moving():
        steps = record_steps(station, PulseMap(drive))
    delay, response, rate, acceleration = fit_response(station.rig.dynamics, *steps)
    dialogue.say(f"  delay {1000 * delay:.0f} ms, speed {math.degrees(rate):.0f} degrees a second")
    file = station.rig.file.changed(
        camera={"delay_s": round(delay, 3)},
        servo={"response_rad_s": round(response, 1), "max_acceleration_rad_s2": round(acceleration, 1)},
        urdf={"max_rate_deg_s": round(math.degrees(rate))},
    )
    return file.model_copy(update={"name": CALIBRATED, "drive": drive})
