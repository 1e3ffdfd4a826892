"""Studies of simulated orders, whose truth is known: does the range of a past promise hold?"""

import sys

import pandas as pd
from joblib import Parallel, delayed

import analysis
from benchmarks.harness import show
from benchmarks.shops import LAPSE, MARGIN, seasonal

SAVE_RATE, COST = 0.3, 5


def study(orders, **economics):
    data = {"id": "customer_id", "date": "ordered_at", "amount": "total", "lapse_days": LAPSE}
    return analysis.run(
        {
            "title": "Benchmark",
            "period": "1",
            "models": ["logistic"],
            "data": data | {"orders": orders},
            "economics": {"contact_cost": COST, "save_rate": SAVE_RATE} | economics,
        }
    )


def record(count, season, economics, seed):
    orders = seasonal(count, seed, season).orders(seed)
    rows = study(orders, capacity=count // 20, **economics).backtest.reset_index(drop=True)
    rows = rows[(rows.index >= 3) & (rows["contacts"] > 0)]  # two earlier periods were scored
    return rows.assign(
        held=rows["profit"].between(rows["profit_low"], rows["profit_high"]),
        width=(rows["profit_high"] - rows["profit_low"]) / rows["promised_profit"],
        seed=seed,
    )


def ranges(count, season, economics, seeds):
    rows = pd.concat(Parallel(-1)(delayed(record)(count, season, economics, s) for s in seeds))
    held = rows.groupby("seed")["held"].mean()
    return {
        "customers": f"{count:,}",
        "lapse rate": "{:.0%} to {:.0%}".format(*rows["outcome_rate"].quantile([0.05, 0.95])),
        "value": "measured" if "margin" in economics else "stated",
        "periods": len(rows),
        "range held": f"{rows['held'].mean():.1%} ± {held.sem():.1%}",
        "median width": f"{rows['width'].median():.2f}",
        "delivered over promised": f"{rows['profit'].sum() / rows['promised_profit'].sum():.2f}",
    }


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (1000, 24))
    seeds, stated, measured = (
        range(first, first + runs),
        {"customer_value": 150},
        {"margin": MARGIN},
    )
    cases = [(3000, 0.7, stated), (3000, 1.5, stated), (3000, 1.0, measured), (15_000, 1.0, stated)]
    show("The range on seasonal grocers", [ranges(*case, seeds) for case in cases])
