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
    """The first day, the last, and the most days running with no order. Strays are passed over.

    `is_allowed` lets a long stretch without orders through.
    """
    counts = np.bincount(days[days > 0].astype(np.int32))
    open_days = np.flatnonzero(counts)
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
    return first, last, int(np.diff(np.concatenate(real), prepend=first - 1).max()) - 1


def last_whole_day(stamps: pd.Series, customer: np.ndarray, days: np.ndarray, end: int) -> int:
    """An export may stop during a day, or trail off in a few late orders.

    Such a day has far fewer customers than its weekday had before, or ends hours early.
    """
    rows = np.flatnonzero((days >= end - 14 * WEEKS) & (days <= end))
    buyers = pd.Series(customer[rows]).groupby(days[rows]).nunique()
    for last in range(end, end - 7 * WEEKS, -1):
        usual = buyers.reindex(last - 7.0 * np.arange(1, WEEKS + 1), fill_value=0).median()
        if buyers.get(last, 0) >= min(usual / 2, usual - 3 * np.sqrt(usual)):
            break
    is_cut = last == end and _ends_early(stamps.iloc[rows], end - days[rows], buyers[end])
    return last - is_cut


def _ends_early(stamps: pd.Series, ago: np.ndarray, buyers: int) -> bool:
    minutes, is_last, is_alike = _minutes(stamps), ago == 0, ago % 7 == 0
    if not (before := minutes[is_alike & ~is_last]).size:
        return False
    later = (before > minutes[is_last].max()).mean()
    return bool(later > 0.05 and (1 - later) ** buyers < BY_CHANCE)


def _minutes(stamps: pd.Series) -> np.ndarray:
    """Since midnight, or 0 where there is no time of day."""
    if stamps.dtype.kind == "M":
        return (stamps.dt.hour * 60 + stamps.dt.minute).to_numpy()
    codes, spellings = pd.factorize(as_text(stamps))
    parts = pd.Series(spellings).str.extract(CLOCK)
    hour, minute = (parts[n].astype(float).fillna(0) for n in (0, 1))
    hour = hour.where(parts[2].isna(), hour % 12 + 12 * (parts[2].str.lower() == "pm"))
    return (hour * 60 + minute).to_numpy()[codes]
