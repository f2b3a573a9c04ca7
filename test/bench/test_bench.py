import pytest
from helpers import json_lines, maze_plate


@pytest.mark.parametrize(
    "names",
    [("tracking", "planning", "inference", "solve"), pytest.param(("training", "loop"), marks=pytest.mark.acceptance)],
)
def test_a_comparison_runs_and_reports_its_ratio(names):
    rows = json_lines(maze_plate("bench", *names, "--effort", 0.02, "--json"))
    assert {row["name"] for row in rows} == set(names)
    for row in rows:
        better = row["ours"] / row["baseline"] if row["name"] == "training" else row["baseline"] / row["ours"]
        assert row["ratio"] == pytest.approx(better)
        assert better > 0
