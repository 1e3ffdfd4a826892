"""Columns that foretell the outcome too well to have been known before it."""

from collections.abc import Iterator

import numpy as np
lazy from scipy.special import gammaln, logsumexp

from analysis.customers.customers import Customers
from analysis.customers.split import FOLDS, folds
from analysis.ranking.bins import bin_numbers
from analysis.ranking.sweep import Ranking

SUSPICIOUS_AUC = 0.90
BINS = 32
MOST_ROWS = 200_000

FAIR_SHARE, LEAKING_SHARE = 0.06, 0.10
"""A pocket is a group with a real share of all leavers, and almost no stayer. In public files a
fair pocket holds up to the first share, and a leak from the second."""
POCKET_FEWEST = 10
POCKET_RATIO, LARGE_POCKET_RATIO, LARGE_SHARE = 300, 100, 0.15
"""Almost no stayer: a leaver is this many times as likely as a stayer to be in the group."""
POCKET_ODDS = (6, 99)
"""However rare or common leavers are, it takes at least and at most this many for each stayer."""
LEAST_RATIO = 20
"""And never less than this ratio, or where nearly all leave, any group would be a pocket."""
BY_CHANCE, BY_CHANCE_IF_SMALL, SMALL = 1e-6, 1e-15, 20
"""The chance of so pure a group must be tiny, since thousands of groups are tried."""
NO_CLIFF = 1e-5


def suspects(history: Customers, others: dict[str, np.ndarray]) -> dict[str, str]:
    """Each suspicious column -> why, in words that give no customer's value.

    `others` adds columns of numbers that are no features, in the history's order.
    """
    sample = history.take(slice(MOST_ROWS))
    outcome, fold = sample.outcome, folds(sample.person, sample.outcome)
    values = {column.name: sample.features[:, i] for i, column in enumerate(sample.columns)}
    is_text = {column.name for column in sample.columns if column.type == "text"}
    found = {
        name: next(_signs(each[: len(sample)], name in is_text, outcome, fold), None)
        for name, each in (others | values).items()
    }
    return {name: why for name, why in found.items() if why}


def _signs(values: np.ndarray, is_text: bool, left: np.ndarray, fold: np.ndarray) -> Iterator[str]:
    """Each way in which one column gives the outcome away, the plainest first."""
    blank = np.isnan(values)
    if blank.all():
        return
    if blank.any() and (auc := _auc(_rate_elsewhere(blank, left, fold), left)) >= SUSPICIOUS_AUC:
        yield f"whether it is blank alone predicts the outcome (AUC {auc:.2f})"
    bins = np.nan_to_num(values + 1).astype(int) if is_text else bin_numbers(values, values, BINS)
    rate = _rate_elsewhere(bins, left, fold)
    auc = _auc(rate, left)
    if not is_text:
        as_it_stands = _auc(np.where(blank, np.median(values[~blank]), values), left)
        auc = max(auc, as_it_stands, 1 - as_it_stands)
    if auc >= SUSPICIOUS_AUC:
        yield f"its value alone predicts the outcome (AUC {auc:.2f})"

    groups = {"being blank": blank, "being filled": ~blank}
    if is_text:
        leavers, stayers = np.bincount(bins, left), np.bincount(bins, ~left)
        groups["one of its values"] = bins == (leavers * _is_pure(leavers, stayers, left)).argmax()
        groups["any value but its commonest"] = values > 0
        groups["a group of its values"] = np.isin(bins, bins[_purest_range(rate, left)])
    elif (inside := _purest_range(values, left)).any() and _is_a_cliff(values, inside, left):
        groups["a range of its values"] = inside
    for what, inside in groups.items():
        leavers, stayers = left[inside].sum(), (~left[inside]).sum()
        bound = BY_CHANCE if leavers >= SMALL else BY_CHANCE_IF_SMALL
        if _is_pure(leavers, stayers, left) and _chance(left[inside], left[~inside]) < bound:
            yield f"{what} marks {leavers:,} rows with the outcome, and {stayers:,} without"


def _is_pure(leavers: np.ndarray, stayers: np.ndarray, left: np.ndarray) -> np.ndarray:
    """Whether groups with these counts are pockets."""
    ratio = np.where(leavers >= LARGE_SHARE * left.sum(), LARGE_POCKET_RATIO, POCKET_RATIO)
    usual = left.sum() / (~left).sum()
    odds = np.maximum(np.clip(ratio * usual, *POCKET_ODDS), LEAST_RATIO * usual)
    fair = FAIR_SHARE * left.sum()
    enough = max(min(fair + 2.5 * np.sqrt(fair), LEAKING_SHARE * left.sum()), POCKET_FEWEST)
    return (leavers >= enough) & (leavers >= odds * stayers)


def _purest_range(values: np.ndarray, left: np.ndarray) -> np.ndarray:
    """The rows of the widest range that is a pocket. There may be none."""
    sides = [np.sort(values[~np.isnan(values) & side]) for side in (left, ~left)]
    if not sides[0].size:
        return np.zeros(len(values), dtype=bool)
    ends = np.unique(np.quantile(sides[0], np.linspace(0, 1, 201), method="lower"))
    leavers, stayers = (
        np.searchsorted(each, ends, "right") - np.searchsorted(each, ends, "left")[:, None]
        for each in sides
    )
    merit = np.where(_is_pure(leavers, stayers, left), leavers - POCKET_ODDS[0] * stayers + 1, 0)
    low, high = np.unravel_index(merit.argmax(), merit.shape)
    return (values >= ends[low]) & (values <= ends[high]) & merit.any()


def _is_a_cliff(values: np.ndarray, inside: np.ndarray, left: np.ndarray) -> bool:
    """Whether leavers thin out sharply beside a range.

    In a small file the far end of a fair column may hold only leavers, but then the rows next to
    it hold nearly as many.
    """
    distance = np.fmax(values[inside].min() - values, values - values[inside].max())
    outside = np.flatnonzero(distance > 0)
    nearest = outside[np.argsort(distance[outside], kind="stable")[: inside.sum()]]
    return _chance(left[inside], left[nearest]) < NO_CLIFF


def _chance(group: np.ndarray, others: np.ndarray) -> float:
    """Fisher's one-sided test that a group holds more than its share of the leavers."""

    def log_ways(total: int, chosen: np.ndarray | int) -> np.ndarray:
        return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)

    leavers = int(group.sum() + others.sum())
    inside = np.arange(group.sum(), min(len(group), leavers) + 1)
    ways = log_ways(len(group), inside) + log_ways(len(others), leavers - inside)
    return float(np.exp(logsumexp(ways) - log_ways(len(group) + len(others), leavers)))


def _rate_elsewhere(bins: np.ndarray, left: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """For each customer, the leaving rate of their bin in the other folds."""
    bins = bins.astype(int)
    size = int(bins.max()) + 1
    seen, gone = (
        np.bincount(fold * size + bins, weights, FOLDS * size).reshape(FOLDS, size)
        for weights in (None, left)
    )
    rate = (gone.sum(axis=0) - gone + left.mean()) / (seen.sum(axis=0) - seen + 1)
    return rate[fold, bins]


def _auc(score: np.ndarray, left: np.ndarray) -> float:
    return float(Ranking(score, left).sweep.auc)
