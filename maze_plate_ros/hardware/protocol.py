"""The messages between host and firmware, and their framing. firmware/maze_plate/protocol.h is the other end."""

import struct
import zlib
from enum import IntEnum
from typing import NamedTuple

from maze_plate_ros.errors import InputError

VERSION = 1
BAUD = 250_000
SERVO_PINS = (9, 10)
PULSE_BOUNDS_US = (500, 2500)
SLEW_BOUNDS_US_S = (50, 50_000)

_END = b"\xc0"
_ESCAPE = b"\xdb"
_ESCAPED_END = b"\xdb\xdc"
_ESCAPED_ESCAPE = b"\xdb\xdd"
_LONGEST_FRAME = 512
_HEADER = struct.Struct("<BI")
_CRC = struct.Struct("<I")
_PULSES = struct.Struct("<2H")
_SETTINGS = struct.Struct("<7H")
_STATUS = struct.Struct("<B?2HI2H")


class Kind(IntEnum):
    HELLO = 1
    PING = 2
    ARM = 3
    DISARM = 4
    PULSES = 5
    STORE = 6
    IDENTITY = 0x81
    STATUS = 0x82


class Cause(IntEnum):
    """Why the board is disarmed. NONE while it is armed."""

    NONE = 0
    BOOT = 1
    HOST = 2
    SILENCE = 3
    STOP_BUTTON = 4


class Frame(NamedTuple):
    kind: int
    sequence: int
    payload: bytes = b""


class FirmwareSettings(NamedTuple):
    """What the board keeps in EEPROM. Pairs are for pins 9 and 10. The defaults are those of a blank board."""

    trim_us: tuple[int, int] = (1500, 1500)
    min_us: tuple[int, int] = (1050, 1050)
    max_us: tuple[int, int] = (1950, 1950)
    slew_us_s: int = 6000


class Status(NamedTuple):
    """The board's state just after the message numbered `sequence`."""

    sequence: int
    armed: bool
    cause: Cause
    button_down: bool
    pulses_us: tuple[int, int]
    """The latest pulses on the pins, which trail a command by up to 20 ms and the slew limit."""
    uptime_ms: int
    lowest_supply_mv: int
    """Since the previous status. 0 in the first milliseconds after a reset."""
    bad_frames: int
    """Since the reset, modulo 65536."""


def encode(frame: Frame) -> bytes:
    """The leading delimiter cuts off any noise that came before the frame."""
    body = _HEADER.pack(frame.kind, frame.sequence) + frame.payload
    body += _CRC.pack(zlib.crc32(body))
    return _END + body.replace(_ESCAPE, _ESCAPED_ESCAPE).replace(_END, _ESCAPED_END) + _END


class Decoder:
    """Finds the sound frames in a stream of bytes, however it is split."""

    def __init__(self) -> None:
        self._unfinished = b""

    def feed(self, data: bytes) -> list[Frame]:
        *pieces, rest = (self._unfinished + data).split(_END)
        self._unfinished = rest[:_LONGEST_FRAME]
        return [frame for piece in pieces if (frame := _decode(piece))]


def _decode(piece: bytes) -> Frame | None:
    plain = piece.replace(_ESCAPED_END, _END).replace(_ESCAPED_ESCAPE, _ESCAPE)
    body, crc = plain[: -_CRC.size], plain[-_CRC.size :]
    if len(body) < _HEADER.size or crc != _CRC.pack(zlib.crc32(body)):
        return None
    kind, sequence = _HEADER.unpack_from(body)
    return Frame(kind, sequence, body[_HEADER.size :])


def pack_pulses(a_us: int, b_us: int) -> bytes:
    """Widths that do not fit the field saturate, and the firmware clamps them to its limits."""
    return _PULSES.pack(*(min(max(width, 0), 0xFFFF) for width in (a_us, b_us)))


def pack_settings(settings: FirmwareSettings) -> bytes:
    """Refuses, with the reason, what the firmware would refuse."""
    shortest, longest = PULSE_BOUNDS_US
    for pin, low, trim, high in zip(SERVO_PINS, settings.min_us, settings.trim_us, settings.max_us, strict=True):
        if not shortest <= low <= trim <= high <= longest:
            raise InputError(
                f"the servo on pin {pin} has minimum {low}, trim {trim} and maximum {high} µs. "
                f"They must be in that order, from {shortest} to {longest} µs."
            )
    slowest, fastest = SLEW_BOUNDS_US_S
    if not slowest <= settings.slew_us_s <= fastest:
        raise InputError(f"the slew limit is {settings.slew_us_s} µs/s and must be from {slowest} to {fastest}.")
    return _SETTINGS.pack(*settings.trim_us, *settings.min_us, *settings.max_us, settings.slew_us_s)


def unpack_version(identity: Frame) -> int:
    """Every version of the firmware starts its identity with this field."""
    return int.from_bytes(identity.payload[:2], "little")


def unpack_settings(identity: Frame) -> FirmwareSettings | None:
    if len(identity.payload) != 2 + _SETTINGS.size:
        return None
    trim_a, trim_b, min_a, min_b, max_a, max_b, slew = _SETTINGS.unpack_from(identity.payload, 2)
    return FirmwareSettings((trim_a, trim_b), (min_a, min_b), (max_a, max_b), slew)


def unpack_status(frame: Frame) -> Status | None:
    if frame.kind != Kind.STATUS or len(frame.payload) != _STATUS.size or frame.payload[0] > max(Cause):
        return None
    cause, button, a_us, b_us, uptime, supply, bad = _STATUS.unpack(frame.payload)
    return Status(frame.sequence, cause == Cause.NONE, Cause(cause), button, (a_us, b_us), uptime, supply, bad)
