"""The ledger, against a count of the orders themselves."""

import json
import re
import shutil

import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from statsmodels.stats.power import NormalIndPower

import analysis
from analysis.report.formats import percent
from tests.charts import assert_no_label_overlaps
from tests.prose import prose
from tests.studies import analyse_dict, of_orders, read_list, shop_orders

ORDERS = shop_orders(3000, days=420)
DAY = pd.Timestamp("2026-08-13")
PRICES = {"capacity": 400, "contact_cost": 1, "offer_cost": 4, "take_up": 0.25}


def study(orders, days, previous=(), data=(), **prices):
    as_of = str((DAY + pd.Timedelta(days=days)).date())
    return of_orders(
        orders,
        {"as_of": as_of, "accept_drift": "orders"} | dict(data),
        PRICES | prices,
        period=f"day {days}",
        previous=[str(each / "out") for each in previous],
        campaign={"control_share": 0.5},
    )


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    folder = tmp_path_factory.mktemp("issued")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        analyse_dict(folder, study(ORDERS, 0))
    return folder


def summary_of(folder):
    return json.loads((folder / "out" / "summary.json").read_bytes())


def with_orders(folder, total, *days):
    """Everyone who was called orders on these days too."""
    called = read_list(folder).query("action == 'call'")["id"]
    rows = (
        {"customer_id": called, "ordered_at": DAY + pd.Timedelta(days=day), "total": total}
        for day in days
    )
    return pd.concat([ORDERS, *map(pd.DataFrame, rows)])


def row_after(days, orders, issued, **changes):
    return analysis.run(study(orders, days, [issued], **changes)).ledger.iloc[0]


def test_the_result_is_the_margin_on_extra_sales_less_the_spend(issued):
    listed, after = read_list(issued).query("action != 'reserve'"), ORDERS["ordered_at"] - DAY

    def per_customer(first, last, how="sum"):
        rows = ORDERS[after.dt.days.between(first, last)]
        return listed["id"].map(rows.groupby("customer_id")["total"].agg(how)).fillna(0)

    usual, risk = per_customer(-223, 0), listed["risk"]
    known = [usual, per_customer(-27, 0), per_customer(-223, 0, "size"), risk, risk * usual]
    columns = pd.concat([1 * (listed["action"] == "call"), *known], axis=1).to_numpy()
    fit = sm.OLS(per_customer(1, 40).to_numpy(), sm.add_constant(columns)).fit()
    row, spent = row_after(40, ORDERS, issued), summary_of(issued)["actions"]["call"]["spent"]
    assert (row["days"], row["closed"], row["spent"]) == (40, False, spent)
    assert list(row[["realised_profit", "realised_profit_low", "realised_profit_high"]]) == approx(
        [0.25 * 400 * each - spent for each in (fit.params[1], *fit.conf_int(0.1)[1])], abs=2
    )


def test_an_order_of_a_cent_is_a_visit_that_earns_nothing_and_real_orders_earn_their_margin(issued):
    plain = row_after(84, ORDERS, issued)
    results = analysis.run(study(with_orders(issued, 0.01, 3), 84, [issued]))
    assert results.ledger["realised_profit"].item() == approx(plain["realised_profit"] + 1, abs=1)
    visits = results.review.follow_up.visits["day 0"]
    assert visits.first_window.low > 20 and visits.later_windows.holds(0)
    assert results.review.follow_up.verdict in ("below", "cannot_tell")
    assert "so go by the sales" in prose(results) and "At that rate" not in prose(results)

    results = analysis.run(study(with_orders(issued, 60, 3, 30, 84, 85), 100, [issued]))
    earned = results.ledger["realised_profit"].item() - plain["realised_profit"]
    assert earned == approx(400 * 3 * 60 * 0.25, abs=1)
    last = results.review.follow_up
    assert last.visits["day 0"].later_windows.low > 20 and last.verdict == "above"
    assert_no_label_overlaps(results)


def test_the_promise_is_for_the_same_days_with_all_of_the_spend(issued):
    first = summary_of(issued)
    margins, spent = first["list"]["promised_margin"], first["actions"]["call"]["spent"]
    whole = first["operating_points"]["recommended"]["profit"]
    assert list(margins) == ["28", "56", "84"] and margins["84"] == approx(whole + spent, abs=1)
    assert 0.3 < margins["28"] / margins["84"] < 0.6
    promised = [row_after(days, ORDERS, issued)["promised_profit"] for days in (28, 42, 120)]
    halfway = (margins["28"] + margins["56"]) / 2
    assert promised == approx([margins["28"] - spent, halfway - spent, whole], abs=1.5)


def test_an_offer_costs_the_same_whether_or_not_the_log_has_deducted_it(issued, tmp_path):
    called = read_list(issued).query("action == 'call'")["id"]
    sheet = tmp_path / "back.csv"
    pd.DataFrame({"id": called, "result": "took the offer"}).to_csv(sheet, index=False)
    gross, net = (
        row_after(84, with_orders(issued, total, 3), issued, data=data | {"call_results": sheet})
        for total, data in ((50, {}), (46, {"net_of_offers": True}))
    )
    assert gross["spent"] == net["spent"] == 400 * (1 + 4)
    assert net["realised_profit"] == approx(gross["realised_profit"], abs=1)


def test_a_closed_row_changes_by_its_own_late_sheet_and_by_nothing_else(issued, tmp_path):
    first = shutil.copytree(issued, tmp_path / "0")
    second, third = tmp_path / "1", tmp_path / "2"
    (closed,) = analyse_dict(second, study(ORDERS, 84, [first]))["follow_up"]["periods"]
    assert closed["closed"] and not closed["spent_by_sheet"]

    def sheet(folder, dialled):
        ids = read_list(folder).query("action == 'call'")["id"]
        results = (["took the offer"] * 10 + ["reached"] * (dialled - 10) + [""] * 400)[: len(ids)]
        pd.DataFrame({"id": ids, "result": results}).to_csv(folder / "back.csv", index=False)
        return {"call_results": str(folder / "back.csv")}

    restated, prices = ORDERS.assign(total=ORDERS["total"] * 2), {"margin": 0.4, "contact_cost": 3}
    changed = study(restated, 112, [first, second], sheet(second, 300), **prices)
    same, newer = analyse_dict(third, changed)["follow_up"]["periods"]
    assert same == closed and (newer["spent"], newer["closed"]) == (340, False)

    late = study(ORDERS, 140, [first, second, third], sheet(first, 100), **prices)
    found = analyse_dict(tmp_path / "3", late)["follow_up"]
    rows = pd.DataFrame(found["periods"])
    assert list(rows["spent"][:2]) == [140, 340] and list(rows["days"]) == [84, 56, 28]
    assert list(rows["spent_by_sheet"]) == [True, True, False]
    assert rows["extra_margin"][0] == closed["extra_margin"] == rows["realised_profit"][0] + 140
    for key in ("promised_profit", "realised_profit", "spent"):
        assert found["total"][key] == rows[key].sum()
    widths = rows["realised_profit_high"] - rows["realised_profit"]
    width = found["total"]["realised_profit_high"] - found["total"]["realised_profit"]
    assert width**2 == approx((widths**2).sum(), rel=0.01)
    text = prose(analysis.run(late))
    assert "€140 (sheet)" in text and "Open: 56 of 84 days" in text
    assert text.index("The programme so far") < text.index("Track record")

    shorter = ORDERS[ORDERS["ordered_at"] > DAY - pd.Timedelta(days=5)]
    rolling = study(shorter, 140, [first, second], margin=None, customer_value=100, horizon_days=28)
    assert analyse_dict(tmp_path / "4", rolling)["follow_up"]["periods"][0] == closed


def test_page_one_s_headline_says_when_the_ledger_rejects_the_promises(issued):
    called = read_list(issued).query("action == 'call'")["id"]
    is_hit = ORDERS["customer_id"].isin(called) & (ORDERS["ordered_at"] > DAY)
    smaller = ORDERS.assign(total=ORDERS["total"].mask(is_hit, ORDERS["total"] * 0.6))
    early, closed = (
        prose(analysis.run(study(smaller, days, [issued])), "sections/_decision.qmd")
        for days in (28, 84)
    )
    assert early.count("## ") == closed.count("## ") == 1
    assert "## Earlier lists fell short" in early and "## Stop and review" in closed


def test_without_a_margin_the_result_is_said_to_be_at_the_stated_value(tmp_path):
    stated = {"margin": None, "customer_value": 200}
    analyse_dict(tmp_path, study(ORDERS, 0, data={"amount": None}, **stated))
    results = analysis.run(study(ORDERS, 60, [tmp_path], {"amount": None}, **stated))
    page = prose(results, "sections/_decision.qmd")
    assert "at the stated value" in page and results.ledger["closed"].item()
    assert results.review.follow_up.visits["day 0"].later_windows is not None


def test_a_list_with_a_margin_waits_while_the_export_has_no_amounts(issued, tmp_path):
    stated = {"margin": None, "customer_value": 200}
    without = analyse_dict(tmp_path, study(ORDERS, 90, [issued], {"amount": None}, **stated))
    (row,) = without["follow_up"]["periods"]
    assert (row["closed"], row["realised_profit"]) == (False, None)
    later = analysis.run(study(ORDERS, 120, [issued, tmp_path])).ledger.iloc[0]
    assert later["realised_profit"] == row_after(84, ORDERS, issued)["realised_profit"]


def test_a_sheet_that_comes_back_before_the_window_closes_is_remembered(issued, tmp_path):
    called = read_list(issued).query("action == 'call'")["id"][:320]
    pd.DataFrame({"id": called, "result": "reached"}).to_csv("back.csv", index=False)
    analyse_dict(tmp_path, study(ORDERS, 21, [issued], {"call_results": "back.csv"}))
    row = analysis.run(study(ORDERS, 30, [issued, tmp_path])).ledger.iloc[0]
    assert (row["spent"], row["spent_by_sheet"]) == (320, True)


def test_calls_after_which_everybody_ordered_are_still_undone(issued):
    plain, busy = (row_after(28, e, issued) for e in (ORDERS, with_orders(issued, 0.01, 3)))
    assert busy["outcome_rate"] == approx(plain["outcome_rate"], rel=0.15)


def test_the_periods_to_settle_it_follow_from_the_noise_that_the_list_then_shows(issued):
    row, foreseen = row_after(84, ORDERS, issued), summary_of(issued)["periods_to_settle"]
    error = (row["realised_profit_high"] - row["realised_profit"]) / 1.645
    power = NormalIndPower().solve_power(
        (row["promised_profit"] + row["spent"]) / error, None, 0.05, 0.8, 0, "larger"
    )
    assert foreseen["as_planned"] == approx(power, rel=0.3)


def test_without_a_sheet_the_planned_offers_are_what_is_added_back(issued):
    row = row_after(28, ORDERS, issued, data={"net_of_offers": True})
    assert row["offers_in_margin"] == approx(0.25 * (row["spent"] - 400))


def test_a_list_in_the_ledger_gets_no_second_verdict_from_the_replay(issued):
    results = analysis.run(study(ORDERS, 56, [issued]))
    replayed = results.backtest.query("contacts > 0")
    record = prose(results, "sections/_track-record.qmd")
    promised = summary_of(issued)["operating_points"]["recommended"]["profit"]
    whole = re.search(r"For all its 84 days, it promised €([\d,]+)", prose(results))
    assert int(whole[1].replace(",", "")) == approx(promised, rel=0.05)
    assert DAY.date() in replayed.index and "13 Aug 2026" not in record and "10 Sep 2026" in record
    assert "leaves 1 period with a real list to the ledger" in record
    shown = replayed["outcome_rate"].drop(DAY.date())
    ends = (percent(each) for each in (shown.min(), shown.max()))
    assert "ran from {} to {}.".format(*ends) in record
    counts = re.findall(r"(\d+) (?:past )?periods?\b", record)
    assert sum(map(int, counts)) == results.backtest["model"].count()
