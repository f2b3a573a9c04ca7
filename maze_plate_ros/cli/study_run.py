"""What every study's command does before and after its work."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from maze_plate_ros.cli.common import progress_bar, refuse_existing
from maze_plate_ros.errors import InputError

if TYPE_CHECKING:
    from maze_plate_ros.evaluation.findings import Findings

RESULTS = Path("results")
Results = Annotated[Path, typer.Option(metavar="DIR", help="Where the figures and their CSV tables go.")]
Effort = Annotated[float, typer.Option(help="Scales the training or the episodes; 0.01 to 30.")]


class StudyRun:
    def __init__(
        self, name: str, results: Path, effort: float, force: bool, charts: Iterable[str] = (), animated: bool = False
    ) -> None:
        """Refuses at once if a file is in the way. `charts` are the keys that the findings' charts will have."""
        if not 0.01 <= effort <= 30:
            raise InputError(f"--effort must be from 0.01 to 30, not {effort:g}.")
        self._name, self._results = name, results
        stems = [name, *(f"{name}_{chart}" for chart in charts)]
        self._files = [stem + suffix for stem in stems for suffix in (".png", ".csv")] + [f"{name}.gif"] * animated
        for file in self._files:
            refuse_existing(results / file, force)
        try:
            results.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {results}: {error.strerror}.") from None

    @contextmanager
    def progress(self) -> Iterator[Callable[[float, str], None]]:
        with progress_bar() as bar:
            task = bar.add_task(self._name, total=1)
            yield lambda share, doing: bar.update(task, completed=share, description=doing)

    def report(self, findings: "Findings", as_json: bool) -> None:
        findings.save(self._results, self._name)
        for case in findings.cases:
            remark = findings.remarks.get(str(case["case"]))
            words = f"{case['case']}: {case['success_rate']:.1%} solved" + (f"; {remark}" if remark else "")
            print(json.dumps({"study": self._name, **case}) if as_json else words)
        if not as_json:
            print(f"Wrote {', '.join(self._files)} in {self._results}.")
        if findings.failure:
            print(f"error: {findings.failure}", file=sys.stderr)
            raise typer.Exit(1)
