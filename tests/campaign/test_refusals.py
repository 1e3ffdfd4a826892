"""Whoever said not to call again is never listed, whatever the analyst forgets."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import cli
from analysis.archive.refusal_words import is_a_refusal
from analysis.samples import grocer
from tests.studies import past, present, write

TODAY, RISK = grocer.customers(2000, 2)
SHEET = Path("reports/Q1/call-list.xlsx")


def period(name, code=0, previous=None, results=None):
    """Today's customers never change, so a refusal that is lost is listed again."""
    luck = np.random.default_rng(int(name[1])).random(2000)
    history = past() if name == "Q1" else grocer.with_outcomes(TODAY, luck < RISK)
    data = {"call_results": results, "allow": "churned"}
    write(Path(), history, present(), period=name, previous=previous, data=data)
    assert cli.main(["analyse"]) == code
    return None if code else set(pd.read_csv(f"reports/{name}/call-list.csv")["id"])


def save(path, **tabs):
    Path(path).parent.mkdir(exist_ok=True)
    with pd.ExcelWriter(path) as book:
        for name, rows in tabs.items():
            rows.to_excel(book, sheet_name=name, index=False, header=rows.columns.dtype == "str")
    return str(path)


def read(path):
    return pd.read_csv(Path(path).with_suffix(".csv")).query("action == 'call'")[["id", "rank"]]


@pytest.fixture
def sheet():
    """The first ten refuse."""
    period("Q1")
    return read(SHEET).assign(result=["do not call again"] * 10 + ["reached"] * 110)


def refused(sheet):
    return set(sheet["id"][:10])


def kept(name):
    return set(pd.read_csv(f"reports/{name}/do-not-call-again.csv")["id"])


def test_a_rerun_without_the_sheet_or_with_another_keeps_them(sheet):
    first, second = save("ana.xlsx", List=sheet[:60]), save("eva.xlsx", List=sheet[60:])
    for results in (first, None, second):
        assert not refused(sheet) & period("Q2", previous="reports/Q1", results=results)
        assert kept("Q2") == refused(sheet)


def test_a_plain_rerun_changes_nothing(sheet):
    results = save("ana.xlsx", List=sheet)
    for _ in range(2):
        period("Q2", previous="reports/Q1", results=results)
    assert not Path("reports/Q2/superseded").exists()


def test_they_stay_barred_without_previous_and_from_python(sheet):
    period("Q2", previous="reports/Q1", results=save("back.xlsx", List=sheet))
    assert not refused(sheet) & period("Q3")
    assert not refused(sheet) & set(analysis.run().call_list["id"])


def test_a_fresh_clone_stops_until_the_latest_file_is_restored(sheet, capsys):
    period("Q2", previous="reports/Q1", results=save("back.xlsx", List=sheet))
    period("Q3", previous="reports/Q2")
    Path("reports/Q2/do-not-call-again.csv").unlink()
    assert not refused(sheet) & period("Q4", previous="reports/Q3")
    for name in ("Q3", "Q4"):
        Path(f"reports/{name}/do-not-call-again.csv").unlink()
    period("Q5", code=2)
    assert "do-not-call-again.csv: it is missing" in capsys.readouterr().err


@pytest.mark.parametrize(
    "name", ["call-list.xlsx", "Copy of call-list.xlsx", "results/ana.xlsx", "back/team.xlsx"]
)
@pytest.mark.parametrize("previous", ["reports/Q1", None])
def test_a_sheet_filled_in_where_it_lay_is_found(sheet, name, previous):
    save(SHEET.parent / name, List=sheet)
    assert not refused(sheet) & period("Q2", previous=previous)


def test_its_own_period_run_again_keeps_them_too(sheet):
    save(SHEET, List=sheet)
    assert not refused(sheet) & period("Q1")
    assert kept("Q1") == refused(sheet)


def test_a_setting_left_on_last_periods_sheet_loses_none(sheet):
    period("Q2", previous="reports/Q1", results=save("back.xlsx", List=sheet))
    later = read("reports/Q2/call-list.xlsx").assign(result=["DNC"] * 10 + [""] * 110)
    save("reports/Q2/call-list.xlsx", List=later)
    period("Q3", previous=["reports/Q1", "reports/Q2"], results="back.xlsx")
    assert kept("Q3") == refused(sheet) | refused(later)


def marked(sheet, column, yes, no=""):
    return {"List": sheet.assign(result="reached").assign(**{column: [yes] * 10 + [no] * 110})}


def apart(sheet, rows):
    return {"List": sheet[10:], "Do not call again": rows}


WAYS = {
    "in the result": lambda s: marked(s, "result", "reached - Do NOT call!", "reached"),
    "in a note": lambda s: marked(s, "notes", "angry, do not call", "did not call back"),
    "in a long one": lambda s: marked(s, "x", "Moved away. Doesn’t want to be contacted", "happy"),
    "in other words": lambda s: marked(s, "x", "pls take her off our list", "don't ring before 9"),
    "in Spanish": lambda s: marked(s, "notas", "no volver a llamar", "volver a llamar"),
    "among the reasons": lambda s: marked(s, "reason_3", "do not call", "opted out is no"),
    "a sentence there": lambda s: marked(s, "reason_3", "do not call, he is angry", "DNC is 0"),
    "no consent": lambda s: marked(s, "OK to call?", "N", "Y"),
    "a heading in one word": lambda s: marked(s, "DoNotCall", "TRUE"),
    "a tick": lambda s: marked(s, "DNC", "x"),
    "true or false": lambda s: marked(s, "Opted out?", True, False),
    "a tab": lambda s: apart(s, s[["id"]][:10]),
    "a tab with no header": lambda s: apart(s, s[["rank", "id"]][:10].set_axis([0, 1], axis=1)),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("is_named", [True, False])
def test_a_refusal_counts_however_it_is_written(sheet, way, is_named):
    path = save("back.xlsx" if is_named else SHEET, **WAYS[way](sheet))
    assert not refused(sheet) & period("Q2", 0, "reports/Q1", path if is_named else None)
    assert kept("Q2") == refused(sheet)


def test_a_tab_of_refusals_with_only_names_stops_the_run(sheet, capsys):
    save(SHEET, **apart(sheet, pd.DataFrame({"name": ["Ana", "Eva"]})))
    period("Q2", code=2)
    assert "no id of the list" in capsys.readouterr().err


def test_a_restored_period_stays_out_of_git(sheet):
    period("Q2", previous="reports/Q1", results=save("back.xlsx", List=sheet))
    Path("archive").mkdir()
    for name in ("summary.json", "call-list.csv", "do-not-call-again.csv"):
        shutil.copy(f"reports/Q2/{name}", "archive")
    subprocess.run(["git", "init", "-q"], check=True)
    period("Q3", previous="archive")
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], text=True)
    assert "archive/summary.json" in seen and ".csv" not in seen


REFUSING = """said never to call back|asked that we not call anymore|refuses further calls
cust req no calls|quit calling me|withdrew consent|no quiere que le llamemos|d.n.c.
do not call until further notice|Don't call before nine. Actually don't call at all
would rather we didn't call|wishes not to be phoned|asked us to delete his number
passed away last month|GDPR erasure request"""
HARMLESS = """No contesta, volver a llamar|no está, llamar mañana|no llamar antes de las 9|not DNC
did not opt out|do not call on Mondays|no answer call again|don't forget to call again
could not call, line busy|not happy call back tomorrow|no contact|happy to be called again"""


@pytest.mark.parametrize(("notes", "right"), [(REFUSING, True), (HARMLESS, False)])
def test_agents_own_words_are_told_apart(notes, right):
    notes = notes.replace("\n", "|").split("|")
    assert [each for each in notes if is_a_refusal(each) != right] == []


def test_periods_tidied_into_a_further_folder_still_count(sheet):
    save(SHEET, List=sheet)
    Path("reports/2026").mkdir()
    SHEET.parent.rename("reports/2026/Q1")
    assert not refused(sheet) & period("Q2")


def test_a_history_in_the_output_folder_is_no_teams_sheet():
    history = past().rename(columns={"churned": "result"})
    write(Path(), history, present(), data={"outcome": "result"})
    assert [cli.main(["analyse", "--out", "."]) for _ in range(2)] == [0, 0]
