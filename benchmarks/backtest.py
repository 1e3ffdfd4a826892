"""Studies of simulated orders, whose truth is known: the range, and the cost of a lapse."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import analysis
from analysis.samples.orders import LAST_DAY, Shop
from benchmarks.harness import show

LAPSE, HORIZON, MARGIN, SAVE_RATE, COST = 28, 168, 0.25, 0.3, 5
COPIES = 30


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


def shop_of(count, seed, season):
    return Shop.of(count, seed, season=season, peak=np.random.default_rng(seed).integers(365))


def record(count, season, economics, seed):
    orders = shop_of(count, seed, season).orders(seed)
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


def true_loss(shop, orders, leavers, seed):
    """What each leaver of `scores` would have spent had they not lapsed, less what they did.

    Each is made active again on their snapshot's day, many times over, and lives on. The lives
    with an order in the window are those in which they did not lapse.
    """
    who = leavers["id"].str[1:].astype(int).to_numpy() - 1
    day = (leavers["date"].to_numpy("datetime64[D]") - LAST_DAY).astype(int)
    starts = np.repeat(day, COPIES)
    lives = shop.live(np.repeat(who, COPIES), starts + 1, day.max() + HORIZON, seed + 1)
    lives = lives.assign(after=lives["day"] - starts[lives["row"]]).query("after <= @HORIZON")
    each = lives.groupby("row").agg(first=("after", "min"), spend=("amount", "sum"))
    stayed = each["spend"][each["first"] <= LAPSE]
    could = stayed.groupby(stayed.index // COPIES).mean()
    later = (
        leavers.reset_index(drop=True)
        .reset_index()
        .merge(orders, left_on="id", right_on="customer_id")
    )
    after = (later["ordered_at"] - pd.to_datetime(later["date"])).dt.days
    did = later[after.between(1, HORIZON)].groupby("index")["total"].sum()
    return MARGIN * (could - did.reindex(could.index, fill_value=0))


def loss_ratios(count, seed):
    shop = shop_of(count, seed, 0.7)
    orders = shop.orders(seed)
    results = study(orders, margin=MARGIN, capacity=count // 20)
    rows = results.scores[results.scores["date"] <= str(LAST_DAY - np.timedelta64(HORIZON, "D"))]
    gain = rows["logistic_risk"] * rows["value"]
    leavers = rows.assign(top=gain > gain.quantile(0.92)).query("outcome == 1")
    truth = true_loss(shop, orders, leavers, seed)
    leavers = leavers.iloc[truth.index]
    top = leavers["top"].to_numpy()
    return results.loss.margin / truth.mean(), leavers["value"][top].mean() / truth[top].mean()


def losses(count, seeds):
    both = np.array(Parallel(-1)(delayed(loss_ratios)(count, seed) for seed in seeds)).T
    every, top = (f"{e.mean():.2f} ({e.min():.2f} to {e.max():.2f})" for e in both)
    return {"customers": f"{count:,}", "all leavers": every, "leavers near the top": top}


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (1000, 24))
    seeds, stated, measured = (
        range(first, first + runs),
        {"customer_value": 150},
        {"margin": MARGIN},
    )
    cases = [(3000, 0.7, stated), (3000, 1.5, stated), (3000, 1.0, measured), (15_000, 1.0, stated)]
    show("The range on seasonal grocers", [ranges(*case, seeds) for case in cases])
    show("Measured over true loss", [losses(count, seeds[: runs // 4]) for count in (3000, 15_000)])
