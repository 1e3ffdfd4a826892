"""The days that a log really covers. Missing days would make every customer look lapsed."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from analysis.errors import InputError
from analysis.files.dates import to_date
from analysis.files.spelling import as_text
from analysis.sources.orders.calendar import Calendar
from analysis.sources.orders.log import DAYS
from analysis.sources.orders.rows import Rows

MOST_STRAYS = 20
LONGEST_CLOSURE = 14
"""A shop may shut for this many days, or for half of `lapse_days` if that is more."""
WEEK, WEEKS, MORE_WEEKS = 7, 4, 26
BY_CHANCE = 0.001
CLOCK = r"(?i)(\d{1,2}):(\d\d)(?::\d\d(?:[.,]\d+)?)? ?([ap]m)?"


@dataclass(frozen=True)
class Span:
    first: int
    last: int
    calendar: Calendar
    closure: int
    """The most days running that count, and on which nobody ordered."""


def settle(
    where: str,
    days: np.ndarray,
    as_of: int | None,
    lapse_days: int,
    calendar: Calendar,
    skips: bool,
) -> Span:
    """From the day of each order. Strays before and after the rest are passed over.

    With `skips`, a week or more without orders is skipped, and does not stop the run.
    """
    counts = np.bincount(days)
    open_days = np.flatnonzero(counts)
    gaps = np.diff(calendar.tick(open_days))
    # A log may be by the week or by the month.
    step = int(np.quantile(gaps, 0.75, method="lower")) if len(gaps) > WEEKS else 1
    longest = max(LONGEST_CLOSURE, lapse_days // 2, step + WEEK)
    runs = np.split(open_days, np.flatnonzero(gaps > longest + 1) + 1)
    real = [run for run in runs if counts[run].sum() > MOST_STRAYS] or runs
    first, last = int(real[0][0]), int(real[-1][-1])
    open_days = open_days[(open_days >= first) & (open_days <= last)]
    if skips:
        calendar = calendar.skipping(_shut([*open_days, max(as_of or last, last) + 1], step))
    elif real[1:]:
        raise InputError(
            where,
            f"nobody ordered between {to_date(real[-2][-1])} and {to_date(real[-1][0])}, so "
            "everybody would seem to have left",
            "Export the missing days, or only those on one side, or end the study with data.as_of. "
            "If the shop really was shut, set "
            f"data.skip_days: [{to_date(real[-2][-1] + 1)} to {to_date(real[-1][0] - 1)}].",
        )
    widest = int(np.diff(calendar.tick(open_days)).max(initial=1))
    if as_of and not skips and calendar.tick(as_of) - calendar.tick(last) > widest:
        raise InputError(
            where,
            f"the orders end on {to_date(last)}, but data.as_of is {to_date(as_of)}",
            "Export a newer log, or move data.as_of back. If the shop really was shut, set "
            f"data.skip_days: [{to_date(last + 1)} to {to_date(as_of)}].",
        )
    if step > lapse_days:
        raise InputError(
            where,
            f"its dates are {step} days apart, so everybody would seem to leave in between",
            f"Export the day of each order, or set data.lapse_days to {step} or more.",
        )
    return Span(first, as_of or last, calendar, widest - step)


def _shut(open_days: list[int], step: int) -> list[int]:
    """The days of each week or more without orders."""
    return [*range(a + 1, b) for a, b in pairwise(open_days) if b - a >= step + WEEK]


def last_whole_day(stamps: pd.Series, rows: Rows, span: Span) -> int:
    """An export may stop during a day, or trail off in a few late or future orders.

    Such a day has far fewer customers than its weekday usually has, or ends hours early. `rows`
    are the orders, and `stamps` the table's dates.
    """
    end = _before_the_trickle(np.bincount(rows.day - span.first)) + span.first
    rows = rows.where((rows.day > end - WEEK * (MORE_WEEKS + 1)) & (rows.day <= end))
    visits = pd.unique(rows.customer.astype(np.int64) * DAYS + (end - rows.day))
    buyers = np.bincount(visits % DAYS, minlength=WEEK * (MORE_WEEKS + 1))
    covered = buyers[: end - span.first + 1]

    def is_whole(ago: int) -> bool:
        """Against recent weeks or, after a peak, against half a year."""
        before = covered[ago + WEEK :: WEEK]
        usual = min(np.median(before[:WEEKS]), np.median(before)) if before.size else 0
        return bool(buyers[ago] >= min(usual / 2, usual - 3 * np.sqrt(usual)))

    # A thin end of over a week is no cut. It is left for the search for unusual days.
    if ago := next(filter(is_whole, range(WEEK + 1)), 0):
        return end - ago
    rows = rows.where(((end - rows.day) % WEEK == 0) & (rows.day >= end - 2 * WEEK * WEEKS))
    return end - _ends_early(stamps.iloc[rows.place], end - rows.day, int(buyers[0]))


def _before_the_trickle(counts: np.ndarray) -> int:
    """The last day of the log proper, if what follows is thin and amounts to under a day's rows."""
    usual, days_after = counts.mean(), np.arange(len(counts))[::-1]
    after = counts.sum() - counts.cumsum()
    end = int(np.argmax(usual * days_after / 4 - after))
    is_trickle = days_after[end] > WEEK and after[end] <= max(MOST_STRAYS, usual)
    return end if is_trickle and after[end] < usual * days_after[end] / 10 else len(counts) - 1


def _ends_early(stamps: pd.Series, ago: np.ndarray, buyers: int) -> bool:
    """Against the same weekday of earlier weeks, which are the other rows."""
    minutes, is_last = _minutes(stamps), ago == 0
    if not (before := minutes[~is_last]).size:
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
