"""A log is held against its own past."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import analysis
from analysis.samples.orders import Shop
from analysis.sources.orders.calendar import Calendar
from tests.orders.shops import AGO, CLEAN, DAY, NUMBER, assert_same_customers, read, stop, study
from tests.prose import prose
from tests.studies import analyse_dict, of_orders, shop_orders

LUCK = np.random.default_rng(0).random(len(CLEAN))
IS_REGULAR = CLEAN.groupby("customer_id")["total"].transform("size") >= 20
SHUT = CLEAN[~AGO.between(4, 16)]


def renamed(is_new):
    return CLEAN.assign(customer_id=CLEAN["customer_id"].mask(is_new, "N" + CLEAN["customer_id"]))


def times(factor, on):
    return CLEAN.assign(total=CLEAN["total"] * np.where(on, factor, 1))


@pytest.fixture(scope="module")
def clean():
    return study(CLEAN)


@pytest.mark.parametrize(
    ("orders", "told"),
    [
        (SHUT, "skip_days: [2026-12-15 to 2026-12-27]"),
        (CLEAN[~AGO.between(6, 29) | (LUCK < 0.05)], "skip_days: [2026-12-02 to 2026-12-25]"),
        (CLEAN[~(IS_REGULAR & (NUMBER % 3 == 0) & (AGO < 18))], "its usual buyers"),
        (CLEAN[(AGO >= 18) | (LUCK < 0.4)], "its usual buyers"),
        (renamed(AGO < 20), "ids changed"),
        (renamed((AGO < 20) & (NUMBER % 4 == 0)), "ids changed"),
        (renamed(AGO < 120), "ids changed"),
        (times(10, AGO < 20), "sales per buyer"),
        (times(10, AGO < 150), "another unit"),
        (CLEAN[(AGO >= 100) | (LUCK < 0.2)], "orders are missing"),
    ],
    ids=range(10),
)
def test_days_that_would_change_the_decision_stop_the_run(orders, told):
    said = stop(orders)
    assert told in said and "data.accept_drift" in said
    assert "accepted them as real" in prose(study(orders, accept_drift="orders"))


def test_skipped_days_are_as_if_they_had_never_been():
    """Put 13 empty days into the log, by moving all before them back."""
    stretched = CLEAN.assign(ordered_at=CLEAN["ordered_at"] - DAY * (13 * (AGO >= 4)))
    found, right = study(stretched, skip_days="2026-12-15 to 2026-12-27"), study(CLEAN)
    columns = ["id", "risk", "value", "action"]
    pd.testing.assert_frame_equal(found.call_list[columns], right.call_list[columns])
    assert found.backtest["profit"].sum() == approx(right.backtest["profit"].sum())
    assert found.backtest.index[-1] == date(2026, 11, 20) and "skips 13 days" in prose(found)

    first = found.call_list.iloc[0]
    away = pd.Timestamp("2026-12-31") - stretched["ordered_at"][CLEAN["customer_id"] == first["id"]]
    assert f"was {away.min().days} days ago" in first["reason_1"]


def test_a_calendar_counts_as_a_list_of_the_open_days_does():
    random = np.random.default_rng(0)
    for _ in range(20):
        skipped = random.choice(np.arange(1, 60), 25, replace=False)
        calendar, days = Calendar().skipping(skipped), np.setdiff1d(np.arange(80), skipped)
        assert list(calendar.day(np.arange(len(days)))) == list(days)
        assert list(calendar.tick(np.arange(80))) == [(days <= d).sum() - 1 for d in range(80)]


def test_a_list_stays_open_while_the_shop_is_shut(tmp_path):
    analyse_dict(tmp_path / "a", of_orders(SHUT, {"as_of": "2026-12-01"}))
    data = {"skip_days": ["2026-12-15 to 2026-12-27"]}
    later = analyse_dict(tmp_path / "b", of_orders(SHUT, data, period="Q2", previous="../a/out"))
    assert later["open_lists"] == {"Q1": "2027-01-11"}


def test_a_long_closure_is_skipped_once_it_is_named_or_allowed():
    orders = CLEAN[CLEAN["ordered_at"].dt.month != 10]
    assert "skip_days: [2026-10-01 to 2026-10-31]" in stop(orders)
    found = (
        read(orders, **each).history.frame
        for each in ({"skip_days": "2026-10-01 to 2026-10-31"}, {"allow": "ordered_at"})
    )
    pd.testing.assert_frame_equal(*found)


@pytest.mark.parametrize(
    "orders",
    [
        CLEAN[~AGO.between(88, 101)],
        CLEAN[~AGO.between(60, 90) | (LUCK < 0.05)],
        CLEAN[(AGO >= 120) | (NUMBER % 3 > 0)],
        times(20, AGO.between(100, 120)),
    ],
    ids=["shut", "thin", "a third gone for good", "another unit"],
)
def test_an_unusual_stretch_further_back_teaches_nothing(clean, orders):
    found = study(orders)
    assert found.backtest["outcome_rate"].max() < clean.backtest["outcome_rate"].max() + 0.04
    assert found.loss.margin == approx(clean.loss.margin, rel=0.15)
    assert "unlike the rest of the log" in prose(found)


def test_a_few_odd_days_that_change_little_are_only_noted():
    found = study(CLEAN[~AGO.between(20, 23)])
    assert [(each.fate, each.first) for each in found.data.orders.unusual] == [
        ("recent", date(2026, 12, 8))
    ]


def test_a_season_that_the_log_has_seen_is_no_fault():
    orders = shop_orders(700, days=600)
    ago = (orders["ordered_at"].max() - orders["ordered_at"]).dt.days
    is_quiet = np.random.default_rng(0).random(len(orders)) < 0.6
    assert study(orders[~(is_quiet & (ago % 364 < 20))]).data.orders.unusual == ()
    assert "its usual buyers" in stop(orders[~(is_quiet & (ago < 20))])


def test_an_end_to_newcomers_is_no_fault():
    """As in a log of one cohort, most of whom order only once."""
    once = CLEAN[AGO > 240].sample(frac=2, replace=True, random_state=0).reset_index(drop=True)
    once = once.assign(customer_id="G" + once.index.astype(str))
    assert read(pd.concat([CLEAN, once]).drop(columns="order_id")).facts.orders.unusual == ()


@pytest.mark.parametrize("seed", range(6))
def test_a_strong_season_is_not_unusual(seed):
    orders = Shop.of(1500, seed, season=1.5, peak=60 * seed).orders(seed)
    assert read(orders).facts.orders.unusual == ()


def test_orders_dated_after_the_export_are_left_out_or_stop_it():
    def ahead(count, days):
        dates = CLEAN["ordered_at"].max() + DAY * (np.arange(count) % days + 1)
        return pd.concat(
            [CLEAN, CLEAN[:count].assign(ordered_at=dates, order_id=-np.arange(count))]
        )

    assert_same_customers(read(ahead(40, 40)))
    assert "data.as_of" in stop(ahead(300, 60))
    assert_same_customers(read(ahead(300, 60), as_of="2026-12-31"))


def test_a_log_by_the_month_needs_a_lapse_of_a_month():
    orders = shop_orders(1000, days=900)
    orders["ordered_at"] = orders["ordered_at"].dt.strftime("%Y%m").astype(int)
    assert "set data.lapse_days to 31" in stop(orders)
    found = study(orders, lapse_days=31).data.orders
    assert (found.as_of, found.unusual) == (date(2026, 12, 1), ())


@pytest.mark.parametrize("days", ["2026-10-13 to 2026-10-01", "October", "2026-10-01 - 2026-10-13"])
def test_days_to_skip_must_be_a_run_of_days(days):
    with pytest.raises(analysis.InputError, match="no run of days"):
        read(CLEAN, skip_days=[days])


def test_page_one_says_that_an_unusual_end_was_accepted(clean):
    pages = (
        prose(e, "sections/_decision.qmd") for e in (study(SHUT, accept_drift="orders"), clean)
    )
    assert ["latest orders are unlike" in each for each in pages] == [True, False]


@pytest.mark.parametrize("peak", range(0, 360, 60))
def test_a_first_years_slow_season_is_no_fault(peak):
    share = (1 + 0.6 * np.cos(2 * np.pi * (AGO - peak) / 365)) / 1.6
    assert read(CLEAN[share > LUCK]).facts.orders.unusual == ()


def test_a_rush_of_real_newcomers_is_no_change_of_ids():
    new = CLEAN[AGO.between(100, 113)][::6].assign(customer_id=lambda f: "G" + f.index.astype(str))
    found = read(pd.concat([CLEAN, new]).drop(columns="order_id")).facts.orders.unusual
    assert {each.fate for each in found} == {"unlearnt"}


@pytest.mark.parametrize("seed", range(6))
def test_no_season_hides_a_third_of_the_regulars_going(seed):
    orders = Shop.of(3000, seed, days=400, season=1.5, peak=60 * seed).orders(seed)
    is_regular = orders.groupby("customer_id")["total"].transform("size") >= 25
    is_gone = is_regular & (orders["customer_id"].str[1:].astype(int) % 3 == 0)
    found = read(orders[~(is_gone & (orders["ordered_at"] > "2026-12-13"))]).facts.orders.unusual
    assert [each.fate for each in found] == ["recent"]


def test_newcomers_who_waited_out_a_closure_are_no_new_ids():
    orders = shop_orders(8000, days=250)
    orders = orders[~orders["ordered_at"].between("2026-09-01", "2026-10-05")]
    assert read(orders, skip_days="2026-09-01 to 2026-10-05").facts.orders.unusual == ()


def test_days_skipped_after_a_list_went_out_lose_none_of_it(tmp_path):
    first = analyse_dict(tmp_path / "a", of_orders(CLEAN, {"as_of": "2026-11-01"}))["list"]
    data = {"skip_days": ["2026-10-05 to 2026-10-25"]}
    later = analyse_dict(tmp_path / "b", of_orders(CLEAN, data, period="Q2", previous="../a/out"))
    assert later["follow_up"]["trials"][0]["called"] == first["contacts"]
