"""Checks of a rig's health, each with its remedy."""

import statistics
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from maze_plate_ros.arrays import Image
from maze_plate_ros.board.picture import GOAL, ROUTE, save_png
from maze_plate_ros.calibration.response import fit_response, record_steps
from maze_plate_ros.calibration.station import CalibrationError, Station
from maze_plate_ros.errors import InputError
from maze_plate_ros.hardware.capture import Capture
from maze_plate_ros.hardware.drive import PulseMap, firmware_settings
from maze_plate_ros.hardware.link import Link, Status, find_port
from maze_plate_ros.hardware.protocol import VERSION
from maze_plate_ros.perception.tracker import Tracker
from maze_plate_ros.rig.camera_info import best_lens
from maze_plate_ros.rig.markers import DICTIONARY
from maze_plate_ros.rig.rig import Rig
from maze_plate_ros.rig.rig_file import Drive

WATCH_S = 2.0
LEAST_SUPPLY_MV = 4300
WIGGLE_US = 40
LEAST_SEEN, LEAST_SPEED, LEAST_BRIGHTNESS = 0.9, 0.7, 80


class Finding(NamedTuple):
    check: str
    ok: bool
    detail: str
    """What was found and, where that is a fault, how to mend it."""


def examine(rig: Rig, port: str | None, camera: str, mains_hz: int, picture: Path, move: bool) -> Iterator[Finding]:
    calibrated = f"using '{rig.file.name}'" + ("" if rig.file.drive else "; run `maze-plate calibrate` next")
    yield Finding("rig", True, calibrated)
    with ExitStack() as stack:
        link, healthy = None, True
        try:
            link = stack.enter_context(Link(port or find_port()))
            yield Finding("firmware", True, f"version {VERSION} on {link.port}")
            for finding in _board(link, move):
                healthy &= finding.ok
                yield finding
        except InputError as error:
            healthy = False
            yield Finding("firmware", False, str(error))
        try:
            lens = best_lens(rig)
            capture = stack.enter_context(closing(Capture(camera, (lens.width, lens.height), mains_hz)))
            if not (frame := capture.next_frame(5.0)):
                raise InputError("it sends no frames. Close other programs that use it, or plug it in again.")
            height, width, _ = frame.bgr.shape
            tracker = Tracker(rig, lens.for_image(width, height))
        except InputError as error:
            yield Finding("camera", False, str(error))
            return
        tracker.track(frame.bgr)  # Loads the kernels.
        yield from _view(rig, capture, tracker, picture)
        if link and move and healthy and rig.file.drive:
            yield _servos(Station(link, capture, rig, lens), rig.file.drive)


def _servos(station: Station, drive: Drive) -> Finding:
    """The board cannot see the servos' own supply, but one that browns out makes the plate slow."""
    rig, remedy = station.rig, "Check the servos' supply, its leads and the capacitor."
    try:
        station.link.store(firmware_settings(drive, rig.mechanism.max_tilt_rad))
        with station.moving():
            steps = record_steps(station, PulseMap(drive))
        share = fit_response(rig.dynamics, *steps).max_rate_rad_s / rig.mechanism.max_rate_rad_s
    except (CalibrationError, InputError) as error:
        return Finding("servos", False, f"{error} {remedy}")
    quick = share > LEAST_SPEED
    return Finding("servos", quick, f"{share:.0%} of their calibrated speed{'' if quick else '. ' + remedy}")


def _board(link: Link, move: bool) -> Iterator[Finding]:
    statuses = _exercise(link, move)
    uptimes = [status.uptime_ms for status in statuses]
    lowest = min((status.lowest_supply_mv for status in statuses if status.lowest_supply_mv), default=0)
    remedy = "Give the servos a supply of their own, with a common ground and a capacitor."
    if not uptimes or uptimes != sorted(uptimes) or uptimes[-1] - uptimes[0] < 500 * WATCH_S:
        yield Finding("supply", False, f"the board reset. {remedy}")
    elif lowest < LEAST_SUPPLY_MV:
        yield Finding("supply", False, f"the board's sagged to {lowest / 1000:.1f} V. {remedy}")
    else:
        load = "with the servos moving" if any(status.armed for status in statuses) else "at rest"
        yield Finding("supply", True, f"the board has at least {lowest / 1000:.1f} V {load}")
    if any(status.button_down for status in statuses):
        yield Finding("stop button", False, "it is down. Release it, or check that it is wired normally open.")


def _exercise(link: Link, move: bool) -> list[Status]:
    statuses = []
    if move:
        link.arm()
    for tick in range(round(WATCH_S / 0.02)):
        offset = WIGGLE_US if tick // 10 % 2 else -WIGGLE_US
        link.send_pulses(*(trim + offset for trim in link.settings.trim_us)) if move else link.ping()
        time.sleep(0.02)
        statuses += link.poll()
    link.disarm()
    return statuses


def _view(rig: Rig, capture: Capture, tracker: Tracker, picture: Path) -> Iterator[Finding]:
    sightings, costs, began = [], [], time.monotonic()
    image = np.zeros((tracker.lens.height, tracker.lens.width, 3), np.uint8)
    while time.monotonic() - began < WATCH_S and (frame := capture.next_frame(1.0)):
        started = time.perf_counter()
        image = frame.rgb
        sightings.append(tracker.track(image))
        costs.append(time.perf_counter() - started)
    wanted, rate = rig.file.camera.frame_hz, len(sightings) / (time.monotonic() - began)
    quick = rate > 0.85 * wanted
    advice = "" if quick else f", and the rig file says {wanted:g}. Add light, use a USB port of its own, or calibrate."
    yield Finding("frame rate", quick, f"{rate:.0f} a second{advice}")
    if not sightings:
        return
    cost = statistics.median(costs)
    keeps_up = cost < 0.5 / wanted
    advice = "" if keeps_up else ". Close other programs, or use a smaller image."
    yield Finding("computer", keeps_up, f"{1000 * cost:.1f} ms to track a frame{advice}")

    if np.percentile(image, 95) < LEAST_BRIGHTNESS:
        yield Finding("light", False, "the picture is dark. The exposure is fixed and short, so add a lamp.")
    plates = list(filter(None, sightings))
    if len(plates) < LEAST_SEEN * len(sightings):
        advice = "All four must be in view, lit and in focus. If the picture is mirrored, run `maze-plate calibrate`."
        yield Finding("markers", False, f"the plate was found in {len(plates)} of {len(sightings)} frames. {advice}")
    else:
        yield Finding("markers", True, "roll {:.1f}, pitch {:.1f} degrees".format(*np.degrees(plates[-1].tilt)))
        balls = [plate.ball for plate in plates if plate.ball]
        if len(balls) < LEAST_SEEN * len(plates):
            advice = "Put it on the board. If it is there, run `maze-plate calibrate --ball` and click it."
            yield Finding("ball", False, f"found in {len(balls)} of {len(plates)} frames. {advice}")
        else:
            yield Finding("ball", True, f"at {1000 * balls[-1][0]:.0f}, {1000 * balls[-1][1]:.0f} mm")
    save_png(_annotated(tracker.upright(image).copy(), tracker), picture)
    yield Finding("picture", True, f"what the camera sees is in {picture}")


def _annotated(image: Image, tracker: Tracker) -> Image:
    corners, ids, _ = cv2.aruco.ArucoDetector(DICTIONARY).detectMarkers(image)
    cv2.aruco.drawDetectedMarkers(image, corners, ids, GOAL)
    if pixel := tracker.ball_pixel:
        cv2.drawMarker(image, (round(pixel[0]), round(pixel[1])), ROUTE, cv2.MARKER_CROSS, 40)
    return image
