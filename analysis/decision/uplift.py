"""Heterogeneous treatment effects: whether calls keep some groups more often than others.

The riskiest customers need not be those whom a call keeps (Ascarza 2018). A save rate is 1 less a
ratio of leaving rates, and is tested and shrunk as the logarithm of that ratio.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
lazy from scipy.special import chdtrc

from analysis.customers.customers import SEGMENT, Scored
from analysis.customers.segments import pool, regrouped
from analysis.decision.save_rate import Z
from analysis.ranking.rounding import RATE_DIGITS

RISK = "risk"
BY_CHANCE = 0.04
"""The chance of claiming a difference where there is none, over all the tests together."""
FEWEST_LEAVERS = 15
"""A level is tested on its own if its smaller arm should hold this many."""
MOST_LEVELS = 12
BANDS, LEAVERS_IN_A_BAND = (2, 8), 150


@dataclass(frozen=True)
class Covariates:
    """All that a customer's save rate may depend on."""

    risk: np.ndarray
    segments: pd.DataFrame

    @classmethod
    def of(cls, scored: Scored) -> Self:
        return cls(scored.risk, scored.customers.under(SEGMENT))

    def take(self, rows: np.ndarray) -> Self:
        return type(self)(self.risk[rows], self.segments.iloc[rows])


@dataclass(frozen=True)
class Grouping:
    by: str | None
    """A segment, or None for bands of risk."""
    levels: tuple[str, ...]
    cuts: tuple[float, ...] = ()

    def codes(self, rows: Covariates) -> np.ndarray:
        if self.by is None:
            return np.digitize(rows.risk, self.cuts)
        return regrouped(
            rows.segments[self.by], self.levels[:-1], self.levels[-1]
        ).cat.codes.to_numpy()


@dataclass(frozen=True)
class GroupRates:
    grouping: Grouping
    p: float
    """The p-value of Cochran's Q test, whose null hypothesis is one rate for all."""
    table: pd.DataFrame
    """For each level: `customers`, the `measured` rate from `low` to `high`, that rate `shrunk`
    toward the common one, and the one `used`, which a stated rate has scaled."""
    middles: np.ndarray
    """Each level's mean risk, among those expected to leave."""

    @classmethod
    def of(cls, grouping: Grouping, rows: Covariates, called: np.ndarray, left: np.ndarray) -> Self:
        codes, size = grouping.codes(rows), len(grouping.levels)
        n1, x1, n0, x0 = (
            np.bincount(codes, each, size)
            for each in (called, called & left, ~called, ~called & left)
        )
        is_seen = (n1 > 0) & (n0 > 0) & (x1 + x0 > 0)
        ratio = np.log((x1 + 0.5) / (n1 + 0.5)) - np.log((x0 + 0.5) / (n0 + 0.5))
        variance = 1 / (x1 + 0.5) - 1 / (n1 + 1) + 1 / (x0 + 0.5) - 1 / (n0 + 1)
        weight = is_seen / variance
        common = np.average(ratio, weights=weight + 1e-300)
        q, freedom = float((weight * (ratio - common) ** 2).sum()), int(is_seen.sum()) - 1
        # DerSimonian and Laird's (1986) estimate of how much the groups really differ.
        between = (
            max(q - freedom, 0) / (weight.sum() - (weight**2).sum() / weight.sum())
            if freedom > 0
            else 0
        )
        common = np.average(ratio, weights=is_seen / (variance + between) + 1e-300)
        used = 1 - np.exp(common + is_seen * between / (between + variance) * (ratio - common))
        measured, low, high = (
            np.where(is_seen, 1 - np.exp(ratio + z * np.sqrt(variance)), np.nan) for z in (0, Z, -Z)
        )
        used = np.clip(used, -1, np.where(high < 0, high, 1))  # proven harm is never shrunk away
        columns = {
            "customers": n1 + n0,
            "measured": measured,
            "low": low,
            "high": high,
            "shrunk": used,
            "used": used,
        }
        p = float(chdtrc(freedom, q)) if freedom > 0 else 1.0
        squares, sums = (np.bincount(codes, rows.risk**power, size) for power in (2, 1))
        table = pd.DataFrame(columns, pd.Index(grouping.levels, name="level"))
        return cls(grouping, p, table, squares / np.where(sums > 0, sums, np.nan))

    def __call__(self, rows: Covariates) -> np.ndarray:
        """Each one's save rate. Between the middles of two bands of risk it moves evenly."""
        used = self.table["used"].to_numpy()
        own, is_seen = used[self.grouping.codes(rows)], ~np.isnan(self.middles)
        if self.grouping.by is not None:
            return own
        return np.where(own < 0, own, np.interp(rows.risk, self.middles[is_seen], used[is_seen]))

    @property
    def harmed(self) -> list[str]:
        """The levels that calls are shown to drive away."""
        return list(self.table.index[self.table["high"] < 0])

    def times(self, factor: float) -> Self:
        used = np.clip(self.table["shrunk"] * factor, -1, 1)
        return replace(self, table=self.table.assign(used=used))

    def stored(self) -> dict[str, Any]:
        """For summary.json, so that later periods can rank with it."""
        columns = self.table.assign(middle=self.middles).round(RATE_DIGITS)
        levels = columns.astype(object).where(columns.notna(), None).to_dict("index")
        return {"by": self.grouping.by, "cuts": list(self.grouping.cuts), "levels": levels}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> Self:
        table = pd.DataFrame.from_dict(stored["levels"], "index").astype(float)
        grouping = Grouping(stored["by"], tuple(table.index), tuple(stored["cuts"]))
        return cls(grouping, 0.0, table.drop(columns="middle"), table["middle"].to_numpy()).times(1)


def most_significant_grouping(
    rows: Covariates, called: np.ndarray, left: np.ndarray, arms: int = 1
) -> tuple[GroupRates, bool]:
    """The grouping with the least p-value, and whether that survives Bonferroni's correction."""
    smaller_arm = min(called.mean(), 1 - called.mean())
    groupings = [_bands(rows.risk, smaller_arm * rows.risk.sum())]
    for name, levels in rows.segments.items():
        leavers = smaller_arm * pd.Series(left).groupby(levels.array, observed=True).sum()
        alone, rest = pool(leavers, FEWEST_LEAVERS, MOST_LEVELS)
        groupings.append(Grouping(str(name), (*alone, rest)))
    best = min((GroupRates.of(each, rows, called, left) for each in groupings), key=lambda e: e.p)
    return best, best.p < BY_CHANCE / len(groupings) / arms


def _bands(risk: np.ndarray, leavers: float) -> Grouping:
    """Each band should hold as many leavers, so the bands are narrowest where the list is."""
    count, ordered = int(np.clip(leavers // LEAVERS_IN_A_BAND, *BANDS)), np.sort(risk)
    places = np.searchsorted(ordered.cumsum(), np.arange(1, count) / count * ordered.sum())
    cuts = np.unique(ordered[places].round(3))
    edges = [f"{100 * each:.3g}%" for each in (0, *cuts, 1)]
    return Grouping(
        None,
        tuple(map("{} to {}".format, edges[:-1], edges[1:], strict=True)),
        tuple(cuts.tolist()),
    )
