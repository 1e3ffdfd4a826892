"""With snapshots, the analyst saves two exports and moves `period` on."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis import cli
from analysis.samples import grocer
from tests.studies import LENDING, past, present, refusal, write

TODAY, RISK = grocer.customers(2000, 2)


def history(number):
    luck = np.random.default_rng(number).random(2000)
    return grocer.with_outcomes(TODAY, luck < RISK) if number else past()


def period(name, frame, *arguments, code=0, **changes):
    """Today's customers never change, which only `allow` lets pass."""
    changes["data"] = {"allow": "churned"} | changes.get("data", {})
    write(Path(), frame, present(), **{"period": name, "previous": "reports/"} | changes)
    assert cli.main(["analyse", *arguments]) == code


def followed(path):
    summary = json.loads(Path(path, "summary.json").read_bytes())
    return [each["period"] for each in summary["follow_up"]["periods"]]


def test_periods_follow_in_the_order_they_were_run_whatever_their_names(capsys):
    names = ["Q4-2026", "Q1-2027", "Spring", "Autumn"]
    for number, name in enumerate(names):
        period(name, history(number))
        if number == 2:
            Path("reports/Q4-2026/call-list.csv").unlink()  # only the latest is needed
    period("Autumn", history(3), economics={"capacity": 50})
    assert followed("reports/Autumn") == names[:3]
    period("Spring", history(2), code=2)
    assert "a later list than this run" in capsys.readouterr().err
    period("Spring", history(2), "--out", "trial")
    assert followed("trial") == names[:2]


@pytest.mark.parametrize("previous", ["reports/", None])
def test_a_new_history_under_the_old_period_stops_and_a_corrected_one_does_not(previous, capsys):
    period("Q1", past(), previous=previous)
    period("Q1", history(1), "--out", "trial", previous=None)  # which leaves its results cached
    period("Q1", history(1), previous=previous, code=2)
    assert "Move period on" in capsys.readouterr().err
    assert not Path("reports/Q1/superseded").exists()
    period("Q1", past().drop(columns="region"), previous=previous)


def test_a_rest_goes_by_the_days_of_the_lists():
    def ids(name):
        return set(pd.read_csv(f"reports/{name}/call-list.csv").query("action != 'reserve'")["id"])

    rest = {"campaign": {"rest_days": 45}}
    period("Q1", past())  # with no day on record
    for number, day in enumerate(["2027-02-01", "2027-03-01", "2027-04-01"], start=1):
        period(f"Q{number + 1}", history(number), data={"current_date": day}, **rest)
    assert not (ids("Q1") & ids("Q2") or ids("Q2") & ids("Q3") or ids("Q3") & ids("Q4"))
    assert ids("Q1") & ids("Q3") and ids("Q2") & ids("Q4")


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"campaign": {"rest_days": 30}}, "Set data.current_date"),
        ({"campaign": {"rest_days": 30}, "previous": None}, "rest_days needs previous"),
        ({"campaign": {"rest_days": 30}, **LENDING}, "makes no calls"),
        ({"economics": {"save_rate": None}}, "no value for economics.save_rate"),
        ({"economics": {"save_rate": None}, "previous": "."}, "no value for economics.save_rate"),
        ({"period": None}, "period is missing"),
    ],
)
def test_a_setting_that_cannot_work_is_refused(tmp_path, changes, told):
    assert told in refusal(tmp_path, past(), present(), **{"previous": "reports/"} | changes)
