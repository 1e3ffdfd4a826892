"""Dates as people write them -> days since 1970, and from there to ages."""

from collections.abc import Iterable
from datetime import date

import numpy as np
import pandas as pd

from analysis.files.spelling import named_like

TIME = r"(?i)[T, ]+\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]m)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?$"
MONTHS = (
    "jan|ene", "feb", "mar", "apr|abr", "may", "jun",
    "jul", "aug|ago", "sep", "oct", "nov", "dec|dic",
)  # fmt: skip
ANY_ORDER = (
    r"(?P<year>\d{4}) (?P<month>\d\d?) (?P<day>\d\d?)",
    r"(?P<year>\d{4}) m?(?P<month>\d\d?)",
    r"(?P<month>\d\d?) (?P<year>\d{4})",
    r"(?P<year>\d{4}) m(?P<month>\d+) (?P<day>\d\d?)",
    r"(?P<day>\d\d?) m(?P<month>\d+) (?P<year>\d{4}|\d\d)",
    r"m(?P<month>\d+) (?P<day>\d\d?) (?P<year>\d{4}|\d\d)",
    r"m(?P<month>\d+) (?P<year>\d{4})",
)
BY_ORDER = {
    "day-first": r"(?P<day>\d\d?) (?P<month>\d\d?) (?P<year>\d{4}|\d\d)",
    "month-first": r"(?P<month>\d\d?) (?P<day>\d\d?) (?P<year>\d{4}|\d\d)",
}
DATE_NAMES = r"date|fecha|dob|birthdate|^(?:joined|signup|created|alta)$|\w+ed (?:at|on)$"
EXCEL_1970 = 25_569
LAST_SHORT_YEAR = 39
"""A year of two digits up to this one is in the 2000s."""
REAL_DAYS = (-25_000, 47_000)
"""About 1901 to 2098. Databases write 1900-01-01 and 9999-12-31 for "no date"."""


def read_dates(text: pd.Series) -> dict[str, np.ndarray]:
    """The days under each order of day and month, NaN where a cell makes no sense under it."""
    codes, spellings = pd.factorize(text.str.replace(TIME, "", regex=True))
    words = pd.Series(spellings).str.lower()
    words = words.str.replace(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", "", regex=True)
    words = words.str.replace(r"(\d)(?:st|nd|rd|th)\b", r"\1", regex=True)
    for number, month in enumerate(MONTHS, start=1):
        words = words.str.replace(rf"(?:{month})[a-z]*", f" m{number} ", regex=True)
    words = words.str.replace(r"(?:[-/.,\s]|\bde\b)+", " ", regex=True).str.strip()
    certain = np.fmax.reduce([_days(words, pattern) for pattern in ANY_ORDER])
    return {order: np.fmax(certain, _days(words, each))[codes] for order, each in BY_ORDER.items()}


def dates_as_numbers(name: str, numbers: np.ndarray) -> np.ndarray | None:
    """The days, if these are all dates like 20240203 or, under a date's name, Excel's 45325."""
    known = numbers[~np.isnan(numbers)]
    if known.size and named_like(name, DATE_NAMES) and 7_000 < known.min() <= known.max() < 60_000:
        return np.floor(numbers) - EXCEL_1970
    if not known.size or known.min() < 19000101 or known.max() > 99991231 or (known % 1).any():
        return None
    days = _from_parts(numbers // 10_000, numbers // 100 % 100, numbers % 100)
    return days if np.array_equal(np.isnan(days), np.isnan(numbers)) else None


def _days(words: pd.Series, pattern: str) -> np.ndarray:
    parts = words.str.extract(f"^{pattern}$").astype(float)
    year = parts["year"].to_numpy()
    year = year + np.select([year <= LAST_SHORT_YEAR, year < 100], [2000, 1900])
    return _from_parts(year, parts["month"].to_numpy(), np.asarray(parts.get("day", 1)))


def _from_parts(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype("int64").astype("datetime64[M]")
    first, following = (each.astype("datetime64[D]").astype(float) for each in (months, months + 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (first + day <= following)
    return np.where(exists, first + day - 1, np.nan)


def without_placeholders(days: np.ndarray) -> np.ndarray:
    return np.where((days > REAL_DAYS[0]) & (days < REAL_DAYS[1]), days, np.nan)


def snapshot_day(columns: Iterable[np.ndarray], stated: date | None) -> float:
    """The day that a file describes: as stated, or else its latest date, typing slips apart.

    Each file counts ages from its own day, so "30 days ago" means the same in both.
    """
    if stated:
        return (stated - date(1970, 1, 1)).days
    known = [days[~np.isnan(days)] for days in columns]
    latest = [d[d <= np.quantile(d, 0.99, method="lower") + 366].max() for d in known if d.size]
    return max(latest, default=0.0)
