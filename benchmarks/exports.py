"""How often a fair log of orders is stopped, and how often a faulty one is."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import analysis
from benchmarks.harness import public, show
from benchmarks.public_logs import LOGS, study
from benchmarks.shops import seasonal

COLUMNS = "customer_id ordered_at total"


def outcome(content):
    try:
        unusual = analysis.run(content).data.orders.unusual
    except analysis.InputError as error:
        return "too short" if "must cover" in str(error) or "too few" in str(error) else "stopped"
    return "noted" if unusual else "ran"


def month_ends(name, file, columns, *rest):
    """The file is cut, as an export on that day would be."""
    lines = (pd.read_csv if file.endswith("csv") else pd.read_parquet)(public(file))
    days = pd.to_datetime(lines[columns.split()[1]]).dt.normalize()
    ends = pd.date_range(end=days.max(), periods=12, freq="ME")

    def cut(end, **data):
        content = study("", columns, *rest)
        return outcome(content | {"data": content["data"] | data | {"orders": lines[days <= end]}})

    found = pd.Series(Parallel(-1)(map(delayed(cut), ends)), ends)
    stopped = found.index[found == "stopped"]
    return {
        "log": name,
        "long enough": (found != "too short").sum(),
        "ran, with unusual days noted": (found == "noted").sum(),
        "stopped": ", ".join(f"{each:%b %Y}" for each in stopped) or "none",
        "settled by accept_drift": sum(cut(e, accept_drift="orders") != "stopped" for e in stopped),
    }


def third_gone(orders, ago, random):
    regulars = orders["customer_id"].value_counts().pipe(lambda n: n.index[n >= n.median()])
    gone = regulars[random.random(len(regulars)) < 1 / 3]
    return orders[~(orders["customer_id"].isin(gone) & (ago < 18))]


FAULTS = {
    "no fault": lambda orders, ago, random: orders,
    "a third of regulars gone for 18 days": third_gone,
    "shut for 13 recent days": lambda orders, ago, random: orders[~ago.between(4, 16)],
    "new ids for 20 days": lambda orders, ago, random: orders.assign(
        customer_id=orders["customer_id"].mask(ago < 20, "N" + orders["customer_id"])
    ),
}


def simulated(count, season, fault, seed):
    orders = seasonal(count, seed, season).orders(seed)
    ago = (orders["ordered_at"].max() - orders["ordered_at"]).dt.days
    content = study("", COLUMNS, 28, 2, count // 20) | {"models": ["logistic"]}
    content["data"]["orders"] = FAULTS[fault](orders, ago, np.random.default_rng(seed))
    return outcome(content)


def stops(count, season, seeds):
    row = {"customers": f"{count:,}", "season": season}
    for fault in FAULTS:
        some = seeds if fault == "no fault" else seeds[: len(seeds) // 5]
        found = Parallel(-1)(delayed(simulated)(count, season, fault, seed) for seed in some)
        row[fault] = f"{found.count('stopped')} of {len(found)}"
    return row


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (3000, 50))
    show("The public logs at twelve month-ends", [month_ends(n, *e) for n, e in LOGS.items()])
    worlds = [(600, 1.0), (3000, 0.7), (3000, 1.5), (15_000, 1.5)]
    show("Simulated shops stopped", [stops(*each, range(first, first + runs)) for each in worlds])
