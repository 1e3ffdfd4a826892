"""What moved between the history and today's customers, by the population stability index."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from analysis.customers.customers import Customers
from analysis.ranking.bins import bin_numbers

MOVED = 0.10
VOIDS_BY_RISK = 0.25
"""The usual rules of thumb in credit scoring: over 0.1 has moved, over 0.25 has moved far."""
VOIDS_BY_COLUMN = 0.50
"""One column is only a part of the risk, so it must move further."""
BY_CHANCE = 0.001
BINS = 10
MOST_LEVELS = 20
MOST_ROWS = 200_000
FEWEST_FOR_A_MEDIAN = 20


@dataclass(frozen=True)
class Shift:
    name: str | None
    """A column, or None for the model's risk."""
    index: float
    medians: tuple[float, float] | None
    """Before and now, to two digits. Only for numbers, and never of a few customers."""

    @property
    def voids(self) -> bool:
        return self.index >= (VOIDS_BY_RISK if self.name is None else VOIDS_BY_COLUMN)


def drift(
    history: Customers,
    current: Customers,
    risk_before: np.ndarray,
    weight_before: np.ndarray,
    risk_now: np.ndarray,
) -> tuple[Shift, ...]:
    """All that moved, furthest first."""
    shifts = [_shift(None, risk_before, weight_before, risk_now, "number")]
    for index, column in enumerate(history.columns):
        before, now = history.features[:, index], current.features[:, index]
        shifts.append(_shift(column.name, before, history.weight, now, column.type))
    seen = {column.name for column in history.columns}
    for name in [name for name in history.supplied if name not in seen]:
        before, now = history.supplied[name], current.supplied[name]
        shifts.append(_shift(name, before, history.weight, now, "number"))
    return tuple(sorted((s for s in shifts if s.index >= MOVED), key=lambda s: -s.index))


def _shift(
    name: str | None, before: np.ndarray, weight: np.ndarray, now: np.ndarray, type_: str
) -> Shift:
    before, weight, now = before[:MOST_ROWS], weight[:MOST_ROWS], now[:MOST_ROWS]
    if type_ == "text" or np.isnan(before).all():
        # New levels fall in with the rare ones, past the commonest.
        levels = (np.where(each < 0, MOST_LEVELS, each) for each in (before, now))
        old, new = (np.nan_to_num(np.minimum(e, MOST_LEVELS) + 1).astype(int) for e in levels)
    else:
        old, new = (bin_numbers(each, before, BINS) for each in (before, now))
    known = [each[~np.isnan(each)] for each in (before, now)]
    medians = None
    if type_ == "number" and min(map(len, known)) >= FEWEST_FOR_A_MEDIAN:
        medians = float(f"{np.median(known[0]):.2g}"), float(f"{np.median(known[1]):.2g}")
    return Shift(name, stability_index(old, new, weight), medians)


def stability_index(before: np.ndarray, now: np.ndarray, weight: np.ndarray | None = None) -> float:
    """The index between two sets of bins, less its mean by chance; 0 if chance could explain it.

    `weight` is that of each customer before. Each bin gets half a customer more, so that an
    empty one leaves the figure finite.
    """
    weight = np.ones(len(before)) if weight is None else weight
    weight = weight * weight.sum() / (weight**2).sum()  # it now adds up to the effective size
    size = max(before.max(), now.max()) + 1
    counts = np.array([np.bincount(before, weight, size), np.bincount(now, minlength=size)])
    counts = counts[:, counts.any(axis=0)]
    old, new = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
    index, noise = float(((new - old) * np.log(new / old)).sum()), (1 / counts.sum(axis=1)).sum()
    freedom = max(len(old) - 1, 1)
    return float(index - freedom * noise) if index > noise * chdtri(freedom, BY_CHANCE) else 0.0
