"""A history in which each row has a date: its periods, and what its outcomes must look like."""

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.customers.split import FEWEST, MOST_PERIODS
from analysis.errors import InputError

LEEWAY = 3
"""Days by which a window may overlap the next snapshot, since months differ in length."""
NEARLY_ALL = 0.9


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
