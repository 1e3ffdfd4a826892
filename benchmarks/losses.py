"""The measured cost of a lapse against the true one, in three synthetic worlds."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.samples.orders import LAST_DAY
from benchmarks.backtest import study
from benchmarks.harness import show
from benchmarks.shops import HORIZON, MARGIN, drifting, seasonal, steady, true_loss

WORLDS = {"steady buyers": steady, "the sample's shop": seasonal, "a drifting pace": drifting}


def ratios(world, count, seed):
    shop = world(count, seed)
    orders = shop.orders(seed)
    results = study(orders, margin=MARGIN, capacity=count // 20)
    rows = results.scores[results.scores["date"] <= str(LAST_DAY - np.timedelta64(HORIZON, "D"))]
    gain = rows["logistic_risk"] * rows["value"]
    leavers = rows.assign(top=gain > gain.quantile(0.92)).query("outcome == 1")
    truth = true_loss(shop, orders, leavers, seed)
    leavers, loss = leavers.iloc[truth.index], results.loss
    top = leavers["top"].to_numpy()
    return {
        "all leavers": loss.margin / truth.mean(),
        "near the top of the list": leavers["value"][top].mean() / truth[top].mean(),
    }


def row(name, count, seeds):
    runs = pd.DataFrame(Parallel(-1)(delayed(ratios)(WORLDS[name], count, s) for s in seeds))
    spans = {n: f"{e.mean():.2f} ({e.min():.2f} to {e.max():.2f})" for n, e in runs.items()}
    return {"world": name, **spans}


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (1000, 6))
    show(
        "Measured over true loss", [row(name, 3000, range(first, first + runs)) for name in WORLDS]
    )
