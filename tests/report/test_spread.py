"""A seeded spread of studies, each read as a finance director would read it."""

import re

import pytest

from tests.prose import prose, tables_of
from tests.report.audit import faults
from tests.report.spread import results_of, spread

STUDIES = list(spread(seed=0))


def name_of(choices):
    return "-".join(key if each is True else each for key, each in choices.items() if each)


def check(results):
    text = prose(results)
    assert faults(text, tables_of(results)) == []
    page_one = text.partition("# For the board")[2].partition("“Likely” means")[0]
    assert page_one.partition("What this assumes")[0].count("## ") == 1
    rates = set(re.findall(r"(?:Churn|Default) rate \| ([\d.]+%)|and ([\d.]+%) of them", text))
    assert len(set(map("".join, rates))) == 1 or "In the history it was" in text


@pytest.mark.parametrize("seed", range(len(STUDIES)), ids=map(name_of, STUDIES))
def test_the_printed_figures_agree(tmp_path, seed):
    check(results_of(STUDIES[seed], seed, tmp_path))


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("€500 (likely €600 to €900)", [["x", "1"]]),
        ("€9,000 profit, likely −€1,000 to €8,000", [["x", "1"]]),
        ("5% (likely 1% to 9%) of {customers}", [["x", "1"]]),
        ("5% (likely 1% to 9%)", [["x", "€453"], ["y", "€500"], ["All", "€1,000"]]),
    ],
)
def test_the_reading_finds_each_kind_of_fault(text, rows):
    assert len(faults(text, [[["Level", "Profit"], *rows]])) == 1
