"""docs/tutorial.md, followed block by block."""

import json
import re
import runpy
import shlex
from pathlib import Path

import pandas as pd

from analysis import cli
from analysis.files.shipped import ROOT
from tests.output.test_documents import visible


def edit(study, change):
    lines = change.splitlines(keepends=True)
    old, new = ("".join(e[1:] for e in lines if e[0] != other) for other in "+-")
    assert study.read_text().count(old) == 1
    study.write_text(study.read_text().replace(old, new))


def run(command):
    program, *arguments = shlex.split(command)
    if program == "python":
        runpy.run_path(*arguments)
    else:
        assert program == "mercafresh" and cli.main(arguments) == 0


def test_a_newcomer_gets_through_two_periods(capsys):
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", tutorial):
        if language == "diff":
            edit(Path("study.yml"), block)
        elif language == "python":
            Path("team.py").write_text(block)
        for command in block.splitlines() if language == "sh" else ():
            run(command)

    assert all(Path(each).exists() for each in re.findall(r"`((?:reports|data)/\S+)`", tutorial))
    assert "Contact cost: 4 → 6" in capsys.readouterr().out
    folder = Path("reports/2026-12-31")
    last = json.loads((folder / "summary.json").read_bytes())["follow_up"]
    results = pd.read_csv("reports/2026-11-05/sheet.csv").set_index("id")["result"]
    assert last["spent"] == 4 * len(results) + 10 * (results == "took the offer").sum()
    assert last["verdict"] == "cannot_tell" and "too early to tell" in visible(
        folder / "report.html"
    )
    assert last["trials"][0]["controls"] == 11 and last["save_rate_low"] > 0
    assert list(pd.read_csv(folder / "do-not-call-again.csv")["id"]) == [results.index[0]]
    assert results.index[0] not in set(pd.read_csv(folder / "call-list.csv")["id"])
