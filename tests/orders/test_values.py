"""What a lapse costs, in worlds where that is known."""

import numpy as np
import pandas as pd
import pytest

import analysis
from benchmarks.shops import steady
from tests.prose import prose
from tests.studies import of_orders, shop_orders

END = pd.Timestamp("2026-12-31")
EVERYONE = {"contact_cost": 0, "capacity": None}


def test_where_nobody_leaves_a_lapse_costs_the_one_window_that_was_missed():
    shop = steady(3000, seed=5)
    results = analysis.run(of_orders(shop.orders(5), economics={"horizon_days": 168}))
    who = results.scores.query("outcome == 1")["id"].str[1:].astype(int) - 1
    pace = shop.pace[who]
    missed = shop.basket[who] * 28 * pace / (1 - (1 - pace) ** 28)  # given at least one order
    assert results.loss.margin == pytest.approx(0.25 * missed.mean(), rel=0.25)


def test_nobody_is_worth_more_than_they_brought_in_but_a_newcomer_s_pace_counts():
    def orders(name, total, *ago):
        days = END - pd.to_timedelta(ago, "D")
        return pd.DataFrame({"customer_id": name, "ordered_at": days, "total": total})

    added = [orders("once", 5.99, 20), orders("twice", 10, 25, 20), orders("new", 10, 41, 30, 20)]
    log = pd.concat([shop_orders(), *added])
    values = analysis.run(of_orders(log, economics=EVERYONE)).call_list.set_index("id")["value"]
    assert (values["once"], values["twice"]) == (1.49, 5)
    assert 0.25 * 30 < values["new"] <= 0.25 * 30 * 84 / 42
    ago = (END - log["ordered_at"]).dt.days
    own = 0.25 * log["total"][ago < 84].groupby(log["customer_id"][ago < 84]).sum()
    is_old = ago.groupby(log["customer_id"]).max()[values.index] >= 84
    assert (values <= own[values.index] + 1e-9)[is_old].all()


def test_those_who_bought_one_gift_do_not_inflate_the_promise():
    regular = shop_orders(1500, days=500)
    gifts = regular[regular["ordered_at"] > "2026-12-05"].sample(frac=0.8, random_state=0)
    gifts["customer_id"] = np.char.add("G", np.arange(len(gifts)).astype(str))
    plain, swollen = (
        analysis.run(of_orders(each, {"accept_drift": "orders"}, {"horizon_days": 168}))
        for each in (regular, pd.concat([regular, gifts]))
    )
    promises = [each.forecast.recommended.profit.value for each in (plain, swollen)]
    assert promises[1] < 2 * promises[0]


def test_the_sensitivity_to_the_horizon_is_what_a_rerun_gives():
    orders = shop_orders()

    def at(days):
        return analysis.run(of_orders(orders, economics={"horizon_days": days}))

    row = at(84).sensitivity.loc["horizon_days"]
    assert list(row[["now", "lower", "higher"]]) == pytest.approx(
        [84, *(at(days).forecast.recommended.profit.value for days in (63, 105))]
    )
    short = at(28)
    assert np.isnan(short.sensitivity["lower"]["horizon_days"]) and "nan" not in prose(short)
