"""A log as people really save it."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import analysis
from analysis import cli
from analysis.config.yaml_files import read_yaml
from analysis.settings import validate
from tests.studies import of_orders, shop_orders, source_of

ORDERS = shop_orders(400, days=150)
DAY = pd.Timedelta(days=1)


def read(orders, **data):
    return source_of(validate(of_orders(orders, data), "test", Path()))


def with_times(orders):
    minutes = np.random.default_rng(0).integers(8 * 60, 22 * 60, len(orders))
    return orders.assign(ordered_at=orders["ordered_at"] + pd.to_timedelta(minutes, "min"))


def saved(orders, name="orders.csv", above="", **options):
    Path(name).write_text(above + orders.to_csv(index=False, **options), encoding="utf-8")
    return name


def parquet(orders):
    orders.to_parquet("orders.parquet")
    return "orders.parquet"


def as_lines(orders):
    first = orders.assign(total=1.5)
    return pd.concat([first, orders.assign(total=(orders["total"] - 1.5).round(2))])


FORMS = {
    "shuffled": lambda o: o.sample(frac=1, random_state=0),
    "a row for each line": as_lines,
    "times of day": lambda o: saved(with_times(o)),
    "Spanish": lambda o: saved(
        with_times(o), above="Pedidos\n\n", sep=";", decimal=",", date_format="%d/%m/%Y %H:%M"
    ),
    "American": lambda o: saved(with_times(o), date_format="%m/%d/%Y %I:%M %p"),
    "Parquet with a time zone": lambda o: parquet(
        with_times(o).assign(ordered_at=lambda f: f["ordered_at"].dt.tz_localize("Asia/Tokyo"))
    ),
    "guests": lambda o: saved(
        pd.concat([o[:300].assign(customer_id=""), o, o[:300].assign(customer_id="Guest")])
    ),
    "a stray date": lambda o: pd.concat([o, o[:1].assign(ordered_at=pd.Timestamp("2062-01-01"))]),
    "guests under 0": lambda o: pd.concat([o, o[::4].assign(customer_id="0")]),
    "late orders": lambda o: pd.concat(
        [o, o[-2:].assign(ordered_at=o["ordered_at"].max() + DAY * np.array([8, 9]))]
    ),
    "late refunds": lambda o: pd.concat(
        [o, o[-300:].assign(ordered_at=lambda f: f["ordered_at"] + 20 * DAY, total=-5)]
    ),
    "a morning more": lambda o: pd.concat(
        [with_times(o), o[-30:].assign(ordered_at=pd.Timestamp("2027-01-01 09:00"))]
    ),
    "a few rows of a day more": lambda o: pd.concat(
        [o, o[-3:].assign(ordered_at=lambda f: f["ordered_at"] + DAY)]
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_customers(form):
    clean, other = read(ORDERS), read(FORMS[form](ORDERS))
    assert other.orders.as_of == date(2026, 12, 31)
    for part in ("history", "today"):
        pd.testing.assert_frame_equal(*(getattr(e, part).frame for e in (clean, other)))


def test_a_quantity_and_a_price_are_multiplied_and_a_refund_is_no_order():
    mine = pd.DataFrame(
        [("2026-12-10", 2, 10.0), ("2026-12-20", 3, 5.0), ("2026-12-28", -1, 10.0)],
        columns=["ordered_at", "quantity", "total"],
    ).assign(customer_id="mine", ordered_at=lambda f: pd.to_datetime(f["ordered_at"]))
    found = read(pd.concat([ORDERS.assign(quantity=1), mine]), amount=["quantity", "total"])
    row = found.today.frame.set_index("id").loc["mine"]
    names = [
        "days_since_last_order",
        "usual_days_between_orders",
        "orders_in_28_days",
        "spend_in_28_days",
    ]
    assert [row[f"feature.{name}"] for name in names] == [11, 10, 2, 25]
    assert found.facts.orders.notes.rows["refunds"] == 1


@pytest.mark.parametrize(
    ("orders", "data", "told"),
    [
        (ORDERS[ORDERS["ordered_at"] > "2026-10-31"], {}, "covers 61 days.*must cover 112"),
        (ORDERS[ORDERS["ordered_at"].dt.month != 10], {}, "between 2026-09-30 and 2026-11-01"),
        (ORDERS, {"as_of": "2027-01-20"}, "end on 2026-12-31"),
        (ORDERS.assign(total=-ORDERS["total"]), {}, "Sales must be positive"),
        (ORDERS, {"history": ORDERS}, "data.history has no place"),
        (ORDERS, {"amount": None}, "Name their column in data.amount"),
        (ORDERS, {"lapse_days": None}, "data.lapse_days is missing"),
        (ORDERS, {"customers": pd.DataFrame({"customer_id": ["x", "y"]})}, "same ids"),
    ],
)
def test_what_cannot_bear_a_study_is_refused(orders, data, told):
    with pytest.raises(analysis.InputError, match=told):
        read(orders, **data)


def test_a_model_sees_a_column_of_the_customers_only_if_it_is_allowed():
    customers = pd.DataFrame({"customer_id": ORDERS["customer_id"].unique()[:300]})
    customers = customers.assign(status="closed", tier=np.resize(["a", "b"], 300))
    names = {c.name for c in read(ORDERS, customers=customers, allow=["tier"]).history.columns}
    assert "tier" in names and "status" not in names


def test_init_knows_a_log_by_its_columns():
    lines = ORDERS.rename(columns={"total": "Price", "customer_id": "Customer ID"})
    assert cli.main(["init", saved(lines.assign(Quantity=2, status="delivered"))]) == 0
    data = read_yaml(Path("study.yml"))["data"]
    assert (data["id"], data["date"], data["amount"]) == (
        "Customer ID",
        "ordered_at",
        ["Quantity", "Price"],
    )
    assert data["lapse_days"] == "21"  # the longest that fits six times
