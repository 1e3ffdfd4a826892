"""Whether two samples of a column differ, by the population stability index."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import chdtrc

from analysis.ranking.bins import bin_numbers

BINS = 10
MOST_LEVELS = 20


@dataclass(frozen=True)
class Stability:
    index: float
    """Less its mean by chance. Credit scorers call over 0.1 a move, and over 0.25 a large one."""
    p: float
    """The chance of so large an index between two samples of one population."""


def stability(
    before: np.ndarray, now: np.ndarray, weight: np.ndarray, is_text: bool = False
) -> Stability:
    """`weight` is that of each value before. Text is numbered commonest first, and -1 if new."""
    if is_text or np.isnan(before).all():
        # New levels fall in with the rare ones.
        levels = (np.where(each < 0, MOST_LEVELS, each) for each in (before, now))
        old, new = (np.nan_to_num(np.minimum(e, MOST_LEVELS) + 1).astype(int) for e in levels)
    else:
        old, new = (bin_numbers(each, before, BINS) for each in (before, now))
    weight = weight * weight.sum() / (weight**2).sum()  # it now adds up to the effective size
    size = max(old.max(), new.max()) + 1
    counts = np.array([np.bincount(old, weight, size), np.bincount(new, minlength=size)])
    counts = counts[:, counts.any(axis=0)]
    # Each bin gets half a customer of the smaller sample, so that an empty one is no infinity.
    sizes = counts.sum(axis=1, keepdims=True)
    first, second = (counts / sizes + 0.5 / sizes.min()) / (1 + 0.5 * counts.shape[1] / sizes.min())
    index = float(((second - first) * np.log(second / first)).sum())
    noise = float((1 / sizes).sum())
    freedom = max(len(first) - 1, 1)
    return Stability(max(index - freedom * noise, 0.0), float(chdtrc(freedom, index / noise)))


def undo_shift(
    before: np.ndarray, now: np.ndarray, weight: np.ndarray, is_text: bool = False
) -> np.ndarray:
    """The least change to `now` that gives it the distribution of `before`.

    A number keeps its rank. Of a level that has grown, or of blanks, the last rows go to the
    levels that have shrunk. Those are random ones, if the rows are in hash order.

    >>> undo_shift(np.array([1.0, 2, 3]), np.array([300.0, 100, 200]), np.ones(3))
    array([3., 1., 2.])
    """
    old, new = (np.nan_to_num(each + 2) if is_text else ~np.isnan(each) for each in (before, now))
    levels = _rebalanced(old.astype(int), new.astype(int), weight)
    if is_text:
        return np.where(levels == 0, np.nan, levels - 2).astype(now.dtype)
    undone, rows, known = np.full_like(now, np.nan), np.flatnonzero(levels), old.astype(bool)
    if rows.size:
        # A number that was blank takes a place anywhere in the ranking.
        rank = np.linspace(0, 1, len(rows))
        is_filled = ~np.isnan(now[rows])
        rank[~is_filled] = np.linspace(0, 1, (~is_filled).sum())
        rank[is_filled] = now[rows[is_filled]].argsort(stable=True).argsort() / max(
            is_filled.sum() - 1, 1
        )
        undone[rows] = np.quantile(
            before[known], rank, weights=weight[known], method="inverted_cdf"
        )
    return undone


def _rebalanced(old: np.ndarray, new: np.ndarray, weight: np.ndarray) -> np.ndarray:
    size = max(old.max(), new.max()) + 1
    wanted = np.diff(
        np.round(np.bincount(old, weight, size).cumsum() * len(new) / weight.sum()), prepend=0
    )
    counts, order = np.bincount(new, minlength=size), np.argsort(new, stable=True)
    nth = np.arange(len(new)) - (counts.cumsum() - counts)[new[order]]
    levels = new.copy()
    levels[np.sort(order[nth >= wanted[new[order]]])] = np.repeat(
        np.arange(size), np.maximum(wanted - counts, 0).astype(int)
    )
    return levels
