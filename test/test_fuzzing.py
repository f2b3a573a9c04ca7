"""Damaged copies of sound inputs, through each parser of ours. `make acceptance` runs a hundred times as many."""

import random
import re
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import RADIUS

from maze_plate_ros.board.board_file import format_board_file, parse_board_file
from maze_plate_ros.board.generators import generate
from maze_plate_ros.board.reading import parse_marks, parse_size, read_board
from maze_plate_ros.control.run_status import RunStatus
from maze_plate_ros.errors import InputError
from maze_plate_ros.evaluation.attempts import read_attempts
from maze_plate_ros.evaluation.scores import summarise_boards
from maze_plate_ros.hardware.protocol import Decoder, Frame, Kind, encode
from maze_plate_ros.learning.settings import read_training_file
from maze_plate_ros.nodes.arguments import HARDWARE_ARGUMENTS, parse_arguments, typed
from maze_plate_ros.paths import CONFIG, FIRMWARE
from maze_plate_ros.planning.route import plan_board
from maze_plate_ros.rig.camera_info import read_camera_info
from maze_plate_ros.rig.rig import Rig

ROUNDS = pytest.mark.parametrize("rounds", [150, pytest.param(15_000, marks=pytest.mark.acceptance)])
NUMBERS = ["0", "-1", "1e-320", "1e308", "-1e308", ".nan", ".inf", "9" * 30, "9" * 5000, "0x10", "1_0", "1:30", "٣", ""]
PIECES = [*"\n\t ,;:-|#.01SG[]{}&*!?'\"\0é", "&a ", "*a", "!!binary ", "!!set ", "<<: ", "null", "2001-01-01", "---\n"]
LENS = """image_width: 640
image_height: 480
camera_matrix: {rows: 3, cols: 3, data: [700.0, 0, 320, 0, 700, 240, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0.1, -0.2, 0, 0, 0]}
"""
FREE = """size: [0.08, 0.06]
wall_thickness: 0.002
walls: [[0.04, 0.0, 0.04, 0.03]]
holes: [[0.06, 0.045, 0.005]]
start: [0.01, 0.01]
goal: [0.07, 0.01]
route: [[0.01, 0.01], [0.04, 0.045], [0.07, 0.01]]
"""


def damaged(text, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        numbers, at = list(re.finditer(r"\d[\d.]*", text)), chance.randrange(len(text) + 1)
        end = at + chance.choice([0, 1, 1, 3, 20, 200])
        if numbers and chance.random() < 0.4:
            (at, end), new = chance.choice(numbers).span(), chance.choice(NUMBERS)
        else:
            new = chance.choice(["", 2 * text[at:end], *chance.sample(PIECES, 3)])
        text = text[:at] + new + text[end:]
    return text


def use_board(path):
    board = read_board(path)
    again = parse_board_file(format_board_file(board), "again")
    assert (again.walls.shape, again.holes.shape) == (board.walls.shape, board.holes.shape)
    plan_board(board, RADIUS)


def use_words(path):
    values = typed(parse_arguments(path.read_text().split(" "), HARDWARE_ARGUMENTS))
    return parse_marks(values["start"], values["goal"], values["wall"]), parse_size("size", values["size"])


CASES = {
    "free.yaml": (FREE, use_board),
    "grid.yaml": (format_board_file(generate("blocks", 0, (2, 2))), use_board),
    "mouse.txt": ("title\no---o---o\n| S     |\no   o---o\n|     G |\no---o---o\n", use_board),
    "drawing.txt": ("S..#.\n##.#G\n.....\n", use_board),
    "table.csv": ("1.0,0,1\n1,1,0\n0,1,1\n", use_board),
    "some.map": ("type octile\nheight 2\nwidth 3\nmap\n..@\n...\n", use_board),
    "some.scen": ("version 1\n0\tsound.map\t3\t2\t0\t0\t2\t1\t3.0\n", use_board),
    "rig.yaml": ((CONFIG / "rigs" / "brio.yaml").read_text(), lambda path: Rig.load(path, (0.1, 0.1)).lens.packed),
    "maze.yaml": ((CONFIG / "train" / "maze.yaml").read_text(), read_training_file),
    "quest.yaml": ((CONFIG / "train" / "quest.yaml").read_text(), read_training_file),
    "lens.yaml": (LENS, lambda path: read_camera_info(path).for_image(320, 240).packed),
    "attempts.jsonl": (
        2 * '{"format": 1, "board": "a", "outcome": "solved", "time_s": 4.2, "speed_mps": 0.16}\n',
        lambda path: summarise_boards(read_attempts(path.read_text(), path)),
    ),
    "status.json": (RunStatus(began=1.5).model_dump_json(), lambda path: RunStatus.parse(path.read_text())),
    "words.txt": ("seed:=3 start:=0,1 goal:=2,2 wall:=1 size:=0.2,0.3 dashboard_port:=8090 namespace:=a/b", use_words),
}


@ROUNDS
@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", CASES)
def test_a_damaged_file_is_read_or_refused_with_a_message(tmp_path, name, rounds):
    (sound, use), path, chance = CASES[name], tmp_path / name, random.Random(name)
    (tmp_path / "sound.map").write_text(CASES["some.map"][0])
    path.write_text(sound)
    use(path)
    for _ in range(rounds):
        path.write_text(damaged(sound, chance))
        with suppress(InputError):
            use(path)


@ROUNDS
def test_both_serial_decoders_take_every_sound_frame_and_no_other(tmp_path, rounds):
    host, sketch, chance = Path(__file__).parent / "data" / "serial_host", FIRMWARE / "maze_plate", random.Random(0)
    flags = ["-fsanitize=address,undefined", "-fno-sanitize-recover", "-fpack-struct", f"-I{host}", f"-I{sketch}"]
    subprocess.run(["g++", *flags, host / "echo.cpp", sketch / "frames.cpp", "-o", tmp_path / "echo"], check=True)

    def awkward(count):
        return bytes(chance.choice([0xC0, 0xDB, 0xDC, 0xDD, chance.randrange(256)]) for _ in range(count))

    sizes = {Kind.HELLO: 0, Kind.PING: 0, Kind.ARM: 0, Kind.DISARM: 0, Kind.PULSES: 4, Kind.STORE: 14}
    stream, sent, intact = bytearray(), set(), []
    for _ in range(20 * rounds):
        kind = chance.choice([*sizes, *sizes, 0, Kind.STATUS])
        size = sizes.get(kind, 0) if chance.random() < 0.8 else chance.randrange(300)
        sent.add(frame := Frame(kind, int.from_bytes(awkward(3) + chance.randbytes(1)), awkward(size)))
        data = bytearray(encode(frame))
        if chance.random() < 0.5:
            at = chance.randrange(len(data))
            data[at : at + chance.randrange(3)] = awkward(chance.choice([0, 1, 2, 300]))
        else:
            intact.append(frame)
        stream += data

    def fits(frame):
        return sizes.get(frame.kind) == len(frame.payload)

    echoed = subprocess.run(
        [tmp_path / "echo"], input=stream, capture_output=True, check=True, env={"ASAN_OPTIONS": "detect_leaks=0"}
    ).stdout
    assert set(intact) <= set(Decoder().feed(bytes(stream))) <= sent
    assert set(filter(fits, intact)) <= set(Decoder().feed(echoed)) <= set(filter(fits, sent))
