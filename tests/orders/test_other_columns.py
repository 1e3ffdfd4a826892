"""An order id, a status or a currency changes what a row means."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.orders.shops import AGO, CLEAN, DAY, NUMBER, as_lines, assert_same_customers, read, stop

LINES = as_lines(CLEAN)
OWN = LINES.drop(columns="total").rename(columns={"amount": "total"})
OVERLAP = CLEAN["order_id"][AGO.between(100, 140)]
HERE_AND_THERE = CLEAN["order_id"].sample(frac=0.1, random_state=0)
VOID = CLEAN.sample(frac=0.15, random_state=1).assign(
    order_id=lambda f: f["order_id"] + 10**6,
    ordered_at=lambda f: (f["ordered_at"] + 9 * DAY).clip(upper=CLEAN["ordered_at"].max()),
)


def again(rows, orders, times=1):
    return pd.concat([rows, *[rows[rows["order_id"].isin(orders)]] * times])


REPEATS = {
    "a total on each line": LINES.drop(columns="amount"),
    "a total on each line, shuffled": LINES.drop(columns="amount").sample(frac=1, random_state=0),
    "overlapping exports": again(CLEAN, OVERLAP),
    "overlapping exports of lines": again(OWN, OVERLAP),
    "three of them": again(OWN, OVERLAP, 2),
    "orders twice, here and there": again(CLEAN, HERE_AND_THERE),
    "a row for each event": pd.concat(
        [CLEAN, CLEAN[AGO >= 2].assign(ordered_at=lambda f: f["ordered_at"] + 2 * DAY)]
    ),
    "the last days twice": again(CLEAN, CLEAN["order_id"][AGO < 3]),
}


@pytest.mark.parametrize("fault", REPEATS)
def test_repeats_stop_the_run_until_the_order_id_is_named(fault):
    assert 'data.order_id to "order_id"' in stop(REPEATS[fault])
    found = read(REPEATS[fault], order_id="order_id")
    assert_same_customers(found)
    totals = found.facts.orders.notes.totals
    assert (totals.orders, totals.sales) == (len(CLEAN), approx(CLEAN["total"].sum()))


def test_repeats_are_found_with_no_order_id_or_an_oddly_named_one():
    lines = REPEATS["a total on each line"]
    assert 'data.order_id to "doc"' in stop(lines.rename(columns={"order_id": "doc"}))
    assert 'name "ordered_at" there' in stop(lines.drop(columns="order_id"))
    assert_same_customers(read(lines.drop(columns="order_id"), order_id="ordered_at"))
    assert read(lines, allow="total").facts.orders.notes.totals.sales == approx(
        lines["total"].sum()
    )


def test_an_order_of_several_lines_counts_once_wherever_it_is_twice():
    several = OWN["order_id"][OWN["order_id"].duplicated()].sample(500, random_state=0)
    assert_same_customers(read(again(OWN, several), order_id="order_id"))


@pytest.mark.parametrize("data", [{}, {"order_id": "order_id"}])
@pytest.mark.parametrize("rows", [OWN, CLEAN], ids=["lines", "orders"])
def test_two_like_lines_in_one_order_are_real(rows, data):
    halves = rows.assign(total=rows["total"] / 2)[::7]
    assert_same_customers(read(pd.concat([rows.drop(halves.index), halves, halves]), **data))


def test_a_shop_with_one_price_may_sell_twice_in_a_day():
    tickets = pd.concat([CLEAN, CLEAN[::10]]).assign(total=9.5).drop(columns="order_id")
    assert read(tickets).facts.orders.notes.totals.sales == 9.5 * len(tickets)


def test_a_refund_under_its_orders_id_is_no_repeat():
    refunds = CLEAN[::20].assign(total=lambda f: -f["total"], status="refunded")
    found = read(pd.concat([CLEAN.assign(status="paid"), refunds]), order_id="order_id")
    assert found.facts.orders.notes.totals.sales == approx(
        CLEAN["total"].sum() + refunds["total"].sum()
    )


@pytest.mark.parametrize(
    ("column", "good", "bad", "keep"),
    [
        ("status", "Paid", "Cancelled", "paid"),
        ("Estado", "entregado", "anulado", "Entregado"),
        ("what", "done", "payment_failed", "done"),
        ("order_status", 1, 4, 1),
        ("is_cancelled", False, True, False),
        ("is_paid", "yes", "no", "yes"),
        ("Cancelled at", "", "2026-05-01", ""),
    ],
)
@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_orders_that_did_not_go_through_stop_it_until_left_out(column, good, bad, keep, ending):
    orders = pd.concat([CLEAN.assign(**{column: good}), VOID.assign(**{column: bad})])
    getattr(orders, f"to_{ending}")(f"orders.{ending}", index=False)
    assert f"data.keep: {{{column}: " in stop(f"orders.{ending}")
    assert_same_customers(read(f"orders.{ending}", keep={column: keep}))
    assert read(f"orders.{ending}", allow=column).facts.orders.notes.totals.orders == len(orders)


def test_a_status_on_an_orders_first_line_is_that_of_all_its_lines():
    lines = as_lines(
        pd.concat([CLEAN.assign(status="paid"), VOID.assign(status="voided")]).reset_index()
    )
    lines["status"] = lines["status"].mask(lines["order_id"].duplicated(), "")
    assert_same_customers(read(lines, amount="amount", keep={"status": "paid"}))


@pytest.mark.parametrize(
    "columns",
    [
        {"status": np.resize(["paid", "shipped", "partially_refunded"], len(CLEAN))},
        {"status": np.where(CLEAN.index % 200, "paid", "cancelled")},
        {"membership": np.where(NUMBER % 4, "active", "cancelled")},
        {"customer_type": np.resize(["new", "returning"], len(CLEAN))},
        {"state": np.resize(["CA", "NY"], len(CLEAN)), "refund_amount": CLEAN.index % 5 * 0.5},
        {"currency": np.resize(["EUR", "€", "eur"], len(CLEAN))},
        {name: np.resize(["a", "test"], len(CLEAN)) for name in ("loyalty_status", "ab_group")},
        {"free_returns": CLEAN.index % 2 == 0},
    ],
    ids=range(8),
)
def test_a_column_that_changes_little_or_nothing_stops_nothing(columns):
    assert_same_customers(read(CLEAN.assign(**columns)))


@pytest.mark.parametrize("column", ["currency", "paid in"])
def test_a_second_currency_stops_it(column):
    abroad = NUMBER % 10 == 0
    orders = CLEAN.assign(total=CLEAN["total"] * np.where(abroad, 11, 1))
    orders[column] = np.where(abroad, "SEK", "EUR")
    assert '"sek"' in stop(orders)
    assert_same_customers(read(orders, keep={column: "EUR"}), CLEAN[~abroad])


def test_a_misspelt_value_to_keep_drops_no_rows_in_silence():
    orders = CLEAN.assign(status=np.resize(["paid", "shipped"], len(CLEAN)))
    assert 'Did you mean "shipped"' in stop(orders, keep={"status": ["paid", "shiped"]})
    assert_same_customers(read(orders, keep={"status": ["paid", "shipped", "collected"]}))


def test_a_row_that_cancels_an_order_undoes_it_wherever_it_stands():
    both = [pd.concat([CLEAN, VOID]).assign(status="paid"), VOID.assign(status="cancelled")]
    assert "data.keep" in stop(pd.concat(both), order_id="order_id")
    for orders in (both, both[::-1], pd.concat(both)):
        assert_same_customers(read(orders, keep={"status": "paid"}))


def test_a_payment_that_failed_at_first_undoes_nothing():
    orders = pd.concat([CLEAN[::5].assign(status="failed"), CLEAN.assign(status="paid")])
    assert_same_customers(read(orders, keep={"status": "paid"}))


def test_an_order_shipped_in_parts_counts_in_full():
    first = CLEAN[AGO >= 2][::5].assign(total=lambda f: f["total"] / 4)
    rest = first.assign(total=3 * first["total"], ordered_at=first["ordered_at"] + 2 * DAY)
    found = read(pd.concat([CLEAN.drop(first.index), first, rest]), order_id="order_id")
    assert found.facts.orders.notes.totals.sales == approx(CLEAN["total"].sum())


def test_the_file_that_ends_later_has_an_orders_amended_total():
    older = CLEAN.assign(total=CLEAN["total"] + 5 * (CLEAN.index % 3 == 0) * (AGO < 90))[AGO >= 30]
    assert_same_customers(read([CLEAN[AGO < 90], older]))


def test_an_amount_may_be_a_share_of_a_column():
    cents = CLEAN.assign(total=(100 * CLEAN["total"]).round())
    assert_same_customers(read(cents, amount="1% of total"))


def test_like_lines_survive_an_order_that_was_exported_twice():
    lines = OWN.assign(total=OWN["total"] / 2)[::7]
    lines = pd.concat([OWN.drop(lines.index), lines, lines])
    assert_same_customers(read(again(lines, OVERLAP), order_id="order_id"))


def test_a_cancelled_line_takes_no_other_line_with_it():
    extra = CLEAN[::5].assign(total=0.07, status="cancelled")
    orders = pd.concat([CLEAN.assign(status="paid"), extra])
    assert_same_customers(read(orders, keep={"status": "paid"}))


def test_a_standing_order_counts_each_week():
    weeks = pd.date_range(end=CLEAN["ordered_at"].max(), periods=20, freq="7D")
    box = pd.DataFrame({"customer_id": "box", "ordered_at": weeks, "total": 30.0, "order_id": 1})
    found = read(pd.concat([CLEAN, box]), order_id="order_id")
    assert found.facts.orders.notes.totals.sales == approx(CLEAN["total"].sum() + 600)


@pytest.mark.parametrize("data", [{}, {"order_id": "order_id"}])
def test_numbers_that_start_again_merge_no_like_baskets(data):
    orders = CLEAN.assign(total=20.0 + NUMBER, order_id=CLEAN.groupby("ordered_at").cumcount())
    assert_same_customers(read(orders, **data), orders.drop(columns="order_id"))
