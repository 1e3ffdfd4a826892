"""Does the ledger measure what calls really earned? Four kinds of call, in a synthetic shop.

The product draws up a list, and its customers live through the horizon uncalled. Each draw holds a
new lottery among them, and changes the sales of 30% of the leavers who were called. The product's
own code then makes the row of the ledger.
"""

import sys
import tempfile
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from joblib import Parallel, delayed

from analysis import cli
from analysis.archive.archive import Archive
from analysis.campaign import ledger
from analysis.campaign.earnings import measure
from analysis.campaign.joining import join
from analysis.decision.effects import Effect
from analysis.samples.orders import LAST_DAY
from analysis.settings import validate
from analysis.sources.opening import Export
from benchmarks.harness import show
from benchmarks.shops import HORIZON, LAPSE, MARGIN, seasonal

COST, SAVE_RATE, LIVES = 2, 0.3, 30
KINDS = ("do nothing", "move an order forward", "win one usual basket", "bring leavers back")
SIZES = [(50_000, 2_500, 0.4), (3_000, 150, 0.1)]
"""Customers, calls and the control share."""


def issue(count, calls, share, seed):
    """A shop with a list that went out one horizon before its last day, and that list's lives."""
    shop, day = seasonal(count, seed), -HORIZON
    orders = shop.orders(seed)
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(StringIO()):
        orders.to_parquet(path := Path(folder, "orders.parquet"))
        data = {"orders": str(path), "id": "customer_id", "date": "ordered_at", "amount": "total"}
        data |= {"lapse_days": LAPSE, "accept_drift": "orders"}
        prices = {"margin": MARGIN, "contact_cost": COST, "save_rate": SAVE_RATE, "capacity": calls}
        study = {"title": "Benchmark", "period": "1", "models": ["logistic"], "economics": prices}
        study |= {"campaign": {"control_share": share}}
        then = study | {"data": data | {"as_of": str(LAST_DAY + np.timedelta64(day, "D"))}}
        Path(folder, "study.yml").write_text(yaml.safe_dump(then))
        assert cli.main(["analyse", f"{folder}/study.yml", "--out", f"{folder}/1"]) == 0
        settings = validate(
            study | {"data": data, "period": "2", "previous": "1"}, "", Path(folder)
        )
        archive = Archive.open(settings, Path(folder))
        (outcomes,) = Export.of(settings).source(archive).outcomes(archive.lists)
    joined = join(outcomes, settings, Effect(SAVE_RATE))
    who = joined.issued.rows["id"].str[1:].astype(int).to_numpy() - 1
    returned = np.zeros((len(who), LIVES))
    returned[joined.left] = sales_if_kept(shop, who[joined.left], day, seed)
    return joined, settings.data, shop.basket[who], returned


def sales_if_kept(shop, who, day, seed):
    """For each customer, several lives in which they are active again and do not lapse."""
    starts = np.full(len(who) * LIVES, day + 1)
    lived = shop.live(np.repeat(who, LIVES), starts, day + HORIZON, seed + 1)
    sales, early = (
        np.bincount(lived["row"], each, len(starts)).reshape(-1, LIVES)
        for each in (lived["amount"], lived["day"] <= day + LAPSE)
    )
    random = np.random.default_rng(seed)
    return [random.choice(each[e > 0], LIVES) for each, e in zip(sales, early, strict=True)]


def draw(world, kind, random):
    """A row of the ledger, and what the calls truly earned."""
    joined, data, basket, returned = world
    usual, (is_called, is_held) = joined.outcomes.trade.sales, np.zeros((2, len(basket)), bool)
    lottery = random.permutation(np.flatnonzero(joined.is_called | joined.is_held))
    is_called[lottery[: joined.calls]] = is_held[lottery[joined.calls :]] = True
    is_moved = is_called & joined.left & (random.random(len(basket)) < SAVE_RATE)
    # An order that is only moved forward leaves the horizon's sales as they were.
    outcomes = usual, usual, usual + basket, returned[:, random.integers(LIVES)]
    actual = np.where(is_moved, outcomes[KINDS.index(kind)], usual)
    outcomes = replace(joined.outcomes, trade=replace(joined.outcomes.trade, sales=actual))
    row = measure(replace(joined, outcomes=outcomes, is_called=is_called, is_held=is_held), 0, data)
    return row, MARGIN * (actual - usual).sum() - COST * joined.calls


def judge(worlds, kind, draws, seed):
    random, found = np.random.default_rng(seed), {"one list": [], "six": []}
    for number in range(draws):
        six = [draw(each, kind, random) for each in worlds]
        for name, lists in (("one list", [six[number % 6]]), ("six", six)):
            rows, truths = zip(*lists, strict=True)
            total = ledger.Total.of(rows)
            error, held = total.realised.value - sum(truths), total.realised.holds(sum(truths))
            is_shown = ledger.verdict(rows) in ("as_promised", "above")
            found[name].append((total.promised.value, sum(truths), error, held, is_shown))
    one, six = (pd.DataFrame(each) for each in found.values())
    return {
        "calls that": kind,
        "promised": f"{one[0].mean():,.0f}",
        "true profit": f"{one[1].mean():,.0f}",
        "measured less true": f"{one[2].mean():+,.0f} ± {one[2].sem():,.0f}",
        "range held: one list": f"{one[3].mean():.1%}",
        "six": f"{six[3].mean():.1%}",
        "as promised or above: one list": f"{one[4].mean():.1%}",
        "six lists": f"{six[4].mean():.1%}",
    }


if __name__ == "__main__":
    first, draws = map(int, sys.argv[1:] or (3000, 1000))
    for count, calls, share in SIZES:
        worlds = Parallel(-1)(delayed(issue)(count, calls, share, first + n) for n in range(6))
        joined = worlds[0][0]
        title = f"{joined.calls:,} calls and {joined.is_held.sum():,} controls"
        show(title, [judge(worlds, kind, draws, first + n) for n, kind in enumerate(KINDS)])
