"""The quarterly loop needs only a newer log."""

import numpy as np
import pandas as pd
import pytest

from tests.studies import analyse_dict, of_orders, read_list, shop_orders

ORDERS = shop_orders(1500)
PRICES = {"capacity": 200, "margin": None, "customer_value": 300}
HALF = {"control_share": 0.4}


def period(folder, name, orders, as_of, previous=(), code=0):
    previous = [f"../{each}/out" for each in previous]
    study = of_orders(
        orders, {"as_of": as_of}, PRICES, period=name, previous=previous, campaign=HALF
    )
    return analyse_dict(folder / name, study, code)


def left(orders, ids, day):
    after = (orders["ordered_at"] - pd.Timestamp(day)).dt.days
    return ~ids.isin(orders["customer_id"][after.between(1, 28)])


def after_calls(orders, folder, day):
    """Every second leaver who was called orders again."""
    called = read_list(folder).query("action == 'call'")["id"]
    kept = called[left(orders, called, day)][::2]
    again = {
        "customer_id": kept,
        "ordered_at": pd.Timestamp(day) + pd.Timedelta(days=3),
        "total": 50,
    }
    return pd.concat([orders, pd.DataFrame(again)])


def test_every_list_is_measured_and_undone_even_off_the_grid(tmp_path):
    days, orders = {"Q1": "2026-09-01", "Q2": "2026-10-20"}, ORDERS
    for number, (name, day) in enumerate(days.items()):
        period(tmp_path, name, orders, day, list(days)[:number])
        orders = after_calls(orders, tmp_path / name, day)
    trials = period(tmp_path, "Q3", orders, "2026-12-31", ["Q2", "Q1"])["follow_up"]["trials"]
    scores = pd.read_csv(tmp_path / "Q3" / "out" / "scores.csv")
    for trial, (name, day) in zip(trials, days.items(), strict=True):
        called = read_list(tmp_path / name).query("action == 'call'")["id"]
        assert (trial["period"], trial["called_left"]) == (name, left(orders, called, day).sum())
        rows = scores[(scores["date"] == day) & scores["id"].isin(called)]
        untouched = left(ORDERS, called, day).sum()
        assert np.dot(rows["weight"], rows["outcome"]) == pytest.approx(untouched, rel=0.35)
    assert set(scores["date"][scores["weight"] != 1]) == set(days.values())


def test_an_open_list_is_named_and_its_customers_wait(tmp_path, capsys):
    later = ORDERS[ORDERS["ordered_at"] > "2026-12-01"]
    later = later.assign(ordered_at=later["ordered_at"] + pd.Timedelta(days=30))
    period(tmp_path, "Q1", ORDERS, "2026-12-20")
    summary = period(tmp_path, "Q2", ORDERS, "2026-12-31", ["Q1"])
    assert summary["open_lists"] == {"Q1": "2027-01-17"} and "follow_up" not in summary
    assert "closes on 17 Jan 2027" in capsys.readouterr().out
    first, second = (read_list(tmp_path / name) for name in ("Q1", "Q2"))
    assert not second["id"].isin(first.query("action != 'reserve'")["id"]).any()
    period(tmp_path, "Q4", pd.concat([ORDERS, later]), "2027-01-30", ["Q2"])
    assert "calls of Q1 are not undone" in capsys.readouterr().out
    period(tmp_path, "Q5", ORDERS, "2026-12-31", ["Q4"], code=2)
    assert "Export a newer log" in capsys.readouterr().err
