import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from analysis import cli
from analysis.publish.diff import diff
from analysis.shipped_files import ROOT
from tests.studies import analyse, past, present


def test_says_what_moved_and_why(tmp_path):
    old = analyse(tmp_path, past(), present())
    by_settings = diff(old, analyse(tmp_path, past(), present(), economics={"capacity": 100}))
    assert "**Inputs that changed:** settings." in by_settings
    assert "| `operating_points.recommended.contacts` | 120 | 100 | -20 |" in by_settings
    assert "| `settings.economics.capacity` | 120 | 100 | -20 |" in by_settings
    assert "auc" not in by_settings
    assert "changed:** data (history)." in diff(old, analyse(tmp_path, past(seed=4), present()))
    by_code = diff(old, old | {"inputs": old["inputs"] | {"code": "other"}})
    assert by_code == "**Inputs that changed:** code.\n\nNo figure moved."


def test_text_stays_text():
    assert r"| a\|b | \<i\> | — |" in diff({"a|b": "<i>"}, {})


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
