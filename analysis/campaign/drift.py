"""What moved between the history and today's customers, by the population stability index."""

from dataclasses import dataclass

import numpy as np

from analysis.customers.customers import Customers
from analysis.customers.leaks import bin_numbers

MOVED = 0.10
VOIDS_BY_RISK = 0.25
"""The usual rules of thumb in credit scoring: over 0.1 has moved, over 0.25 has moved far."""
VOIDS_BY_COLUMN = 0.50
"""One column is only a part of the risk, so it must move further."""
BINS = 10
MOST_LEVELS = 20
MOST_ROWS = 200_000


@dataclass(frozen=True)
class Shift:
    name: str | None
    """A column, or None for the model's risk."""
    index: float
    medians: tuple[float, float] | None
    """Before and now, for numbers."""

    @property
    def voids(self) -> bool:
        return self.index >= (VOIDS_BY_RISK if self.name is None else VOIDS_BY_COLUMN)


def drift(
    history: Customers, current: Customers, risk_before: np.ndarray, risk_now: np.ndarray
) -> tuple[Shift, ...]:
    """All that moved, furthest first."""
    shifts = [_shift(None, risk_before, risk_now)]
    for index, column in enumerate(history.columns):
        before, now = history.features[:, index], current.features[:, index]
        shifts.append(_shift(column.name, before, now, column.type == "text"))
    seen = {column.name for column in history.columns}
    for name in [name for name in history.figures if name not in seen]:
        shifts.append(_shift(name, history.figures[name], current.figures[name]))
    return tuple(sorted((s for s in shifts if s.index >= MOVED), key=lambda s: -s.index))


def _shift(name: str | None, before: np.ndarray, now: np.ndarray, is_text: bool = False) -> Shift:
    before, now = before[:MOST_ROWS], now[:MOST_ROWS]
    if is_text or np.isnan(before).all():
        # New levels fall in with the rare ones, past the commonest.
        levels = (np.where(each < 0, MOST_LEVELS, each) for each in (before, now))
        bins = [np.nan_to_num(np.minimum(each, MOST_LEVELS) + 1).astype(int) for each in levels]
        return Shift(name, stability_index(*bins), None)
    index = stability_index(bin_numbers(before, before, BINS), bin_numbers(now, before, BINS))
    medians = (
        None if np.isnan(now).all() else (float(np.nanmedian(before)), float(np.nanmedian(now)))
    )
    return Shift(name, index, medians)


def stability_index(before: np.ndarray, now: np.ndarray) -> float:
    """The index between two sets of bins, less what chance alone would give.

    Each bin gets half a customer, in all, so that an empty one leaves the figure finite.
    """
    size = max(before.max(), now.max()) + 1
    counts = np.array([np.bincount(each, minlength=size) for each in (before, now)])
    counts = counts[:, counts.any(axis=0)]
    old, new = (counts + 0.5) / (counts + 0.5).sum(axis=1, keepdims=True)
    by_chance = (len(old) - 1) * (1 / len(before) + 1 / len(now))
    return max(float(((new - old) * np.log(new / old)).sum() - by_chance), 0.0)
