"""Is this run a new period, does it follow on from the last, and has it that one's outcomes?"""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.issued import IssuedList
from analysis.archive.periods import Period, Periods, folders_of_periods, numbers_in
from analysis.archive.records import (
    SCORES,
    SUMMARY,
    Record,
    digest,
    period_folder,
    records_among,
)
from analysis.customers.customers import Customers
from analysis.customers.ids import loosely
from analysis.errors import InputError
from analysis.settings import Settings

SAME_LEAVERS = 0.95
"""Two histories that share this much of their leavers are one export."""
FEWEST_DAYS = 7
IF_IT_IS_RIGHT = "If it is right as it is, set campaign.accept_previous: true."


def check_timing(periods: Periods, settings: Settings, out: Path | None, day: date | None) -> None:
    """Stop if the run would replace a list that may have gone out, or crowd the latest one."""
    shelves = [each.resolve() for each in folders_of_periods(settings)]
    own, found = periods.own, [each for each in periods.earlier if not each.is_named]
    if own and day and own.record.day and day > own.record.day:
        raise _replacing(
            own, f"its list is of {own.record.day}, and this data is of {day}", settings
        )
    if periods.later and out and out.resolve().parent in shelves:
        latest = periods.later[-1]
        raise InputError(
            latest.folder,
            f"it has a later list than this run, which is of {day or settings.period}",
            "Check that the export is the newest. To look at an earlier period again, give an "
            f"--out that is not in {out.parent}.",
        )
    if found and day and not own:
        _refuse_too_soon(found[-1], day, settings)


def _refuse_too_soon(latest: Period, day: date, settings: Settings) -> None:
    then = latest.record.day
    if then is None or (day - then).days >= FEWEST_DAYS or settings.campaign.accept_previous:
        return
    first = "Move data.current_date on, if today's file is newer."
    if settings.data.orders:
        first = (
            "To take those who have ordered since off that list, run `mercafresh refresh`. To make "
            f"its report again, set data.as_of: {then}."
        )
    raise InputError(
        latest.folder,
        f"its list is of {then}, and this run is of {day}. Periods are at least {FEWEST_DAYS} days "
        "apart",
        f"{first} If that list never went out, delete that folder.",
    )


def of_another_history(own: Period | None, settings: Settings) -> Period | None:
    """The study's own period, if its list came from another file than this history."""
    if own is None or settings.data.orders:
        return None
    file = settings.files.get("history")
    return None if file and digest(file) == own.record.history_hash else own


def check_rerun(own: Period, settings: Settings, history: Customers, day: date | None) -> None:
    """Stop unless the history is only a corrected copy of the one behind this period's list."""
    is_fresh = settings.rules.needs_control_group
    if history.is_dated and day and day == own.record.day:
        return
    if not _has_the_same_outcomes(own.folder, own.record, history.units(), is_fresh):
        raise _replacing(own, "its list came from a history with other outcomes", settings)


def _replacing(own: Period, cause: str, settings: Settings) -> InputError:
    first = (
        "Take period out of study.yml, or move it on" if settings.data.orders else "Move period on"
    )
    return InputError(
        own.folder,
        f"{cause}, yet period is still {settings.period}",
        f"{first}. If that list never went out, delete that folder.",
    )


def check_sequence(
    latest: IssuedList, settings: Settings, single: Customers | None, day: date | None = None
) -> None:
    """Stop if this study's period does not follow straight on from the latest list.

    `single` is the history, if it is of one period alone and so must be a new export each time.
    """
    new_export, record = "Point data.history to an export of what happened since.", latest.record
    file = settings.files.get("orders") or settings.files.get("history")
    ours, is_fresh = digest(file) if file else "", settings.rules.needs_control_group
    if record.period == settings.period:
        cause, remedy = f"it is this same period, {settings.period}", "Move period on."
    elif single and record.history_hash == ours:
        cause = "that period read this same history, so it cannot hold the new outcomes"
        remedy = new_export
    elif settings.campaign.accept_previous:
        return
    elif single and _has_the_same_outcomes(latest.folder, record, single, is_fresh):
        cause = "that period read this same history, saved another way: the same customers left"
        remedy = f"{new_export} {IF_IT_IS_RIGHT}"
    elif later := next(_periods_between(latest, settings.period, ours, day), None):
        cause = f"it is {record.period}, but {later} has drawn up a list since"
        remedy = f"Point previous to that folder. {IF_IT_IS_RIGHT}"
    else:
        return
    raise InputError(latest.where, cause, remedy)


def _has_the_same_outcomes(
    folder: Path, record: Record, history: Customers, is_fresh: bool
) -> bool:
    """`is_fresh` is False where a history rightly keeps old outcomes, as a lender's does."""
    with suppress(OSError, ValueError):
        scores = pd.read_csv(
            folder / SCORES, usecols=["id", "outcome"], dtype="str", keep_default_na=False
        )
        then = set(loosely(unescape_formulas(scores["id"][scores["outcome"] == "1"])))
        now = set(loosely(history.ids[history.outcome]))
        return len(then & now) >= (SAME_LEAVERS if is_fresh else 1) * len(then | now)
    # The archive may hold only the summary and the list. The counts must then do.
    return (len(history), history.outcome.sum()) == (record.customers, record.leavers)


def _periods_between(
    latest: IssuedList, period: str, history_hash: str, day: date | None
) -> Iterator[Path]:
    """The folders beside that of `latest` with a list of a later period of the same study."""
    record, beside = latest.record, period_folder(latest.folder).resolve().parent
    first, last = numbers_in(record.period), numbers_in(period)
    for path, other in records_among(sorted(beside.glob(f"*/{SUMMARY}"))):
        followed = [each["period"] for each in other.trials]
        is_same_study = (other.title, other.kind) == (record.title, record.kind)
        is_between = is_same_study and first < numbers_in(other.period) < last
        is_outside = other.day and not (record.day or date.min) < other.day <= (day or date.max)
        is_a_draft = other.history_hash in (history_hash, record.history_hash)
        is_ruled_out = is_outside or is_a_draft or period in [other.period, *followed]
        if other.issued and (is_between or record.period in followed) and not is_ruled_out:
            yield path.parent
