"""What the studies of the plate share."""

from maze_plate_ros.evaluation.findings import Row, success_row
from maze_plate_ros.sim.trial import Trial


def trial_row(trial: Trial) -> Row:
    """The success rate with its 95% interval, and the mean time of the solved episodes."""
    solved = int(trial.solved.sum())
    mean_time_s = round(float(trial.times_s[trial.solved].mean()), 3) if solved else None
    return success_row(solved, len(trial.solved)) | {"mean_time_s": mean_time_s}
