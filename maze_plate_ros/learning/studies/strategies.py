"""The two maze strategies, trained from scratch on their published rewards for the same time."""

from matplotlib.figure import Figure

from maze_plate_ros.evaluation.findings import Findings, column
from maze_plate_ros.learning.settings import read_training_file
from maze_plate_ros.learning.studies.curve import learning_curve

CASES = ("hierarchical", "end_to_end")
POINTS = 8


def run(effort: float, seed: int) -> Findings:
    files = {case: read_training_file(f"published_{case}").with_options(None, seed) for case in CASES}
    seconds = 60 * effort * min(settings.minutes for settings in files.values())
    curves = {case: [{"case": case} | row for row in learning_curve(files[case], seconds, POINTS)] for case in CASES}

    figure = Figure((9, 3.6), layout="constrained")
    figure.suptitle("Training on the published rewards: unseen `blocks` boards in the batch simulator")
    for axes, name, scale, label in zip(
        figure.subplots(1, 2), ("seconds", "samples"), (1, 1e-6), ("Training time, s", "Samples, millions"), strict=True
    ):
        for case, rows in curves.items():
            spent = column(rows, name, scale)
            axes.plot(spent, column(rows, "success_rate", 100), "o-", label=case)
            axes.fill_between(spent, column(rows, "low", 100), column(rows, "high", 100), alpha=0.2)
        axes.set(xlabel=label, ylabel="Solved, %", xlim=0, ylim=(0, 102))
        axes.grid(alpha=0.3)
        axes.legend()
    return Findings([rows[-1] for rows in curves.values()], [row for rows in curves.values() for row in rows], figure)
