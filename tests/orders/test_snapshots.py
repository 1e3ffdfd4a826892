"""Nothing that happened after a day may reach what is said of that day."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import analysis
from analysis.decision import choice
from analysis.models.values import Loss
from analysis.report.facts import facts
from analysis.samples.orders import Shop
from analysis.settings import validate
from analysis.sources.orders import snapshots
from analysis.sources.orders.values import MeasuredValues
from benchmarks.shops import true_loss
from tests.prose import prose
from tests.studies import analyse_dict, figures_of, of_orders, public, shop_orders, source_of

ORDERS = shop_orders()
REAL = {"accept_drift": "orders"}
PROMISE = ["model", "contacts", "promised_profit", "profit_low", "profit_high"]


def history(orders):
    frame = source_of(validate(of_orders(orders, REAL), "test", Path())).history.frame
    return frame.assign(date=pd.to_datetime(frame["date"], unit="D")).set_index(["date", "id"])


def changed_after(day, seed):
    """Later orders are dropped, repriced and given to others, newcomers among them."""
    random, later = np.random.default_rng(seed), ORDERS[ORDERS["ordered_at"] > day]
    later = later.sample(frac=0.8, random_state=seed)
    ids = later["customer_id"].where(random.random(len(later)) < 0.98, f"new {seed}")
    later = later.assign(customer_id=ids, total=random.uniform(1, 900, len(later)).round(2))
    return pd.concat([ORDERS[ORDERS["ordered_at"] <= day], later])


@pytest.fixture(scope="module")
def results():
    return analysis.run(of_orders(ORDERS))


def test_a_snapshot_is_what_a_slow_look_at_the_orders_gives():
    day = pd.Timestamp("2026-10-08")
    found = history(ORDERS).loc[day]
    ago = ORDERS.assign(ago=(day - ORDERS["ordered_at"]).dt.days)
    recent = ago[ago["ago"].between(0, 27)].groupby("customer_id")
    assert sorted(found.index) == list(recent.groups)
    stayed = set(ago["customer_id"][ago["ago"].between(-28, -1)])
    assert list(found["outcome"]) == [each not in stayed for each in found.index]
    expected = {
        "days_since_last_order": recent["ago"].min(),
        "orders_in_28_days": recent.size(),
        "spend_in_28_days": recent["total"].sum(),
    }
    for name, values in expected.items():
        assert found[f"feature.{name}"].to_numpy() == pytest.approx(values[found.index].to_numpy())


@pytest.mark.parametrize(("day", "seed"), [("2026-06-18", 0), ("2026-09-10", 1), ("2026-11-05", 2)])
def test_no_later_order_changes_a_feature_or_a_promise(results, day, seed):
    other = changed_after(day, seed)
    ours, theirs = (
        history(each).filter(like="feature.").sort_index()[:day] for each in (ORDERS, other)
    )
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)
    ours, theirs = (
        each.backtest[PROMISE][: pd.Timestamp(day).date()]
        for each in (results, analysis.run(of_orders(other, REAL)))
    )
    pd.testing.assert_frame_equal(ours, theirs, check_exact=True)


def test_orders_after_as_of_change_nothing(tmp_path):
    cut, spoilt = ORDERS[ORDERS["ordered_at"] <= "2026-11-20"], changed_after("2026-11-20", 0)
    spoilt["total"] = spoilt["total"].astype(str).mask(spoilt["ordered_at"] > "2026-12-01", "oops")
    first = analyse_dict(tmp_path / "a", of_orders(cut))
    second = analyse_dict(tmp_path / "b", of_orders(spoilt, {"as_of": "2026-11-20"}))
    assert figures_of(first) == figures_of(second) and first["list"] == second["list"]


def test_a_past_promise_is_that_of_a_run_on_its_day_and_is_priced_by_who_left(results):
    day = results.backtest.index[-1]
    row, then = results.backtest.loc[day], analysis.run(of_orders(ORDERS, {"as_of": day}))
    assert row["promised_profit"] == pytest.approx(then.forecast.recommended.profit.value)
    listed = then.call_list.query("action != 'reserve'")
    stayed = ORDERS["customer_id"][ORDERS["ordered_at"] > pd.Timestamp(day)]
    saved = 0.3 * listed["value"][~listed["id"].isin(stayed)].sum()
    assert row["profit"] == pytest.approx(saved * 60 / len(listed) - 60 * 2)
    scored = results.scores[results.scores["date"] == str(day)]
    assert row["auc"] == pytest.approx(roc_auc_score(scored["outcome"], scored[row["model"]]))


@pytest.mark.parametrize(("control_share", "listed"), [(0, 60), (0.1, 67)])
def test_the_recency_rule_makes_as_many_calls_to_those_away_longest(control_share, listed):
    prices = {"margin": None, "customer_value": 200}
    campaign = {"control_share": control_share}
    results = analysis.run(of_orders(ORDERS, economics=prices, campaign=campaign))
    row, last = results.backtest.iloc[-1], results.scores.query("part == 'test'")
    edge = last["recency"].nlargest(listed).min()
    above, tied = (
        last["outcome"][each] for each in (last["recency"] > edge, last["recency"] == edge)
    )
    leavers = above.sum() + tied.mean() * (listed - len(above))
    assert row["recency_rule_profit"] == pytest.approx((60 * leavers / listed - 2) * 60)


def test_a_promise_that_could_not_have_been_made_is_null(tmp_path):
    rows = analyse_dict(tmp_path, of_orders(ORDERS))["backtest"]
    assert [each["auc"] is None for each in rows[:2]] == [True, False]
    assert [each["promised_profit"] is None for each in rows[:4]] == [True, True, True, False]


def test_the_measured_loss_is_near_the_truth():
    shop = Shop.of(2500, seed=3, days=400)
    orders = shop.orders(3)
    results = analysis.run(of_orders(orders, economics={"horizon_days": 168}))
    leavers = results.scores.query("outcome == 1 and date <= '2026-07-16'")
    assert results.loss.margin == pytest.approx(true_loss(shop, orders, leavers, 3).mean(), rel=0.2)


def test_a_sample_of_the_past_still_counts_every_customer(results, monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_ROWS", 3000)
    sampled = analysis.run(of_orders(ORDERS))
    assert len(sampled.scores) < 3000 and sampled.data.base == results.data.base
    assert list(sampled.backtest["customers"]) == list(results.backtest["customers"])


def test_the_first_reason_is_the_customers_own_rhythm(results):
    first = results.call_list.query("reason_1.str.startswith('Usually')").iloc[0]
    days = ORDERS["ordered_at"][ORDERS["customer_id"] == first["id"]]
    days = days[days > pd.Timestamp("2026-12-31") - pd.Timedelta(days=224)]
    gap, since = days.diff().dt.days.mean(), (pd.Timestamp("2026-12-31") - days.max()).days
    assert (
        first["reason_1"] == f"Usually orders every {gap:.0f} days; the last was {since} days ago"
    )


def test_the_last_order_is_a_reason_only_for_someone_who_is_late():
    said = analysis.run(of_orders(ORDERS, economics={"capacity": 600, "contact_cost": 0})).call_list
    late = (
        said["reason_1"].str.extract(r"every (\d+) days; the last was (\d+)").dropna().astype(int)
    )
    assert len(late) > 20 and (late[1] > late[0]).all()
    assert said["reason_1"].str.contains("Not late, but").any()
    assert not said["reason_1"].str.contains("day of this list").any()


def test_a_trait_of_the_orders_is_in_plain_words_and_true_of_the_log(results):
    text = prose(results, "sections/_who.qmd")
    assert "“" not in text and "They " in text
    days = int(re.search(r"last order was at least (\d+) days ago", text)[1])
    listed = results.call_list.query("action != 'reserve'")["id"]
    last = ORDERS.groupby("customer_id")["ordered_at"].max()[listed]
    share = ((pd.Timestamp("2026-12-31") - last).dt.days >= days).mean()
    assert f"{days} days ago | {share:.0%}" in text


def test_when_no_call_pays_the_report_gives_the_cost_at_which_one_would(monkeypatch):
    monkeypatch.setattr(choice, "pick", lambda models: ("logistic", ("logistic",)))  # at any cost
    text = prose(analysis.run(of_orders(ORDERS, economics={"contact_cost": 500})))
    assert "Call nobody" in text and "would have called nobody" in text
    cost = float(text.partition("at a cost below €")[2].split()[0])
    lists = (
        analysis.run(of_orders(ORDERS, economics={"contact_cost": cost * each})).call_list
        for each in (0.99, 1.01)
    )
    assert [len(each) > 0 for each in lists] == [True, False]


@pytest.mark.parametrize(
    ("file", "columns", "lapse_days", "as_of", "blend"),
    [
        (
            "journey-transactions.parquet",
            "household_id transaction_timestamp sales_value",
            28,
            "2017-12-31",
            0.851,
        ),
        (
            "online-retail-orders.csv",
            "customer_id invoice_date order_revenue",
            91,
            "2011-12-08",
            0.774,
        ),
    ],
)
def test_the_public_logs_rank_about_as_well_as_the_reference(
    file, columns, lapse_days, as_of, blend
):
    data = dict(zip(["id", "date", "amount"], columns.split(), strict=True), lapse_days=lapse_days)
    results = analysis.run(of_orders(public(file), data, {"horizon_days": None}, models=None))
    assert str(results.data.orders.as_of) == as_of
    assert results.backtest["auc"].tail(6).mean() >= blend - 0.01


def test_a_few_refunds_lower_the_values_a_little():
    refunds = ORDERS.sample(frac=0.06, random_state=0).assign(total=lambda f: -f["total"])
    clean, refunded = (
        analysis.run(of_orders(each, {"as_of": "2026-08-01"})).scores["value"]
        for each in (ORDERS, pd.concat([ORDERS, refunds]))
    )
    assert 0.8 < refunded.nlargest(100).mean() / clean.nlargest(100).mean() < 1.15
    assert np.corrcoef(clean, refunded)[0, 1] > 0.8


def test_a_weekly_buyer_is_worth_the_margin_on_the_baskets_of_the_horizon():
    # Each month has four baskets of 40, and 4% leave for good as it begins. So one who stays spends
    # 160 * (1 + 0.96 + 0.92) = 461 in three months, and a quarter of that is margin.
    random, count = np.random.default_rng(0), 1500
    days = random.integers(7, size=(count, 1)) + 7 * np.arange(48)
    who, week = np.nonzero(np.arange(48) < 4 * random.geometric(0.04, (count, 1)))
    dates = pd.Timestamp("2026-01-01") + pd.to_timedelta(days[who, week], unit="D")
    orders = pd.DataFrame({"customer_id": who + 1000, "ordered_at": dates, "total": 40})
    results = analysis.run(of_orders(orders))
    assert results.scores["value"].mean() == pytest.approx(115, rel=0.02)


def test_doubt_about_the_loss_widens_the_range_and_is_printed(monkeypatch):
    def with_error(error):
        monkeypatch.setattr(MeasuredValues, "loss", Loss(500, 0, 100, 100, error, 84))
        return analysis.run(of_orders(ORDERS))

    sure, unsure = with_error(0), with_error(0.3)
    ranges = [each.forecast.recommended.profit for each in (sure, unsure)]
    narrow, wide = ((each.high - each.low) / 3.29 for each in ranges)
    saved = ranges[0].value + 2 * sure.forecast.recommended.contacts
    assert np.sqrt(wide**2 - narrow**2) == pytest.approx(0.3 * saved, rel=0.2)
    assert facts(unsure)["mean_loss_range"] == "€51 to €149"
