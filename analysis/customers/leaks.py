"""Columns that foretell the outcome too well to have been known before it."""

import numpy as np

from analysis.customers.customers import Customers
from analysis.customers.split import FOLDS, folds
from analysis.ranking.sweep import Ranking

SUSPICIOUS_AUC = 0.90
BINS = 32
MOST_ROWS = 200_000


def suspects(validation: Customers, blanks: dict[str, np.ndarray]) -> dict[str, str]:
    """Each suspicious column -> why. `blanks` adds columns of which only blankness is known."""
    sample = validation.take(slice(MOST_ROWS))
    outcome, fold = sample.outcome, folds(sample)
    values = {column.name: sample.features[:, i] for i, column in enumerate(sample.columns)}
    is_text = {column.name for column in sample.columns if column.type == "text"}
    found = {}
    for name, blank in (blanks | {name: np.isnan(each) for name, each in values.items()}).items():
        blank = blank[: len(sample)]
        by_blank = _out_of_fold_auc(blank.astype(int), outcome, fold) if blank.any() else 0.5
        by_value = (
            _auc_by_value(values[name], name in is_text, outcome, fold) if name in values else 0
        )
        if max(by_blank, by_value) >= SUSPICIOUS_AUC:
            how = "whether it is blank" if by_blank >= SUSPICIOUS_AUC else "its value"
            found[name] = f"{how} alone predicts the outcome (AUC {max(by_blank, by_value):.2f})"
    return found


def _auc_by_value(
    values: np.ndarray, is_text: bool, outcome: np.ndarray, fold: np.ndarray
) -> float:
    known = ~np.isnan(values)
    if is_text or not known.any():
        return _out_of_fold_auc(np.nan_to_num(values + 1).astype(int), outcome, fold)
    as_it_stands = Ranking(np.where(known, values, np.median(values[known])), outcome).sweep.auc
    binned = _out_of_fold_auc(bin_numbers(values, values, BINS), outcome, fold)
    return float(max(binned, as_it_stands, 1 - as_it_stands))


def bin_numbers(values: np.ndarray, reference: np.ndarray, bins: int) -> np.ndarray:
    """Bin by the reference's quantiles. Blanks, and a value that many share, get their own bin."""
    known = reference[~np.isnan(reference)]
    edges = np.unique(np.quantile(known, np.linspace(0, 1, bins + 1), method="lower"))
    places = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
    return np.where(np.isnan(values), 0, places + 1)


def _out_of_fold_auc(bins: np.ndarray, outcome: np.ndarray, fold: np.ndarray) -> float:
    """Score each customer by the leaving rate of their bin in the other folds."""
    size = int(bins.max()) + 1
    cell = fold * size + bins
    seen, left = (
        np.bincount(cell, weights, FOLDS * size).reshape(FOLDS, size) for weights in (None, outcome)
    )
    rate = (left.sum(axis=0) - left + outcome.mean()) / (seen.sum(axis=0) - seen + 1)
    return float(Ranking(rate[fold, bins], outcome).sweep.auc)
