"""The day that a file describes, from which its dates are counted as ages.

Each file counts from its own day, so that "30 days ago" means the same in both.
"""

from collections.abc import Mapping
from datetime import date, timedelta

import numpy as np

from analysis.errors import InputError, listing
from analysis.files.dates import EPOCH
from analysis.files.spelling import named_like

BIRTH = r"birth\w*|born|dob|nacimiento"
AHEAD = (
    r"end\w*|expir\w*|exp|renew\w*|due|next|until|to|matur\w*|valid\w*|planned|schedul\w*"
    r"|deadline|expected|venc\w*|fin|caduc\w*|proxim\w*"
)
LATEST = r"last\w*|latest|recent|prev\w*|ultim\w*"
PAST = (
    r"sign\w*|join\w*|creat\w*|open\w*|start\w*|since|first|regist\w*|enrol\w*|order\w*"
    r"|purchase\w*|login|visit\w*|issue\w*|appl\w*|activat\w*|updat\w*|alta|compra"
)
FEWEST_DATES = 20
MONTH, WEEK = timedelta(31), timedelta(7)
STRAYS = 0.01
STRAY_GAP = 8
"""A date is a stray if the gap before it is this many times the gaps before that."""

Dates = Mapping[str, np.ndarray]
"""Each column of dates, as days since 1970."""


def snapshot_day(dates: Dates) -> date | None:
    """The last day of the columns that record past events, or None if they do not agree on one.

    A birthday or the end of a contract says nothing about it, and neither does a stray date.
    """
    if past := _ends({name: days for name, days in dates.items() if _is_past(name)}):
        latest = [end for name, end in past.items() if named_like(name, LATEST)]
        day = max(latest or past.values())
        return day if max(past.values()) <= day + MONTH else None
    ends = _ends({n: d for n, d in dates.items() if not named_like(n, f"{BIRTH}|{AHEAD}")}).values()
    return max(ends) if ends and max(ends) <= min(date.today(), min(ends) + MONTH) else None


def settle_day(
    where: object, dates: Dates, stated: date | None, key: str, is_needed: bool, allowed: set[str]
) -> date | None:
    """The stated day, checked against the dates, or else the day that they tell."""
    if stated:
        for name, end in _ends({n: d for n, d in dates.items() if _is_past(n)}).items():
            if end > stated + WEEK and name not in allowed:
                raise InputError(
                    f'{where}, column "{name}"',
                    f"its dates run to {end}, which is after {key}, {stated}",
                    f"Move {key} on, or export the column as it stood on that day. If it rightly "
                    "looks ahead, list it under data.allow.",
                )
        return stated
    if (day := snapshot_day(dates)) is None and dates and is_needed:
        raise InputError(
            where,
            f"the day that it describes cannot be told from {listing(dates)}",
            f"Set {key} to that day, written like 2026-12-31. Dates are counted back from it.",
        )
    return day


def refuse_the_future(where: object, ages: Dates, allowed: set[str]) -> None:
    """Stop at a record of the past that lies after its own row's date, strays apart."""
    for name, each in ages.items():
        if _is_past(name) and name not in allowed and (each < -WEEK.days).mean() > STRAYS:
            raise InputError(
                f'{where}, column "{name}"',
                f"in {(each < -WEEK.days).sum():,} rows it is later than the row's own date",
                "Export it as it stood on each date, or list it under data.ignore. If it rightly "
                "looks ahead, list it under data.allow.",
            )


def only_birthdays(dates: Dates) -> bool:
    """A birthday needs no age: a quarter more or less makes no difference to it."""
    return all(named_like(name, BIRTH) for name in dates)


def to_ages(days: np.ndarray, day: date | None) -> np.ndarray:
    return ((day or EPOCH) - EPOCH).days - days


def _is_past(name: str) -> bool:
    ahead = named_like(name, AHEAD) and not named_like(name, r"last renew\w*")
    return named_like(name, f"{LATEST}|{PAST}") and not ahead and not named_like(name, BIRTH)


def _ends(dates: Dates) -> dict[str, date]:
    ends = {name: _end(days[~np.isnan(days)]) for name, days in dates.items()}
    return {name: EPOCH + timedelta(end) for name, end in ends.items() if end is not None}


def _end(days: np.ndarray) -> float | None:
    """Where a column's dates stop, strays apart. None if they are too few or too far apart."""
    if len(days) < FEWEST_DATES:
        return None
    distinct, counts = (each[::-1] for each in np.unique(days, return_counts=True))

    def spacing(start: int) -> float:
        gaps = -np.diff(distinct[start : start + FEWEST_DATES])
        return float(np.median(gaps)) if gaps.size else 1.0

    end = 0
    for place in np.flatnonzero(counts.cumsum()[:-1] <= max(5, 0.05 * len(days))).tolist():
        gap = distinct[place] - distinct[place + 1]
        is_alone = counts[: place + 1].sum() == 1 < counts[place + 1] and gap > 1
        if is_alone or gap > STRAY_GAP * spacing(place + 1):
            end = place + 1
    return float(distinct[end]) if spacing(end) <= MONTH.days else None
