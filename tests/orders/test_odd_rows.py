"""No one row or id carries the answer, and a log must be one of orders."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.orders.shops import AGO, CLEAN, NUMBER, assert_same_customers, read, stop, study


def with_amount(amount):
    return CLEAN.assign(total=CLEAN["total"].mask(CLEAN.index == len(CLEAN) // 2, amount))


def guests(rows, share):
    some = rows.sample(frac=share, random_state=0)
    return pd.concat([CLEAN, some.assign(customer_id="CASH", order_id=-some["order_id"])])


@pytest.mark.parametrize("amount", [8412345678905, -8412345678905, 250_000])
def test_a_barcode_among_the_amounts_stops_the_run(amount):
    assert f"largest is {amount}" in stop(with_amount(amount))
    assert_same_customers(read(with_amount(amount), blanks=amount), with_amount(np.nan))


@pytest.mark.parametrize(
    "orders", [with_amount(19_000), guests(CLEAN[AGO > 180], 0.12)], ids=["a slip", "a till's id"]
)
def test_what_is_too_small_to_stop_it_moves_the_loss_little(orders):
    assert study(orders).loss.margin == approx(study(CLEAN).loss.margin, rel=0.04)


def test_an_id_for_all_guests_stops_the_run():
    assert '"CASH" alone' in stop(guests(CLEAN, 0.25))
    assert_same_customers(read(guests(CLEAN, 0.25), blanks="cash"))


@pytest.mark.parametrize("kind", [float, str])
def test_card_numbers_that_lost_their_last_digit_stop_the_run(kind):
    cards = 6340040000000000 + 3 * NUMBER
    assert "last digits" in stop(CLEAN.assign(customer_id=(cards // 10 * 10).astype(kind)))
    assert read(CLEAN.assign(customer_id=cards.astype(kind))).facts.base == read(CLEAN).facts.base


def swapped(day):
    return pd.Timestamp(day.year, day.day, day.month) if day.day <= 12 else day


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_a_spreadsheet_swapped_in_part_are_put_back(spelling):
    cells = [swapped(e) if e.day <= 12 else e.strftime(spelling) for e in CLEAN["ordered_at"]]
    CLEAN.assign(ordered_at=cells).to_excel("orders.xlsx", index=False)
    assert_same_customers(read("orders.xlsx"))


def test_a_year_of_swapped_dates_shows_in_the_order_of_the_rows():
    year = CLEAN.assign(ordered_at=CLEAN["ordered_at"].map(swapped))
    assert "day and month are swapped" in stop(year)


def bills(yearly_share):
    random, rows = np.random.default_rng(0), []
    for member in range(600):
        joins = pd.Timestamp("2024") + pd.Timedelta(days=int(random.integers(1000)))
        months, count = (12, 4) if random.random() < yearly_share else (1, random.geometric(0.05))
        rows += [(member, joins + pd.DateOffset(months=months * n), 20) for n in range(count)]
    return pd.DataFrame(rows, columns=CLEAN.columns[:3]).query("ordered_at < '2027'")


def test_bills_with_a_longer_cycle_than_a_lapse_point_to_snapshots():
    assert "snapshots" in stop(bills(0.2), lapse_days=42)
    assert "snapshots" in stop(bills(0), lapse_days=28)
    assert read(bills(0), lapse_days=42).facts.base > 200


def test_the_models_see_a_slip_at_the_ceiling_and_the_accounts_in_full():
    slip = CLEAN[-1:].assign(customer_id="slip", total=19_000.0, order_id=1)
    found = read(pd.concat([CLEAN, slip]))
    seen = found.today.frame.set_index("id").loc["slip", "feature.spend_in_28_days"]
    assert seen == approx(50 * CLEAN["total"].quantile(0.95), rel=0.01)
    assert found.facts.orders.notes.totals.sales == approx(CLEAN["total"].sum() + 19_000)
