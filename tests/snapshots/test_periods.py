"""A history of several ready-made snapshots."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import cli
from analysis.config.yaml_files import read_yaml
from analysis.customers.split import time_split
from analysis.samples import loans
from tests.prose import prose
from tests.studies import BASE, LENDING, analyse, inputs, past, present, read_list, refusal, run

DATED = {"date": "day", "outcome_days": 30}
START, DAY = np.datetime64("2026-01-01"), np.timedelta64(1, "D")


def snapshots(rates, size=1500):
    return pd.concat(
        past(size, seed, rate=rate).assign(day=START + DAY * 30 * seed)
        for seed, rate in enumerate(rates)
    )


def test_no_model_learns_from_an_outcome_that_was_not_known(tmp_path):
    data = DATED | {"outcome_days": 75}
    history = inputs(tmp_path, snapshots([0.2] * 6, 500), data=data).history
    split, day = time_split(history), history.days("date")
    assert [(day[r.score].min() - day[r.train].max()) for r in split.rounds] == [90] * 3
    assert set(day[split.is_test]) == {day.max()}


def test_steady_periods_add_little_to_the_range_of_a_short_list(tmp_path):
    def width(history, **data):
        found = run(tmp_path, history, data=data, economics={"capacity": 100, "base": 3000})
        return found.forecast.recommended.profit.high - found.forecast.recommended.profit.low

    steady = [
        past(3000, seed, pocket=0, rate=0.08).assign(day=START + DAY * 30 * seed)
        for seed in range(7)
    ]
    assert width(pd.concat(steady), **DATED) < 1.05 * width(past(18_000, pocket=0, rate=0.08))


def test_the_range_is_wider_where_periods_differ(tmp_path):
    def width(rates):
        results = run(tmp_path, snapshots(rates, 3000), data=DATED, economics={"capacity": 900})
        assert "allows for the swing" in prose(results) and results.data.base == 3000
        return results.forecast.recommended.profit.high - results.forecast.recommended.profit.low

    assert width([0.2, 0.1, 0.32, 0.12, 0.3, 0.1, 0.2]) > 1.8 * width([0.2] * 7)
    assert "does not allow for a swing" in prose(run(tmp_path))


def test_a_customer_seen_many_times_counts_once_in_an_interval(tmp_path):
    def width(copies):
        history = pd.concat(past(1500).assign(day=START + DAY * 30 * n) for n in range(copies + 2))
        data = DATED | {"allow": "churned"}
        row = run(tmp_path, history, data=data).models["validation"].loc["logistic"]
        return row["auc_high"] - row["auc_low"]

    assert width(5) == pytest.approx(width(1), rel=0.1)


def test_loans_of_every_day_are_gathered_and_open_ones_left_out(tmp_path):
    history = loans.applications(8000, 1).assign(day=START - DAY * (np.arange(8000) % 1000))
    data = {
        "id": "loan_id",
        "outcome": "defaulted",
        "date": "day",
        "outcome_days": 200,
        "as_of": "2026-01-01",
    }
    results = run(tmp_path, history, data=data, **LENDING)
    assert {each.day for each in results.backtest.index} == {1}
    assert results.data.history.too_recent == 8 * 200
    unripe = history.assign(
        defaulted=history["defaulted"].mask(history["day"] > START - DAY * 150, "no")
    )
    assert "Set data.as_of" in refusal(tmp_path, unripe, data=data | {"as_of": None}, **LENDING)
    assert "takes 900 days" in refusal(
        tmp_path, history, data=data | {"outcome_days": 900}, **LENDING
    )


@pytest.mark.parametrize(
    ("change", "data", "told"),
    [
        (lambda f: f, {}, "data.date"),
        (lambda f: f, {"date": "day"}, "data.outcome_days is missing"),
        (lambda f: pd.concat([f, f[:1]]), DATED, "repeated on one date"),
        (
            lambda f: f.assign(last_order=START + DAY * (np.arange(len(f)) % 90)),
            DATED,
            "later than the row",
        ),
    ],
)
def test_what_would_mislead_is_refused(tmp_path, change, data, told):
    assert told in refusal(tmp_path, change(snapshots([0.2] * 3, 500)), data=data)


def test_a_list_is_followed_up_in_the_snapshot_of_its_own_day(tmp_path):
    history = snapshots([0.2] * 5)
    today = history[history["day"] == START + DAY * 90]
    analyse(
        tmp_path / "a",
        history[history["day"] < START + DAY * 90],
        today.drop(columns="churned"),
        data=DATED,
    )
    later = analyse(
        tmp_path / "b",
        history,
        present(1500, 9).assign(day=START + DAY * 150),
        data=DATED,
        period="Q2",
        previous="../a/out",
    )
    called = today["customer_id"].isin(read_list(tmp_path / "a").query("action == 'call'")["id"])
    assert (
        later["follow_up"]["trials"][0]["called_left"] == (today["churned"][called] == "yes").sum()
    )


def test_init_finds_the_snapshots_and_one_date_is_one_snapshot(tmp_path):
    snapshots([0.2] * 3, 500).to_csv("export.csv", index=False)
    assert cli.main(["init", "export.csv"]) == 0
    data = read_yaml(Path("study.yml"))["data"]
    assert (data["id"], data["date"], data["person"]) == ("customer_id", "day", "")
    dated, plain = run(tmp_path, past().assign(day=START), data=DATED), run(tmp_path, past())
    assert dated.operating_points.equals(plain.operating_points)


@pytest.mark.parametrize(
    "spell", [lambda days: days.dt.strftime("%Y%m"), lambda days: days.dt.to_period("M")]
)
def test_a_month_may_be_six_digits_or_a_period(spell):
    months = [past(1000, n).assign(day=pd.Timestamp(2026, n, 1)) for n in range(1, 5)]
    history = pd.concat(months, ignore_index=True)

    def record(history):
        data = BASE["data"] | DATED | {"history": history, "outcome_days": 28}
        return analysis.run(BASE | {"data": data}).backtest

    pd.testing.assert_frame_equal(
        record(history.assign(day=spell(history["day"]))), record(history)
    )


def members(months=8):
    """Each month's customers. Newcomers take the place of those who leave."""
    random, ids, found = np.random.default_rng(0), np.arange(1000), []
    for month in range(1, months + 1):
        x = random.normal(size=1000).round(3)
        left = random.random(1000) < 1 / (1 + np.exp(2.4 - x))
        columns = {"customer_id": ids, "x": x, "churned": np.where(left, "yes", "no")}
        found.append(pd.DataFrame(columns).assign(day=pd.Timestamp(2026, month, 1)))
        ids = np.where(left, ids + 1000 * 10**month, ids)
    return pd.concat(found[:-1]), found[-1].drop(columns="churned")


def test_last_months_leavers_in_todays_file_stop_the_run(tmp_path):
    history, today = members()
    gone = history[-1000:].query("churned == 'yes'").drop(columns="churned").assign(x=1.5)
    assert "earlier snapshot" in refusal(tmp_path, history, pd.concat([gone, today]), data=DATED)
    redated = history[-1000:].query("churned == 'yes'").assign(day=today["day"].max())
    stale = pd.concat([redated.drop(columns="churned"), today])
    assert "every value unchanged" in refusal(tmp_path, history, stale, data=DATED)
    assert inputs(tmp_path, history, today, data=DATED).facts.base == 1000


def test_an_outcome_that_says_who_has_ever_left_stops_the_run(tmp_path):
    history, _ = members()
    ever = history.assign(churned=history.groupby("customer_id")["churned"].transform("max"))
    assert "who has ever had it" in refusal(tmp_path, ever, data=DATED)


def test_windows_that_overlap_may_mark_one_leaver_twice(tmp_path):
    history, _ = members()
    is_soon = history.groupby("customer_id")["churned"].shift(-1) == "yes"
    history["churned"] = history["churned"].mask(is_soon, "yes")
    assert inputs(tmp_path, history, data=DATED | {"outcome_days": 61}).facts.base == 1000


def test_calls_are_undone_in_each_snapshot_by_the_share_of_its_window_that_they_touched(tmp_path):
    def period(name, count, as_of, **changes):
        data = {"date": "day", "outcome_days": 60, "as_of": as_of, "current_date": as_of}
        study = {"data": data, "campaign": {"control_share": 0}, "period": name} | changes
        analyse(tmp_path / name, snapshots([0.2] * count), present(1500, count), **study)

    period("Q1", 6, "2026-06-30")
    period("Q2", 9, "2026-10-28", previous="../Q1/out")
    scores = pd.read_csv(tmp_path / "Q2" / "out" / "scores.csv")
    called = read_list(tmp_path / "Q1").query("action == 'call'")["id"]
    weights = scores[scores["id"].isin(called)].query("outcome == 1").groupby("date")["weight"]
    # Calls keep 30% of the leavers in their own window, and 15% in one that shares half of it.
    assert list(weights.mean()["2026-05-01":]) == pytest.approx([1, 1 / 0.85, 1 / 0.7, 1 / 0.85, 1])
