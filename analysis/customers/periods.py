"""Several snapshots of the same customers: their dates, their periods, and the split by time."""

from dataclasses import replace
from datetime import date, timedelta
from typing import SupportsInt

import numpy as np
import pandas as pd

from analysis.customers import columns, split
from analysis.customers.ages import EPOCH
from analysis.customers.customers import Customers
from analysis.customers.dates import without_placeholders
from analysis.customers.split import Round, Split
from analysis.errors import InputError
from analysis.files.table import Table

FEWEST = 10
"""A model, or a choice among models, needs this many of each outcome."""
MOST_PERIODS, MOST_SCORED = 120, 24
TRAINING_PERIODS, TRAINING_ROWS = 6, 10_000
"""A model learns from this many of the latest periods, or more if they have fewer rows."""
LEEWAY = 3
"""Days by which a window may overlap the next snapshot, since months differ in length."""
NEARLY_ALL = 0.9
ISO_DAY = r"\d{4}-\d\d-\d\d(?:[T ].*)?|"


def to_day(day: date) -> int:
    return (day - EPOCH).days


def to_date(day: SupportsInt) -> date:
    return EPOCH + timedelta(int(day))


def read_days(table: Table, name: str, key: str, date_order: str | None) -> np.ndarray:
    """A column of dates, as days since 1970. A blank is NaN, and a time of day is dropped."""
    name = table.require(name, key)
    cells = table.cells[name]
    if cells.dtype == "str" and cells.str.fullmatch(ISO_DAY).all():
        cells = cells.str.slice(0, 10)  # far fewer spellings are left to read
    table = replace(table, cells=pd.DataFrame({name: cells}, copy=False))
    return without_placeholders(columns.read_by_part(table, name, "date", None, date_order))


def dated(days: np.ndarray, left: np.ndarray, outcome_days: int) -> dict[str, np.ndarray]:
    """The columns `date`, `period` and `known` of a history.

    Dates that are too many or too thin to be snapshots, such as those of loans, are gathered into
    months, quarters or years.
    """
    days = days.astype(np.int32)
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int32)
    for size in (0, 1, 3, 12):
        period = days
        if size:
            starts = (months // size * size).astype("datetime64[M]")
            period = starts.astype("datetime64[D]").astype(np.int32)
        leavers = pd.Series(left).groupby(period).sum()
        if len(leavers) <= 2 or len(leavers) <= MOST_PERIODS and leavers.median() >= FEWEST:
            break
    return {"date": days, "period": period, "known": days + outcome_days}


def refuse_leaving_again(where: str, history: Customers) -> None:
    """Stop if those who left go on leaving, as when today's status is joined to every snapshot.

    Windows may overlap, so a leaver's next row is the first one dated after their window closed.
    """
    rows = pd.DataFrame({"id": pd.factorize(history.ids)[0], "left": history.outcome})
    rows = rows.assign(date=history.days("date"), known=history.days("known") - LEEWAY)
    pairs = pd.merge_asof(
        rows[history.outcome].sort_values("known"),
        rows.sort_values("date"),
        left_on="known",
        right_on="date",
        by="id",
        direction="forward",
        suffixes=("", "_next"),
    )
    again = pairs["left_next"][pairs["date_next"] > pairs["date"]].astype(float)
    if len(again) >= max(2 * FEWEST, len(pairs) / 10) and again.mean() > NEARLY_ALL:
        raise InputError(
            where,
            f"{again.sum():,.0f} rows with the outcome are followed by another of the same id with "
            "it again, as if it said who has ever had it",
            "Mark only the snapshot within data.outcome_days of which it happened, and leave out "
            "that id's later rows. If it really comes again and again, list this column under "
            "data.allow.",
        )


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
