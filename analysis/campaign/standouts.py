"""Which levels of a segment differ from the others by more than chance."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
lazy from scipy.special import chdtrc

from analysis.customers.segments import BLANK, OTHERS

BY_CHANCE = 0.05


@dataclass(frozen=True)
class Standouts:
    """What may be said of one rate over the levels of a segment.

    Blanks are no group of customers, so they are tested apart from the named levels.
    """

    named: pd.Series
    """The rate of each named level."""
    uneven: bool
    """Whether those differ."""
    highest: str | None
    lowest: str | None
    """Each is named only if it differs from the levels in between. Some level always comes last."""
    blank: tuple[float, float] | None
    """The rate of the blanks and that of all others, if the two differ."""

    @classmethod
    def of(
        cls, levels: pd.Series, share: np.ndarray, weight: np.ndarray, person: np.ndarray
    ) -> Self:
        """`share` is each row's part in the rate. A row of no weight is left out."""
        codes, names = levels.cat.codes.to_numpy(), levels.cat.categories
        sizes, sums = (np.bincount(codes, each, len(names)) for each in (weight, weight * share))
        rates = pd.Series(sums / np.where(sizes > 0, sizes, np.nan), names).dropna()
        named = rates.drop([BLANK, OTHERS], errors="ignore")

        def differ(*groups: pd.Index | list[str], tests: int = 1) -> bool:
            group = np.select([names.isin(each) for each in groups], range(len(groups)), -1)[codes]
            return chance_of_gap(group, share, weight * (group >= 0), person) < BY_CHANCE / tests

        ends: list[str | None] = [None, None]
        if uneven := len(named) > 1 and differ(*([each] for each in named.index)):
            pair = [str(named.idxmax()), str(named.idxmin())]
            between = named.index.drop(pair)
            is_clear = (between.empty or differ([e], between, tests=len(named)) for e in pair)
            ends = [name if clear else None for name, clear in zip(pair, is_clear, strict=True)]
        blank, rest = None, names != BLANK
        if BLANK in rates and len(rates) > 1 and differ([BLANK], names[rest]):
            blank = float(rates[BLANK]), float(sums[rest].sum() / sizes[rest].sum())
        return cls(named, uneven, ends[0], ends[1], blank)


def chance_of_gap(
    level: np.ndarray, share: np.ndarray, weight: np.ndarray, person: np.ndarray
) -> float:
    """The chance of levels so unlike, if all had one rate. A row of no weight is left out.

    This is Pearson's chi-squared test on effective sample sizes (Rao and Scott 1992). Each level
    has a design effect of its own, for weights and for people who have several rows.
    """
    rows = pd.DataFrame({"level": level, "person": person, "weight": weight, "sum": weight * share})
    rows = rows.assign(squares=rows["sum"] * share)[weight > 0]
    levels, people = (rows.groupby(by).sum() for by in ("level", ["level", "person"]))
    if len(levels) < 2:
        return 1.0
    size, mean = levels["weight"], levels["sum"] / levels["weight"]
    spread = levels["squares"] / size - mean**2
    residual = people["sum"] - people["weight"].mul(mean, level="level")
    variance, kish = (
        (each**2).groupby("level").sum() / size**2 for each in (residual, people["weight"])
    )
    # Where all of a level's people are alike, no design effect shows. Each then counts once.
    effective = (spread / variance).where(variance > 1e-12, 1 / kish)
    between = (mean - np.average(mean, weights=effective)) ** 2
    total = np.average(spread + between, weights=effective)
    statistic = (effective * between).sum() / total if total > 1e-12 else 0
    return float(chdtrc(len(levels) - 1, statistic))
