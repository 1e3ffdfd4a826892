"""What becomes of a log's unusual stretches: no model trains on one, and some stop the run."""

from dataclasses import dataclass
from datetime import date
from typing import Literal, Self

import numpy as np

from analysis.errors import InputError
from analysis.files.dates import to_date
from analysis.sources.orders.log import Log
from analysis.sources.orders.unusual import (
    BASELINE,
    BUYERS,
    NEW_IDS,
    SALES,
    Series,
    Stretch,
    daily,
    unusual_stretches,
)

ACCEPTED = "orders"
"""The name under `data.accept_drift` for the log itself."""
BROKEN = 0.5
"""No study can span a day from which this share of the buyers is missing."""
RUSH = 3
"""Real newcomers may double in a season. They are unusual from this many times as many."""
Fate = Literal["recent", "skipped", "unlearnt", "broken", "accepted", "harmless"]


@dataclass(frozen=True)
class Unusual:
    """A stretch, in dates, with what the study does about it."""

    measure: str
    first: date
    last: date
    ratio: float
    fate: Fate

    def __str__(self) -> str:
        size = f"{self.ratio:.0%} of" if self.ratio < 1 else f"{self.ratio:,.1f} times"
        return f"from {self.first} to {self.last} it has {size} its usual {self.measure}"


@dataclass(frozen=True)
class Screened:
    log: Log
    """Without the days that were found to be thin, or to be in another unit."""
    found: tuple[Unusual, ...]
    usual_log: Log | None
    """With usual days in place of the unusual ones at its end. None if there are none."""

    @classmethod
    def of(cls, where: object, log: Log, lapse_days: int, is_accepted: bool) -> Self:
        series, usual_log = daily(log), log
        found: list[Unusual] = []
        skipped: list[int] = []
        for each in unusual_stretches(log, series, lapse_days):
            if _is_harmless(each, log, series):
                continue
            fate = _fate(each, log, lapse_days)
            if is_accepted and fate in ("recent", "broken", "unlearnt"):
                fate = "accepted"
            told = _in_dates(each, fate, log, lapse_days)
            if fate == "broken":
                raise _break(where, told)
            if fate == "recent":
                usual_log = usual_log.with_usual_days(
                    each.start, log.last if each.lasts else each.end
                )
            if fate == "skipped":
                skipped += list(log.calendar.day(np.arange(each.start, each.end + 1)))
            if fate != "harmless":
                found.append(told)
        usual = None if usual_log is log else usual_log.skipping(skipped)
        return cls(log.skipping(skipped), tuple(found), usual)


def _in_dates(stretch: Stretch, fate: Fate, log: Log, lapse_days: int) -> Unusual:
    # Those who went for good are active no more once a window has passed.
    is_over = stretch.lasts and fate == "unlearnt"
    end = min(stretch.end, stretch.start + lapse_days) if is_over else stretch.end
    first, last = (to_date(log.calendar.day(tick)) for tick in (stretch.start, end))
    return Unusual(stretch.measure, first, last, stretch.ratio, fate)


def _is_harmless(stretch: Stretch, log: Log, series: dict[str, Series]) -> bool:
    """Whether it is only more or fewer real newcomers, wherever in the log it lies."""
    if stretch.measure == NEW_IDS:
        return stretch.ratio < RUSH and not _replaced_other_ids(stretch, log)
    is_thin = stretch.measure == BUYERS and stretch.ratio < 1
    return is_thin and not _lost_customers(stretch, log, series)


def _fate(stretch: Stretch, log: Log, lapse_days: int) -> Fate:
    if stretch.measure == NEW_IDS and _replaced_other_ids(stretch, log):
        return "broken"
    if (stretch.start + lapse_days if stretch.lasts else stretch.end) > log.last - lapse_days:
        return "recent"
    if stretch.measure == SALES:
        return "broken" if stretch.lasts else "skipped"
    if stretch.ratio > 1:
        is_a_slow_start = stretch.start - log.first < BASELINE
        return "harmless" if stretch.lasts or is_a_slow_start else "unlearnt"
    if not stretch.lasts:
        return "skipped"
    return "broken" if stretch.ratio < BROKEN else "unlearnt"


def _replaced_other_ids(stretch: Stretch, log: Log) -> bool:
    """Real newcomers add to the customers of those days. Old ones under new ids do not."""
    now, before = (len(log.active(end, stretch.length)) for end in (stretch.end, stretch.start - 1))
    return now - before < (stretch.seen - stretch.usual) / 2


def _lost_customers(stretch: Stretch, log: Log, series: dict[str, Series]) -> bool:
    """Fewer newcomers make nobody seem to lapse. Nor does a log that began at a peak."""
    if stretch.lasts and stretch.start - log.first < BASELINE:
        return False
    returning = Series(series[BUYERS].counts - series[NEW_IDS].counts, series[BUYERS].exposure)
    start, end = (np.array(tick - log.first) for tick in (stretch.start, stretch.end + 1))
    seen, usual, _ = returning.against_the_past(start, end)
    return bool(1 - seen / usual > (1 - stretch.ratio) / 3)


def _break(where: object, stretch: Unusual) -> InputError:
    causes = {
        BUYERS: "orders are missing from then on",
        NEW_IDS: "customers' ids changed then",
        SALES: "amounts are in another unit from then on",
    }
    return InputError(
        where,
        f"{stretch}, as if {causes[stretch.measure]}",
        "Export all of it in one way, or only the days on one side of that change, or end the "
        "study before it with data.as_of. If the change is real, "
        f"list {ACCEPTED} under data.accept_drift.",
    )


def unusual_end(where: object, found: tuple[Unusual, ...], effect: str) -> InputError:
    recent = [each for each in found if each.fate == "recent"]
    thin = [f"{e.first} to {e.last}" for e in recent if e.measure == BUYERS and e.ratio < 1]
    skip = f"If the shop was shut or the log is thin, set data.skip_days: [{', '.join(thin)}]. "
    return InputError(
        where,
        f"its end is unlike its past: {'; '.join(map(str, recent))}. {effect}",
        f"Correct the export, or end the study before those days with data.as_of. "
        f"{skip if thin else ''}If they are real, list {ACCEPTED} under data.accept_drift.",
    )
