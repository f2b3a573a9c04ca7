import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]*)#?([^)"]*)', page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_each_safety_claim_names_tests_that_exist():
    tests = {name for file in (ROOT / "test").rglob("*.py") for name in re.findall(r"def (test_\w+)", file.read_text())}
    claims = re.findall(r"(?m)^\| (?!Claim).*", (ROOT / "docs" / "safety.md").read_text())
    named = [set(re.findall(r"`(test_\w+)`", claim)) for claim in claims]
    assert len(named) > 20
    assert all(named)
    assert set().union(*named) - tests == set()
