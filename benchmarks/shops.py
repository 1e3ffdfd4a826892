"""Synthetic shops whose truth is known, beside the sample's. Each can live its days again."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.samples.orders import LAST_DAY, Shop

LAPSE, HORIZON, MARGIN = 28, 168, 0.25
COPIES = 30


def seasonal(count, seed, season=0.7):
    return Shop.of(count, seed, season=season, peak=np.random.default_rng(seed).integers(365))


def steady(count, seed):
    """Nobody ever leaves or pauses. A lapse is only a slow buyer's empty window."""
    shop, random = Shop.of(count, seed), np.random.default_rng([seed, 3])
    pace = 1 / random.lognormal(2.3, 0.55, count).clip(1)
    return replace(shop, pace=pace, frailty=np.zeros(count), joins=np.full(count, -shop.days))


@dataclass(frozen=True)
class Drifting(Shop):
    """Each customer's pace wanders, so a gap before a lapse is not the gap after it.

    Its logarithm has a standard deviation of 0.5, and remembers about four months. Some leave for
    good, and nobody pauses.
    """

    def live(self, who, starts, end, seed):
        random, is_gone, found = np.random.default_rng([seed, 1]), np.zeros(len(who), bool), []
        wander, memory = np.random.default_rng(self.peak), np.exp(-1 / 120)
        level = wander.normal(0, 0.5, len(self.pace))
        for day in range(-self.days, end + 1):
            level = memory * level + wander.normal(0, 0.5 * np.sqrt(1 - memory**2), len(level))
            is_here = (starts <= day) & ~is_gone
            is_gone |= is_here & (random.random(len(who)) < 0.0011)
            buys = random.random(len(who)) < (self.pace * np.exp(level))[who]
            rows = np.flatnonzero(is_here & ~is_gone & buys)
            amount = self.basket[who[rows]] * random.gamma(6, 1 / 6, len(rows))
            found.append(pd.DataFrame({"row": rows, "day": day, "amount": amount.round(2)}))
        return pd.concat(found, ignore_index=True)


def drifting(count, seed):
    return Drifting(**vars(Shop.of(count, seed, peak=seed)))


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
