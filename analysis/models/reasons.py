"""Reason codes: why each customer is on the list, by one method for any model.

Set one column to its typical value, score the customer again, and see how far the risk falls.
The largest falls are the reasons, among columns that help the model on customers it never saw.
They say what the model responds to, not what causes leaving.
"""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
import pandas as pd

from analysis.customers.customers import Column, Customers, Scored
from analysis.files.columns import NEW_LEVEL
from analysis.files.dates import EPOCH
from analysis.models.cross_prediction import OutOfFold
from analysis.models.final import FinalModel
from analysis.models.relevance import relevant_columns

REASONS = 3
FEW = ("", "once", "twice")
SMALLEST_FALL = 0.2
"""In log odds: about 5 points at a risk of a half, and 2 points at one of 10% or 90%."""
MOST_ROWS = 200_000


def reasons(
    listed: Scored, model: FinalModel, predicted: OutOfFold, leading: list[np.ndarray]
) -> dict[str, pd.Series]:
    """The columns `reason_1` to `reason_3`. Those in `leading` come before the model's own."""
    said, customers = list(leading), listed.customers
    if model.fitted and len(customers):
        is_relevant = relevant_columns(model.name, predicted)
        said += list(explain(customers, predicted.history, model.log_odds, is_relevant).T)
    elif not said:
        said = [explain_score(model.name, listed.score)]
    said += [np.full(len(customers), "", dtype=object)] * REASONS
    return {f"reason_{n + 1}": pd.Series(said[n], dtype="str") for n in range(REASONS)}


def explain(
    listed: Customers,
    history: Customers,
    score: Callable[[np.ndarray], np.ndarray],
    is_relevant: np.ndarray,
) -> np.ndarray:
    """Up to three phrases for each customer, strongest first, padded with blanks.

    `score` gives log odds, and `is_relevant` marks the columns that may be reasons.
    """
    features = listed.features
    phrases = np.full((len(listed), REASONS), "", dtype=object)
    if not len(listed):
        return phrases
    actual = score(features)
    typical = [_typical(c, history.features[:MOST_ROWS, i]) for i, c in enumerate(listed.columns)]
    falls = np.zeros(features.shape)
    for index, usual in enumerate(typical):
        column, differs = listed.columns[index], features[:, index] != usual
        if column.is_skewed:
            differs = (features[:, index] < usual) & bool(column.phrase)
        if is_relevant[index] and differs.any():
            changed = features[differs]
            changed[:, index] = usual
            falls[differs, index] = actual[differs] - score(changed)
    strongest = np.argsort(-falls, axis=1, kind="stable")[:, :REASONS]
    telling = np.take_along_axis(falls > SMALLEST_FALL, strongest, 1)
    for index, column in enumerate(listed.columns):
        rows, places = np.nonzero(telling & (strongest == index))
        codes, values = pd.factorize(features[rows, index], use_na_sentinel=False)
        said = [_phrase(column, value, typical[index]) for value in values]
        phrases[rows, places] = np.array(said, dtype=object)[codes]
    return phrases


def explain_score(name: str, scores: np.ndarray) -> np.ndarray:
    """A ready-made score is its own reason."""
    return np.array([f"{name} is {plain(score)}" for score in scores], dtype=object)


def rhythm(listed: Customers) -> np.ndarray:
    """With orders, the first reason: how often each customer orders, and how long it has been."""

    def said(gap: float, orders: int, since: float) -> str:
        last = _days(since) if since else "on the day of this list"
        if orders < len(FEW):
            return f"Has ordered only {FEW[orders]} lately; the last was {last}"
        every = f"{gap:.0f} days" if gap >= 1.5 else "day"
        return f"Usually orders every {every}; the last was {last}"

    columns = listed.frame[["usual_gap", "orders_seen", "days_away"]]
    return np.array([said(*each) for each in columns.itertuples(index=False)], dtype=object)


def plain(number: float) -> str:
    """
    >>> plain(1204.5), plain(0.12345), plain(3.0)
    ('1,204', '0.123', '3')
    """
    if abs(number) >= 100:
        return f"{number:,.0f}"
    return np.format_float_positional(float(number), precision=3, fractional=False, trim="-")


def _typical(column: Column, values: np.ndarray) -> float:
    known = values[~np.isnan(values)]
    if column.type == "text" or not known.size:
        return 0.0  # levels are numbered commonest first
    return float(np.quantile(known, 0.5, method="lower"))


def _phrase(column: Column, value: float, typical: float) -> str:
    name = column.name.replace("_", " ").strip()
    if column.phrase:
        return f"{column.phrase.format(f'{value:,.0f}')} (typically {typical:,.0f})"
    if np.isnan(value):
        return f"{name} is blank"
    if column.type == "text":
        return f"{name} is {'a new value' if value == NEW_LEVEL else column.levels[int(value)]}"
    if column.type == "date" and not column.is_age:
        return f"{name} is in {_year(value)} (typically {_year(typical)})"
    if column.type == "date":
        return f"{name} is {_days(value)} (typically {_days(typical)})"
    return f"{name} is {plain(value)} (typically {plain(typical)})"


def _days(age: float) -> str:
    return f"{plain(abs(age))} day{'s' * int(abs(age) != 1)} {'ago' if age >= 0 else 'ahead'}"


def _year(days_before_1970: float) -> int:
    return (EPOCH - timedelta(float(days_before_1970))).year
