"""The `maze-plate` command. Each subcommand imports what it needs when it runs, so `--help` is quick."""

import sys

import typer

from maze_plate_ros.cli import (
    attempts,
    bench,
    calibrate,
    convert,
    demo,
    demonstrate,
    doctor,
    emulate,
    evaluate,
    flash,
    generate,
    hardware,
    parts,
    plan,
    practice,
    replay,
    report,
    scan,
    sim,
    study,
    track,
    train,
    train_recogniser,
    tune,
)
from maze_plate_ros.errors import InputError, missing_package

app = typer.Typer(
    help="A tilting plate that rolls a ball through any maze.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    demo.demo,
    sim.sim,
    hardware.hardware,
    flash.flash,
    calibrate.calibrate,
    doctor.doctor,
    attempts.attempts,
    emulate.emulate,
    generate.generate,
    convert.convert,
    track.track,
    scan.scan,
    parts.parts,
    plan.plan,
    evaluate.evaluate,
    replay.replay,
    report.report,
    demonstrate.demonstrate,
    train.train,
    practice.practice,
    train_recogniser.train_recogniser,
    tune.tune,
    bench.bench,
):
    app.command()(command)
app.add_typer(study.study)


def main() -> None:
    try:
        app(prog_name="maze-plate")
    except (InputError, ModuleNotFoundError) as error:
        print(f"error: {missing_package(error) if isinstance(error, ModuleNotFoundError) else error}", file=sys.stderr)
        sys.exit(2)
