import json
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Force, Goal, HardwareRig, Json, Seed, Start, Wall, refuse_existing
from maze_plate_ros.cli.training_run import Resume, check_minutes, run_training
from maze_plate_ros.errors import InputError


def practice(
    board: Annotated[str, typer.Argument(help="A board in any format.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.onnx", help="The policy to write.")],
    minutes: Annotated[float, typer.Option(help="Practise this long in all.")] = 10.0,
    rig: HardwareRig = None,
    seed: Seed = 0,
    start: Start = None,
    goal: Goal = None,
    wall: Wall = None,
    resume: Resume = False,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Specialise the shipped policy to one board and one rig, in simulation. Ctrl-C saves the run."""
    from maze_plate_ros.board.board_file import format_board_file
    from maze_plate_ros.board.reading import parse_marks, read_board
    from maze_plate_ros.evaluation.setup import Setup, check_setup
    from maze_plate_ros.files import read_text, replacing, write_text
    from maze_plate_ros.learning.run_folder import RunFolder
    from maze_plate_ros.learning.settings import read_training_file
    from maze_plate_ros.rig.rig_file import hardware_rig, read_rig_file

    check_minutes(minutes)
    if output.suffix != ".onnx" or output.is_dir():
        raise InputError(f"{output}: the policy must be a file whose name ends in .onnx.")
    refuse_existing(output, force)
    layout, rig = read_board(board, parse_marks(start, goal, wall)), hardware_rig(rig)
    check_setup(layout, Setup(read_rig_file(rig), "classical"))

    scratch = output.with_suffix(".practice").resolve()
    folder, copy, text = RunFolder(scratch, "run"), scratch / "board.yaml", format_board_file(layout)
    if not resume and folder.path.exists():
        raise InputError(f"{scratch} holds unfinished practice. Continue it with --resume, or delete that folder.")
    if not resume:
        write_text(copy, text)
    elif copy.exists() and read_text(copy) != text:
        raise InputError(f"the practice in {scratch} began on another board. Resume it with {copy}.")
    elif not copy.exists():
        raise InputError(f"{scratch} holds no practice to resume.")

    settings = read_training_file("practice").with_options(rig, seed).model_copy(update={"board": str(copy)})
    record, finished = run_training(settings, folder, minutes, resume)
    if finished:
        with replacing(output) as whole:
            shutil.copyfile(folder.policy, whole)
        shutil.rmtree(folder.path)
        copy.unlink()
        if not any(scratch.iterdir()):
            scratch.rmdir()
    if as_json:
        print(
            json.dumps({"policy": str(output if finished else folder.policy), "finished": finished, **asdict(record)})
        )
    elif not finished:
        print(f"Saved in {scratch}. To go on, run the same command with --resume.")
    else:
        print(f"The best checkpoint finished {record.success_rate:.0%} of its validation runs. Score it with:")
        print(f"  maze-plate evaluate {board} --rig {rig} --policy {output}")
