"""Ready-made snapshots, without the rows whose window is still open: a "no" may yet be a "yes"."""

from dataclasses import replace
from datetime import date

import numpy as np
lazy from scipy.special import bdtr

from analysis.customers.customers import Customers
from analysis.customers.split import FEWEST, Split, time_split
from analysis.errors import InputError
from analysis.files.dates import to_date, to_day
from analysis.settings import Data
from analysis.sources.snapshots.history import History

BY_CHANCE = 0.001


def drop_open_windows_and_split(
    today: date | None, past: History, data: Data
) -> tuple[History, Split | None]:
    """The history as it can be tested, and its split by time. A single date has no such split."""
    history, days = past.customers, past.customers.period
    if today:
        is_known = history.days("known") <= to_day(today)
        past.notes.too_recent, history = int((~is_known).sum()), history.take(is_known)
    elif days.min() < days.max():
        _refuse_open_windows(history, data)
    if len(history):
        history = _without_a_stub(history)
    split = time_split(history) if len(history) and days.min() < days.max() else None
    if days.min() < days.max() and split is None or not len(history):
        raise InputError(
            data.source,
            f"its dates run from {to_date(days.min())} to {to_date(days.max())}, and an outcome "
            f"takes {data.outcome_days:,} days to be known. So no period can be tested on a model "
            f"that had {FEWEST} of each outcome to learn from",
            "Export a longer history, or check data.outcome_days. For a study that does not test "
            "on later periods, keep one row for each id and take out data.date.",
        )
    if days.min() == days.max():
        history = replace(history, frame=history.frame.drop(columns=["date", "period", "known"]))
    return replace(past, customers=history), split


def _refuse_open_windows(history: Customers, data: Data) -> None:
    """With no day to go by, they show in how few of the latest rows have the outcome."""
    days, span = history.days("date"), data.outcome_days or 0
    is_late = days > days.max() - span / 2
    late, rest = history.outcome[is_late], history.outcome[~is_late]
    # One snapshot alone may be low for its season.
    share = 0.5 if days[is_late].min() < days.max() else 0.25
    is_low = rest.size and late.mean() < share * rest.mean()
    if is_low and bdtr(int(late.sum()), len(late), rest.mean()) < BY_CHANCE:
        raise InputError(
            data.source,
            f"{late.mean():.1%} of its latest rows have the outcome, and {rest.mean():.1%} of "
            "the rest, as if their windows were still open",
            "Set data.as_of to the day of the export. Rows too recent are then left out.",
        )


def _without_a_stub(history: Customers) -> Customers:
    """A last month that has barely begun joins the one before."""
    period = history.period
    days, sizes = np.unique(period, return_counts=True)
    is_gathered = (period != history.days("date")).any()
    if is_gathered and len(days) > 2 and sizes[-1] < np.median(sizes) / 2:
        return history.assign(period=np.minimum(period, days[-2]))
    return history
