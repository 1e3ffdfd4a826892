"""What users stored with a release must open in every later one.

Each folder of tests/stored holds a period as one format wrote it. Never write them again.
"""

import json
from pathlib import Path

import pytest

from analysis import cli
from analysis.archive.records import FORMAT
from analysis.settings import load
from tests.studies import analyse, past

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_stored_period_is_followed_up_and_compared(tmp_path, capsys, number):
    folder = STORED / f"format-{number}"
    stored = json.loads((folder / "summary.json").read_text(encoding="utf-8"))
    assert load(folder / "study.yml").period == stored["period"]
    later = analyse(tmp_path, past(seed=3), period="later", previous=str(folder))["follow_up"]
    assert later["promised_profit"] == stored["operating_points"]["recommended"]["profit"]
    assert later["trials"][:-1] == stored["follow_up"]["trials"]
    assert later["trials"][-1]["called"] == stored["list"]["contacts"]
    assert cli.main(["diff", str(folder / "summary.json"), "out/summary.json"]) == 0
    assert ("The method changed" in capsys.readouterr().out) == (number < FORMAT)
