from pathlib import Path
from typing import Annotated

import typer

from maze_plate_ros.cli.common import Force, progress_bar, refuse_existing


def train_recogniser(
    config: Annotated[str, typer.Argument(help="A training file, or ball for the shipped one.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.onnx")],
    force: Force = False,
) -> None:
    """Train the network that recognises a clicked ball. The shipped one serves every ball."""
    from maze_plate_ros.learning.recogniser.training import read_recogniser_training, save_network, train_network

    settings = read_recogniser_training(config)
    refuse_existing(output, force)
    with progress_bar() as bar:
        task = bar.add_task("drawing examples", total=settings.steps)
        network = train_network(
            settings, lambda step, loss: bar.update(task, completed=step + 1, description=f"loss {loss:.2f}")
        )
    save_network(network, settings, output)
    print(f"Saved {output}.")
