"""A folder of periods: each one in it counts as issued, and none is replaced by the next."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import analysis
from analysis import cli
from tests.orders.analyst import ORDERS, date, export, fill, folder, listed, summary, write_study
from tests.prose import prose

PLACED = ("call", "control")


def period(day, *arguments, code=0):
    export(day)
    assert cli.main(["analyse", *arguments]) == code


@pytest.fixture(autouse=True)
def _first_period(_own_folder_and_results):
    write_study()
    period(0)


def test_a_rerun_changes_nothing_and_a_trial_is_never_followed(capsys):
    period(14, "--out", "trial")
    assert "It is a trial" in capsys.readouterr().out
    period(28)
    first = summary(28)
    period(28)
    assert summary(28) == first and not (folder(28) / "superseded").exists()
    assert [each["period"] for each in first["follow_up"]["trials"]] == [date(0)]
    assert "open_lists" not in first and analysis.run().ledger.index.tolist() == [date(0)]


def test_seven_days_are_the_least_between_two_lists(capsys):
    period(6, code=2)
    said = capsys.readouterr().err
    assert "mercafresh refresh" in said and "delete that folder" in said and not folder(6).exists()
    period(7)
    assert list(summary(7)["open_lists"]) == [date(0)]


def test_an_older_export_replaces_no_list_but_may_be_looked_at(capsys):
    period(28)
    for day in (0, 10):
        period(day, code=2)
        assert "a later list than this run" in capsys.readouterr().err
        period(day, "--out", f"trial {day}")
    assert Path("trial 0/summary.json").read_bytes() == (folder(0) / "summary.json").read_bytes()


@pytest.mark.parametrize("previous", ["reports/", None])
def test_a_period_that_was_not_moved_on_stops(previous, capsys):
    write_study(period=date(0), previous=previous)
    period(28, code=2)
    assert f"period is still {date(0)}" in capsys.readouterr().err
    assert not (folder(0) / "superseded").exists()


def test_forgetting_previous_is_said_and_a_slip_in_it_stops(capsys):
    write_study(previous=None)
    period(28)
    assert f"previous does not name {date(0)}" in capsys.readouterr().out
    for slip in ("report", "reports/2026-06-02/"):
        write_study(previous=slip)
        period(56, code=2)


def test_a_period_goes_where_the_next_will_find_it_from_any_folder(monkeypatch):
    export(28)
    study = Path("study.yml").resolve()
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert cli.main(["analyse", str(study)]) == 0
    assert (study.parent / folder(28)).exists() and not Path("reports").exists()


@pytest.mark.parametrize(("went_out", "calls"), [(None, 80), ("1", 60), ("2", 100), ("..", 80)])
def test_of_several_runs_the_sheets_list_counts_or_else_the_latest(went_out, calls, capsys):
    for capacity in (100, 80):
        write_study(economics={"capacity": capacity})
        period(0)
    if went_out:
        sheet = folder(0) / "superseded" / went_out / "call-list.xlsx"
        fill(sheet, folder(0) / "results" / "back.xlsx", ["reached"] * 30)
    period(28)
    last = summary(28)["follow_up"]
    assert (last["trials"][0]["called"], last.get("dialled")) == (calls, went_out and 30)
    assert ("sheet matches" if went_out else ", the latest.") in capsys.readouterr().out


def test_a_sheet_counts_for_its_own_list_wherever_and_whenever_it_comes(capsys):
    period(28)
    period(56)
    assert f"come back for {date(28)} and {date(0)}," in capsys.readouterr().out
    fill(folder(0) / "call-list.xlsx", folder(28) / "results" / "late.xlsx", ["busy"] * 45)
    fill(folder(28) / "call-list.xlsx", folder(28) / "x.xlsx", ["", "do not call again"])
    for day in (56, 84):  # first a rerun, which the cache must not answer
        period(day)
        assert [each["spent"] for each in summary(day)["follow_up"]["periods"][:2]] == [90, 120]
    assert f"A late sheet puts the spend of {date(0)} at €90." in capsys.readouterr().out


def test_a_damaged_period_stops_the_run_and_a_copy_of_one_does_not(capsys):
    shutil.copytree(folder(0), "reports/Copy")
    Path("reports/notes").mkdir()
    period(28, "--out", "trial")
    shutil.rmtree("reports/Copy")
    for name, told in {"call-list.csv": "it is missing", "summary.json": "no such file"}.items():
        (folder(0) / name).rename("aside")
        period(28, code=2)
        assert f"{name}: {told}" in capsys.readouterr().err
        Path("aside").rename(folder(0) / name)


def test_nobody_is_listed_within_the_rest_and_the_promise_allows_for_it():
    def again(rest_days):
        write_study(campaign={"rest_days": rest_days})
        results = analysis.run()
        return results, results.call_list["id"].isin(listed(folder(0), *PLACED)["id"]).sum()

    export(30)
    (rested, none), (free, some) = again(30), again(29)
    assert none == 0 < some
    resting = rested.risks["id"].isin(listed(folder(0), *PLACED)["id"]).sum()
    assert f"A rest of 30 days between lists keeps {resting} customers off" in prose(rested)
    profits = [each.operating_points["profit"]["recommended"] for each in (rested, free)]
    assert profits[0] < profits[1]


def test_a_sheet_that_could_be_passed_over_stops_the_run(capsys):
    sheet = listed(folder(0))[["id"]].assign(result="do not call again")
    places = {
        folder(0) / "team.csv": sheet.rename(columns={"result": "Outcome"})[:30].assign(
            x="reached"
        ),
        Path("reports/results/team.csv"): sheet,
        Path("reports/team.csv"): sheet,
    }
    for path, rows in places.items():
        path.parent.mkdir(exist_ok=True)
        rows.to_csv(path, index=False)
        period(28, code=2)
        assert str(path) in capsys.readouterr().err
        path.unlink()
    sheet.rename(columns={"result": "Outcome"}).to_csv(folder(0) / "team.csv", index=False)
    period(28)
    assert summary(28)["do_not_call_again"]["ids"] == 60


def test_one_workbook_may_have_a_tab_for_each_period():
    period(28)
    with pd.ExcelWriter(folder(28) / "tracker.xlsx") as book:
        for day, count in {0: 50, 28: 40}.items():
            rows = listed(folder(day))[["id"]][:count].assign(result="busy")
            rows.to_excel(book, sheet_name=date(day), index=False)
    period(56)
    assert [each["dialled"] for each in summary(56)["follow_up"]["periods"]] == [50, 40]


def test_a_sheet_that_fits_two_lists_is_of_the_one_beside_it_and_no_cache_hides_it():
    period(28)
    period(56)
    both = listed(folder(0))[["id"]].merge(listed(folder(28))[["id"]])
    both.assign(result="busy").to_csv(folder(0) / "back.csv", index=False)
    period(56)
    assert [each["dialled"] for each in summary(56)["follow_up"]["periods"]] == [len(both), None]


@pytest.mark.parametrize("has_a_sheet", [False, True])
def test_a_deleted_list_leaves_the_ledger_unless_it_is_known_to_have_gone_out(has_a_sheet, capsys):
    if has_a_sheet:
        fill(folder(0) / "call-list.xlsx", folder(0) / "back.xlsx", ["busy"])
    period(28)
    shutil.rmtree(folder(0))
    period(56)
    last, stay = summary(56)["follow_up"], [date(0), date(28)] if has_a_sheet else [date(28)]
    assert [e["period"] for e in last["periods"]] == [e["period"] for e in last["trials"]] == stay
    assert ("never to have gone out" in capsys.readouterr().out) != has_a_sheet


def test_a_rerun_says_where_the_typed_sheet_went_and_that_the_list_is_the_same(capsys):
    fill(folder(0) / "call-list.xlsx", folder(0) / "call-list.xlsx", ["busy"] * 40)
    period(0)
    assert "The list is the same" in capsys.readouterr().out
    period(28)
    assert summary(28)["follow_up"]["dialled"] == 40


def test_an_as_of_that_was_left_in_says_what_it_leaves_out(capsys):
    write_study({"as_of": date(0)})
    period(28)
    rows = (ORDERS["ordered_at"].between(date(1), date(28))).sum()
    assert f"In {rows:,} rows of the orders: dates after data.as_of" in capsys.readouterr().out
