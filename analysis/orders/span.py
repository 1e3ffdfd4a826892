"""The days that a log really covers. Missing days would make every customer look lapsed."""

import numpy as np
import pandas as pd

from analysis.customers.periods import to_date
from analysis.errors import InputError
from analysis.files.spelling import as_text

MOST_STRAYS = 20
LONGEST_CLOSURE = 14
"""A shop may shut for this many days, or for half of `lapse_days` if that is more."""
WEEKS = 4
BY_CHANCE = 0.001
CLOCK = r"(?i)(\d{1,2}):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([ap]m)?"


def settle(
    where: str, days: np.ndarray, as_of: int | None, lapse_days: int, is_allowed: bool
) -> tuple[int, int, int]:
    """The first day, the last, and how many rows lie far outside them.

    `is_allowed` lets a long stretch without orders through.
    """
    counts = np.bincount(days[(days > 0) & (days <= (as_of or np.inf))].astype(np.int32))
    if not (open_days := np.flatnonzero(counts)).size:
        raise InputError(where, "no order is dated up to data.as_of", "Move it on, or remove it.")
    longest = max(LONGEST_CLOSURE, lapse_days // 2)
    runs = np.split(open_days, np.flatnonzero(np.diff(open_days) > longest + 1) + 1)
    real = [run for run in runs if counts[run].sum() > MOST_STRAYS] or runs
    if real[1:] and not is_allowed:
        raise InputError(
            where,
            f"nobody ordered between {to_date(real[-2][-1])} and {to_date(real[-1][0])}, so "
            "everybody would seem to have left",
            "Export the missing days, or only those on one side. If the shop really was shut, "
            "list this column under data.allow.",
        )
    first, last = int(real[0][0]), int(real[-1][-1])
    if as_of and not is_allowed and as_of - last > np.diff(real[-1], prepend=real[-1][0] - 1).max():
        raise InputError(
            where,
            f"the orders end on {to_date(last)}, but data.as_of is {to_date(as_of)}",
            "Export a newer log, or move data.as_of back. If the shop really was shut, list this "
            "column under data.allow.",
        )
    return first, as_of or last, int(counts.sum() - counts[first : last + 1].sum())


def is_partial(stamps: pd.Series, ids: pd.Series, days: np.ndarray, last: int) -> bool:
    """Whether the log was exported during its last day.

    That day then has far fewer customers than its weekday had before, or ends hours early.
    """
    rows = np.flatnonzero((days >= last - 7 * WEEKS) & (days <= last))
    recent = pd.DataFrame({"day": days[rows], "id": ids.iloc[rows].array})
    buyers = recent.groupby("day")["id"].nunique()
    usual = buyers.reindex(last - 7 * np.arange(1, WEEKS + 1), fill_value=0).median()
    if buyers[last] < min(usual / 2, usual - 3 * np.sqrt(usual)):
        return True
    minutes, is_last = _minutes(stamps.iloc[rows]), days[rows] == last
    is_alike = (last - days[rows]) % 7 == 0
    if not (before := minutes[is_alike & ~is_last]).size:
        return False
    later = (before > minutes[is_last].max()).mean()
    return bool(later > 0.05 and (1 - later) ** buyers[last] < BY_CHANCE)


def _minutes(stamps: pd.Series) -> np.ndarray:
    """Since midnight, or 0 where there is no time of day."""
    if stamps.dtype.kind == "M":
        return (stamps.dt.hour * 60 + stamps.dt.minute).to_numpy()
    codes, spellings = pd.factorize(as_text(stamps))
    parts = pd.Series(spellings).str.extract(CLOCK)
    hour, minute = (parts[n].astype(float).fillna(0) for n in (0, 1))
    hour = hour.where(parts[2].isna(), hour % 12 + 12 * (parts[2].str.lower() == "pm"))
    return (hour * 60 + minute).to_numpy()[codes]
