"""A shop's analyst and its team, period after period."""

import json
from pathlib import Path

import pandas as pd
import yaml

from analysis.files.formats import read_sheets
from tests.studies import of_orders, shop_orders

ORDERS = shop_orders(1500, days=480)
START = pd.Timestamp("2026-06-01")


def date(day):
    return str((START + pd.Timedelta(days=day)).date())


def export(day, orders=ORDERS):
    orders[orders["ordered_at"] <= date(day)].to_csv("orders.csv", index=False)


def write_study(data=(), economics=(), **changes):
    study = of_orders("orders.csv", data, economics, period=None, previous="reports/") | changes
    Path("study.yml").write_text(yaml.safe_dump(study, sort_keys=False))


def folder(day):
    return Path("reports", date(day))


def summary(day):
    return json.loads((folder(day) / "summary.json").read_bytes())


def listed(path, *actions):
    rows = pd.read_csv(Path(path, "call-list.csv"), dtype={"id": "str"})
    return rows[rows["action"].isin(actions or ["call"])].reset_index(drop=True)


def tabs(path):
    return [pd.DataFrame(rows[1:], columns=rows[0]) for _, rows in read_sheets(path, [])]


def fill(source, target, results):
    """Type these results down the first tab, and save it."""
    calls, reserves = tabs(source)
    calls["result"] = [*results, *calls["result"][len(results) :]][: len(calls)]
    Path(target).parent.mkdir(exist_ok=True)
    with pd.ExcelWriter(target) as book:
        calls.to_excel(book, sheet_name="List", index=False)
        reserves.to_excel(book, sheet_name="Reserves", index=False)
    return calls


def ordered_between(first, last, orders=ORDERS):
    return set(orders["customer_id"][orders["ordered_at"].between(date(first), date(last))])
