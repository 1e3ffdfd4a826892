"""The split by time, for a history with several periods: a rolling-origin evaluation."""

import numpy as np
import pandas as pd

from analysis.customers import split
from analysis.customers.customers import Customers
from analysis.customers.split import Round, Split

FEWEST = 10
"""A model, or a choice among models, needs this many of each outcome."""
MOST_PERIODS, MOST_SCORED = 120, 24
TRAINING_PERIODS, TRAINING_ROWS = 6, 10_000
"""A model learns from this many of the latest periods, or more if they have fewer rows."""


def training_rows(history: Customers, day: float) -> np.ndarray:
    """The latest rows whose outcomes were known on that day."""
    period, is_known = history.period, history.days("known") <= day
    counts = pd.Series(period[is_known]).value_counts().sort_index(ascending=False)
    needed = max(TRAINING_PERIODS, int((counts.cumsum() < TRAINING_ROWS).sum()) + 1)
    return is_known & np.isin(period, counts.index[:needed])


def time_split(history: Customers) -> Split | None:
    """Each period is scored by models that learn from what was known on its first day.

    None if too little was ever known in time.
    """
    period = history.period
    rounds = [
        Round(train, period == day)
        for day in np.unique(period)[-MOST_SCORED:]
        if has_enough(history.outcome[train := training_rows(history, day)])
    ]
    final = training_rows(history, np.inf)
    found = Split(tuple(rounds), np.zeros(len(history), dtype=bool), final, is_rolling=True)
    if not rounds or (test := held_out(history.take(found.is_scored))) is None:
        return None
    found.is_test[found.is_scored] = test
    return found


def held_out(scored: Customers) -> np.ndarray | None:
    """The test part: the latest period or, if that leaves too few, a quarter of the customers."""
    if len(scored):
        for test in (scored.is_latest, split.is_test(scored)):
            if has_enough(scored.outcome[~test]) and has_enough(scored.outcome[test], 2):
                return test
    return None


def has_enough(left: np.ndarray, fewest: int = FEWEST) -> bool:
    return bool(min(left.sum(), (~left).sum()) >= fewest)
