"""The outcome column -> who left, who stayed, and whose outcome is not known."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing, suggest
from analysis.files.spelling import MISSING_MARKS, as_text, fold_label
from analysis.files.table import Table
from analysis.settings import Data


@dataclass(frozen=True)
class Outcomes:
    rows: np.ndarray
    """The rows of the table that have one of the two outcomes."""
    left: np.ndarray
    """For each of those rows, whether it is a leaver's."""
    blank: int
    other: int
    """How many rows have a label that is neither positive nor negative."""


def labels(cells: pd.Series, blanks: tuple[str, ...] = ()) -> pd.Series:
    """Outcome labels, folded, and blank where the outcome is not known."""
    codes, distinct = pd.factorize(as_text(cells))
    folded = pd.Series([fold_label(label) for label in distinct], dtype="str")
    unknown = folded.isin([*MISSING_MARKS, *map(fold_label, blanks)])
    if folded[~unknown].nunique() > 1:  # otherwise "N/A" may itself be the second label
        folded[unknown] = ""
    return folded.take(codes).reset_index(drop=True)


def read_outcome(table: Table, data: Data) -> Outcomes:
    name = table.require(data.outcome, "data.outcome")
    where, label = table.where(name), labels(table.cells[name], data.blanks)
    seen = [each for each in label.value_counts().index if each]
    positive = _named(where, data.positive, "data.positive", seen)
    negative = _named(where, data.negative, "data.negative", seen)
    if both := sorted(set(positive) & set(negative)):
        raise InputError(
            where, f"{listing(both)} is both positive and negative", "Keep it under one of them."
        )
    rest = [each for each in seen if each not in positive]
    if not rest:
        raise InputError(
            where,
            f"every outcome is {listing(seen)}, and both outcomes are needed",
            "Export those who stayed too, with a label of their own.",
        )
    if rest[1:] and not negative:
        raise InputError(
            where,
            f"it has {len(seen):,} labels, and no setting places {listing(rest, most=8)}",
            "List the labels of a bad outcome under data.positive, and those of a good one under "
            "data.negative. Rows with any further label are left out.",
        )
    rows = np.flatnonzero(label.isin([*positive, *(negative or rest)]))
    blank = int((label == "").sum())
    left = label.isin(positive).to_numpy()[rows]
    return Outcomes(rows, left, blank, len(label) - len(rows) - blank)


def _named(where: str, given: tuple[str, ...], key: str, seen: list[str]) -> list[str]:
    """The labels of a setting, folded. A misspelt one would drop its rows, so each must occur."""
    for each in given:
        if fold_label(each) not in seen:
            raise InputError(
                where,
                f'the label "{each}" of {key} never occurs, and both outcomes are needed',
                f"Correct {key}. "
                + (suggest(each, seen[:100]) if seen else "The column is blank."),
            )
    return list(map(fold_label, given))
