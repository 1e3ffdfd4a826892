import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from analysis import cli
from analysis.archive.records import read_summary
from analysis.files.shipped import ROOT
from analysis.output.diff import diff
from tests.studies import analyse, past, present


def test_says_what_moved_and_why(tmp_path):
    old = analyse(tmp_path, past(), present())
    by_settings = diff(old, analyse(tmp_path, past(), present(), economics={"capacity": 100}), True)
    assert (
        "- **Data:** the same.\n- **Settings:** changed.\n  - Capacity: 120 → 100\n" in by_settings
    )
    assert "- Calls: 120 → 100\n- Profit: €" in by_settings
    assert "| `operating_points.recommended.contacts` | 120 | 100 | -20 |" in by_settings
    assert "| `settings.economics.capacity` | 120 | 100 | -20 |" in by_settings
    assert "auc" not in by_settings
    assert "**Data:** changed (the history)." in diff(
        old, analyse(tmp_path, past(seed=4), present())
    )
    by_code = diff(old, old | {"inputs": old["inputs"] | {"code": "other"}})
    assert "**Code:** changed (the product)." in by_code and by_code.endswith("No figure moved.")


def test_the_opening_is_short_and_in_words_however_much_moved():
    old, new = (
        read_summary(ROOT / each)
        for each in ("tests/stored/format-1/summary.json", "tests/stored/format-2/summary.json")
    )
    new = new | {"chosen_model": "other", "customers": 1, "inputs": {}}
    new["settings"]["economics"] |= {"capacity": 1, "contact_cost": 1, "currency": "$"}
    opening = diff(old, new)
    assert len(opening.splitlines()) <= 25 and "operating_points" not in opening


def test_the_entries_follow_only_with_all(capsys):
    stored = [str(ROOT / "tests" / "stored" / each) for each in ("format-1", "format-3")]
    assert cli.main(["diff", *stored]) == cli.main(["diff", "--all", *stored]) == 0
    short, _, full = capsys.readouterr().out.rpartition("**What changed**")
    assert "|" not in short and f"moved: {full.count('\n| ') - 1})" in short


def test_text_stays_text():
    assert r"| a\|b | \<i\> | — |" in diff({"a|b": "<i>"}, {}, in_full=True)


@pytest.mark.parametrize("content", [None, "<<<<<<< HEAD", "[]", '{"format": 99}'])
def test_what_is_no_summary_is_refused(tmp_path, content):
    if content:
        (tmp_path / "a.json").write_text(content)
    assert cli.main(["diff", "a.json", "a.json"]) == 2


def test_the_workflow_holds_a_new_period_against_the_one_before(tmp_path):
    def commit(period, profit):
        path = tmp_path / "reports" / period / "summary.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"format": 1, "profit": profit}))
        subprocess.run(["git", "add", "."], check=True)
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *author, "commit", "--quiet", "-m", period], check=True)

    def moved():
        command = ["bash", ROOT / ".github" / "what-moved.sh", "HEAD~"]
        own = {"MERCAFRESH": str(Path(sys.executable).with_name("mercafresh"))}
        return subprocess.check_output(command, env=os.environ | own, text=True)

    subprocess.run(["git", "init", "--quiet"], check=True)
    commit("Q1", 10)
    commit("Q2", 15)
    assert "| `profit` | 10 | 15 | +5 |" in moved()
    commit("Q2", 12)
    assert "| `profit` | 15 | 12 | -3 |" in moved()
