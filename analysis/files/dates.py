"""Dates as people write them -> days since 1970, and from there to ages."""

from datetime import date, timedelta
from typing import SupportsInt

import numpy as np
import pandas as pd

from analysis.files.spelling import named_like

EPOCH = date(1970, 1, 1)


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
MONTH_NAMES = r"month|mes|period|periodo|yyyymm|yearmonth|snapshot|cohort"
TIME_NAMES = (
    r"timestamp|datetime|time|ts|epoch|at$|last (?:order|purchase|login|seen|visit|activ\w+)$"
)
NO_DATE = r"[-0/.:TZ ]+"
"""0000-00-00, 00.00.0000 and the like."""
SECONDS_PER_DAY = 86_400
EXCEL_1970 = 25_569
LAST_SHORT_YEAR = 39
"""A year of two digits up to this one is in the 2000s."""
REAL_DAYS = (-25_000, 47_000)
"""About 1901 to 2098. Databases write 1900-01-01, 1970-01-01 and 9999-12-31 for "no date"."""


def to_day(day: date) -> int:
    return (day - EPOCH).days


def to_date(day: SupportsInt) -> date:
    return EPOCH + timedelta(int(day))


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
    others = {order: _days(words, each) for order, each in BY_ORDER.items()}
    if _were_swapped(certain, *others.values()):
        dates = pd.to_datetime(without_placeholders(certain), unit="D")
        certain = _from_parts(*(np.asarray(each) for each in (dates.year, dates.day, dates.month)))
    return {order: np.fmax(certain, each)[codes] for order, each in others.items()}


def _were_swapped(certain: np.ndarray, day_first: np.ndarray, month_first: np.ndarray) -> bool:
    """Whether a spreadsheet set to another country has been at these dates.

    It takes 03/02 for the 2nd of March, and leaves 13/02 as text. So none of its dates is past
    the 12th, and none of the text can be read in two ways.
    """
    is_text = ~np.isnan(day_first), ~np.isnan(month_first)
    if not (is_text[0] | is_text[1]).any() or (is_text[0] & is_text[1]).any():
        return False
    dates = pd.to_datetime(without_placeholders(certain), unit="D").dropna()
    months = pd.to_datetime(without_placeholders(np.fmax(day_first, month_first)), unit="D").month
    # Dates that are all the first of a month are swapped only if the rest are of January.
    are_months = dates.day.nunique() > 1 or set(dates.day) == set(months.dropna())
    return dates.month.nunique() >= 6 and dates.day.max() <= 12 and are_months


def dates_as_numbers(name: str, numbers: np.ndarray, is_known_date: bool) -> np.ndarray | None:
    """The days, if these numbers are dates. Zero and 99999999 stand for no date.

    20240203 is a date under any name. The month 202402, Excel's 45325, and a count of seconds or
    their thousandths since 1970, are dates only under a name that says so.
    """
    numbers = np.where((numbers == 0) | (numbers == 99_999_999), np.nan, numbers)
    known = numbers[~np.isnan(numbers)]
    if not known.size:
        return numbers if is_known_date else None
    low, high = known.min(), known.max()
    is_date = is_known_date or named_like(name, DATE_NAMES)
    if is_date and 7_000 < low <= high < 60_000:
        return np.floor(numbers) - EXCEL_1970
    if high > 190_000 and not (known % 1).any():
        are_months = (is_date or named_like(name, MONTH_NAMES)) and 190_000 < low <= high < 210_000
        if (days := _from_digits(numbers, are_months)) is not None:
            return days
    return _from_epoch(numbers, is_date, is_time=named_like(name, TIME_NAMES))


def _from_digits(numbers: np.ndarray, are_months: bool) -> np.ndarray | None:
    """Whole numbers that spell a date, such as 20240203, or perhaps a month, such as 202402."""
    is_known, high = ~np.isnan(numbers), np.nanmax(numbers)
    if are_months:
        days = _from_parts(numbers // 100, numbers % 100, np.asarray(1))
        if np.array_equal(~np.isnan(days), is_known):
            return days
    for digits in (numbers, numbers // 1e6):  # without and with a time of day
        if np.nanmin(digits) >= 10101 and np.nanmax(digits) <= 99991231:
            days = _from_parts(digits // 10_000, digits // 100 % 100, digits % 100)
            is_real = (digits >= 18991230) | (digits == 10101) & (high >= 18991230)
            if np.array_equal(~np.isnan(days) & is_real, is_known):
                return days
    return None


def _from_epoch(numbers: np.ndarray, is_date: bool, is_time: bool) -> np.ndarray | None:
    """Seconds since 1970, or their thousandths. The name says whether it is a date or a time."""
    known = numbers[~np.isnan(numbers)]
    for per_second in (1, 1e3, 1e6, 1e9) if is_date or is_time else ():
        is_recent = 6e8 < np.median(known) / per_second < 4e9 and known.min() / per_second > 6e8
        is_early = 1e8 < np.median(np.abs(known)) / per_second < 4e9
        if is_time and is_recent or is_date and is_early:
            return np.floor(numbers / per_second / SECONDS_PER_DAY)
    return None


def _days(words: pd.Series, pattern: str) -> np.ndarray:
    spelled = words.str.extract(f"^{pattern}$")
    parts = spelled.astype(float)
    year = parts["year"].to_numpy()
    is_short = (spelled["year"].str.len() == 2).to_numpy()
    year = year + is_short * np.where(year <= LAST_SHORT_YEAR, 2000, 1900)
    return _from_parts(year, parts["month"].to_numpy(), np.asarray(parts.get("day", 1)))


def _from_parts(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype("int64").astype("datetime64[M]")
    both = months, months + np.timedelta64(1, "M")
    first, following = (each.astype("datetime64[D]").astype(float) for each in both)
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (first + day <= following)
    return np.where(exists, first + day - 1, np.nan)


def without_placeholders(days: np.ndarray) -> np.ndarray:
    return np.where((days > REAL_DAYS[0]) & (days < REAL_DAYS[1]) & (days != 0), days, np.nan)
