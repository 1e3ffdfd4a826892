"""The day that a file describes."""

from datetime import date

import numpy as np
import pandas as pd
import pytest

from analysis.sources.snapshots.ages import snapshot_day
from tests.studies import analyse, past, present, read_list, refusal, run

DAY = date(2026, 9, 30)
NUMBER = (DAY - date(1970, 1, 1)).days


def before(size=400, span=90):
    return NUMBER - np.resize(np.arange(span), size).astype(float)


@pytest.mark.parametrize("slip", [2, 9, 40, 335, 3000])
def test_no_cell_moves_the_day(slip):
    for name in ("last_order_date", "joined", "d"):
        days = before()
        days[17] = NUMBER + slip
        assert snapshot_day({name: days}) == DAY


def test_what_lies_ahead_or_long_ago_does_not_set_the_day():
    others = {"contract_end": before() + 365, "term": before() + 200, "birth_date": before() - 9000}
    assert snapshot_day({"last_order": before(), "signup": before() - 400} | others) == DAY
    preordered = np.concatenate([before(4000), before(80, 20) + 150])
    assert snapshot_day({"order_date": preordered}) == DAY


@pytest.mark.parametrize(
    "dates",
    [
        {"contract_end": before()},
        {"birth_date": before()},
        {"d1": before(), "d2": before() - 200},
        {"last_order": before(), "start": before() + 200},
        {"last_complaint": before(12)},
        {"d": before() + 20_000},
    ],
)
def test_a_day_that_cannot_be_told_is_not_guessed(dates):
    assert snapshot_day(dates) is None


def dated(frame, day, name):
    """The riskier a customer, the longer ago."""
    ago = pd.to_timedelta(frame["days_since_last_order"] - 3, "D")
    return frame.drop(columns="days_since_last_order").assign(**{name: pd.Timestamp(day) - ago})


def test_with_no_day_the_run_stops_until_it_is_stated(tmp_path):
    files = dated(past(), "2027-09-30", "renewal"), dated(present(), "2027-12-31", "renewal")
    assert "Set data.history_date" in refusal(tmp_path, *files)
    days = {"history_date": "2026-09-30"}
    assert "Set data.current_date" in refusal(tmp_path, *files, data=days)
    analyse(tmp_path, *files, data=days | {"current_date": "2026-12-31"})
    said = read_list(tmp_path).merge(files[1], left_on="id", right_on="customer_id")
    said = said[said["reason_3"].str.startswith("renewal")].iloc[0]
    ahead = (said["renewal"] - pd.Timestamp("2026-12-31")).days
    assert said["reason_3"].startswith(f"renewal is {ahead} days ahead")


def test_a_stated_day_left_from_last_quarter_stops_the_run(tmp_path):
    history = dated(past(), "2026-12-31", "last_order")
    stale = {"history_date": "2026-09-30"}
    assert "Move data.history_date on" in refusal(tmp_path, history, data=stale)
    analyse(tmp_path, history, data=stale | {"allow": ["last_order"]})


def test_birthdays_alone_are_used_but_never_told_as_ages(tmp_path):
    files = (dated(each, "2001-07-19", "birth_date") for each in (past(), present()))
    results = run(tmp_path, *files, models=["logistic"])
    reasons = pd.concat([results.call_list[f"reason_{n}"] for n in (1, 2, 3)])
    assert set(reasons[reasons.str.startswith("birth")]) == {
        "birth date is in 2001 (typically 2001)"
    }
    assert results.data.history.snapshot is None and not results.drift
