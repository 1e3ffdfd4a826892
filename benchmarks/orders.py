"""Studies of the two public logs, beside the recency rule and MBG/NBD; their speed; and scale."""

import sys
import tempfile
import warnings
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import yaml
from lifetimes import ModifiedBetaGeoFitter
from lifetimes.utils import summary_data_from_transaction_data
from sklearn.metrics import roc_auc_score

import analysis
from analysis.samples.orders import Shop
from benchmarks.harness import COMMAND, public, show, timed, timed_afresh
from benchmarks.public_logs import LOGS, SAVE_RATE, study

PERIODS = 6


def mbg_nbd(orders, day, lapse_days):
    """Each customer's chance of no order in the window, from all orders up to that day."""
    seen = orders[orders["day"] <= day]
    rfm = summary_data_from_transaction_data(seen, "id", "day", observation_period_end=day)
    x, recency, age = rfm["frequency"], rfm["recency"], rfm["T"]
    with warnings.catch_warnings(action="ignore"):
        fit = ModifiedBetaGeoFitter(penalizer_coef=0.001).fit(x, recency, age)
    r, alpha = fit.params_[["r", "alpha"]]
    orders_if_alive = 1 - ((alpha + age) / (alpha + age + lapse_days)) ** (r + x)
    return 1 - orders_if_alive * np.asarray(fit.conditional_probability_alive(x, recency, age))


def compare(name, file, columns, lapse_days, cost, capacity):
    results = analysis.run(study(public(file), columns, lapse_days, cost, capacity))
    lines = (pd.read_csv if file.endswith("csv") else pd.read_parquet)(public(file))
    who, when, _ = columns.split()
    orders = pd.DataFrame(
        {"id": lines[who].astype(str), "day": pd.to_datetime(lines[when]).dt.normalize()}
    ).drop_duplicates()
    aucs, euros = [], []
    for day, model in results.backtest["model"].tail(PERIODS).items():
        rows = results.scores[results.scores["date"] == str(day)]
        risks = {
            "the product": rows[model].to_numpy(),
            "recency": rows["recency"].to_numpy(),
            "MBG/NBD": mbg_nbd(orders, pd.Timestamp(day), lapse_days)[rows["id"]].to_numpy(),
        }
        gain = (SAVE_RATE * rows["value"] * rows["outcome"] - cost).to_numpy()
        order = {
            n: each if n == "recency" else each * rows["value"].to_numpy()
            for n, each in risks.items()
        }
        aucs.append({n: roc_auc_score(rows["outcome"], each) for n, each in risks.items()})
        euros.append(
            {
                n: gain[np.argsort(-each, kind="stable")[:capacity]].sum()
                for n, each in order.items()
            }
        )
    flat = study(public(file), columns, lapse_days, cost, capacity)
    del flat["economics"]["margin"]
    flat["economics"]["customer_value"] = round(results.loss.margin)
    return {
        "log": name,
        **{f"AUC, {n}": f"{each:.3f}" for n, each in pd.DataFrame(aucs).mean().items()},
        **{f"profit, {n}": f"{each:,.0f}" for n, each in pd.DataFrame(euros).mean().items()},
        "range held, and its width": ranges(results),
        "the same at one value for all": ranges(analysis.run(flat)),
    }


def ranges(results):
    made = results.backtest[3:].query("contacts > 0")  # with two earlier periods to go on
    held = made["profit"].between(made["profit_low"], made["profit_high"])
    width = (made["profit_high"] - made["profit_low"]) / made["promised_profit"]
    return f"{held.sum()} of {len(made)}, {width.median():.2f}"


def speed(folder):
    file, *rest = LOGS["the grocer"]
    Path(folder, "study.yml").write_text(yaml.safe_dump(study(public(file), *rest)))
    plain = [sys.executable, "-m", "benchmarks.plain_backtest", public(file)]
    pairs = [(timed_afresh(["analyse"], folder)[0], timed(plain, folder)[0]) for _ in range(3)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    return {
        "`analyse`": f"{ours:.1f}",
        "the plain script": f"{theirs:.1f}",
        "ratio": f"{ours / theirs:.2f}",
    }


def refresh(folder):
    """The list is a week old. Both commands read the whole log."""
    file, *rest = LOGS["the grocer"]
    content = study(public(file), *rest) | {"period": None, "previous": "reports/"}
    earlier = content | {"data": content["data"] | {"as_of": "2017-12-24"}}
    for name, each in {"study.yml": content, "earlier.yml": earlier}.items():
        Path(folder, name).write_text(yaml.safe_dump(each))

    def both():
        whole = timed_afresh(["analyse", "earlier.yml"], folder)[0]
        return whole, timed([*COMMAND, "refresh"], folder)[0]

    whole, again = map(median, zip(*(both() for _ in range(3)), strict=True))
    return {
        "`analyse`": f"{whole:.1f}",
        "`refresh`": f"{again:.1f}",
        "ratio": f"{again / whole:.2f}",
    }


def write_log(customers, path):
    orders = Shop.of(customers, 1, days=560).orders(1)
    orders.to_parquet(path)
    return len(orders)


def scale(customers):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.parquet")
        # In a process of its own, or this one's memory would count in the product's peak.
        with get_context("spawn").Pool(1) as pool:
            rows = pool.apply(write_log, (customers, path))
        content = study(path, "customer_id ordered_at total", 28, 4, customers // 30)
        Path(folder, "study.yml").write_text(yaml.safe_dump(content))
        seconds, gigabytes = timed_afresh(["report"], folder)
    return {
        "customers": f"{customers:,}",
        "orders": f"{rows:,}",
        "seconds": f"{seconds:.0f}",
        "peak GB": f"{gigabytes:.1f}",
    }


if __name__ == "__main__":
    parts = sys.argv[1:] or ["public", "speed", "refresh", "scale"]
    if "public" in parts:
        show("The public logs", [compare(name, *each) for name, each in LOGS.items()])
    if "speed" in parts:
        with tempfile.TemporaryDirectory() as temporary:
            show("Seconds on the grocer", [speed(temporary)])
    if "refresh" in parts:
        with tempfile.TemporaryDirectory() as temporary:
            show("Refreshing the grocer's list", [refresh(temporary)])
    if "scale" in parts:
        show("Scale", map(scale, (100_000, 1_000_000)))
