import json
import queue
import signal
import sys
import tempfile
import threading
from contextlib import ExitStack, closing, suppress
from enum import Enum
from pathlib import Path
from typing import Annotated, TextIO

import typer

from maze_plate_ros.cli.common import Force, Goal, RigName, Seed, Start, Wall, catching_signals, refuse_existing
from maze_plate_ros.errors import InputError


class Reverse(Enum):
    NONE, ROLL, PITCH, BOTH = "none", "roll", "pitch", "both"


def emulate(
    board: Annotated[str, typer.Option(help="A board file, or a kind to generate from the seed.")] = "maze",
    rig: RigName = "reference",
    seed: Seed = 0,
    pulse_log: Annotated[Path | None, typer.Option(help="Log each servo pulse, as time,pin,width_us.")] = None,
    trace: Annotated[Path | None, typer.Option(help="Log the true path, as t,x,y,z,roll,pitch.")] = None,
    swap_servos: Annotated[bool, typer.Option("--swap-servos", help="Each servo is on the other's pin.")] = False,
    reverse: Annotated[Reverse, typer.Option(help="Servos that turn the wrong way.")] = Reverse.NONE,
    trim_deg: Annotated[str, typer.Option(metavar="D|R,P", help="The tilt at 1500 us, up to 5.")] = "0",
    gain: Annotated[str, typer.Option(metavar="G|R,P", help="The linkage's gain over the design's, 0.5 to 2.")] = "1",
    rotate_camera: Annotated[float, typer.Option(min=-360, max=360, metavar="DEG")] = 0.0,
    mirror_camera: Annotated[bool, typer.Option("--mirror-camera")] = False,
    monochrome: Annotated[bool, typer.Option("--monochrome", help="The camera sees no colour.")] = False,
    extra_delay_ms: Annotated[float, typer.Option(min=0, max=250)] = 0.0,
    start: Start = None,
    goal: Goal = None,
    wall: Wall = None,
    force: Force = False,
) -> None:
    """Run an emulated rig, and print its port and camera as JSON.

    Type an action to disturb it: put-back, press, release, sag, reset, unplug, plug, freeze, cover-ball,
    cover-markers, clear, or board FILE to swap the walls.
    """
    import cv2

    from maze_plate_ros.board.reading import parse_marks, read_or_generate
    from maze_plate_ros.rig.rig_file import read_rig_file
    from maze_plate_ros.sim.emulated_board import EmulatedBoard
    from maze_plate_ros.sim.emulated_rig import EmulatedRig, Mistakes

    backward = (reverse in (Reverse.ROLL, Reverse.BOTH), reverse in (Reverse.PITCH, Reverse.BOTH))
    pairs = _pair("--trim-deg", trim_deg, -5, 5), _pair("--gain", gain, 0.5, 2)
    mistakes = Mistakes(swap_servos, backward, *pairs, rotate_camera, mirror_camera, extra_delay_ms / 1000, monochrome)
    plate_board, file = read_or_generate(board, seed, parse_marks(start, goal, wall)), read_rig_file(rig)
    for path in filter(None, (pulse_log, trace)):
        refuse_existing(path, force)
    cv2.setNumThreads(1)
    with ExitStack() as stack:
        pulse_file = pulse_log and stack.enter_context(_open_log(pulse_log, "time,pin,width_us"))
        trace_file = trace and stack.enter_context(_open_log(trace, "t,x,y,z,roll,pitch"))
        folder, arduino = Path(stack.enter_context(tempfile.TemporaryDirectory())), stack.enter_context(EmulatedBoard())
        emulated = stack.enter_context(closing(EmulatedRig(plate_board, file, mistakes, arduino, folder, seed)))
        interrupted, actions = stack.enter_context(catching_signals()), _typed_lines()
        print(json.dumps({"port": arduino.port, "camera": str(emulated.pipe.path)}), flush=True)
        while not interrupted():
            pulses, truth = emulated.step()
            if pulse_file:
                pulse_file.write("".join(f"{p.time:.6f},{p.pin},{p.width_us:.2f}\n" for p in pulses))
            if trace_file:
                trace_file.write(",".join(f"{value:.7f}" for value in truth[:6]) + "\n")
            try:
                if not actions.empty():
                    emulated.act(actions.get())
            except InputError as error:
                print(f"error: {error}", file=sys.stderr)


def _pair(option: str, text: str, least: float, most: float) -> tuple[float, float]:
    with suppress(ValueError):
        values = [float(part) for part in text.split(",")]
        if len(values) <= 2 and all(least <= value <= most for value in values):
            return values[0], values[-1]
    raise InputError(f"{option} takes a number from {least} to {most}, or one each for roll and pitch, not '{text}'.")


def _open_log(path: Path, header: str) -> TextIO:
    try:
        file = path.open("w", buffering=1, encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}.") from None
    print(header, file=file)
    return file


def _typed_lines() -> "queue.SimpleQueue[str]":
    lines: queue.SimpleQueue[str] = queue.SimpleQueue()
    signal.signal(
        signal.SIGTTIN, signal.SIG_IGN
    )  # In the background, reading the terminal then fails and stops nothing.

    def read() -> None:
        with suppress(OSError), open(0, errors="replace", closefd=False) as typed:
            for line in filter(None, map(str.strip, typed)):
                lines.put(line)

    threading.Thread(target=read, daemon=True).start()
    return lines
