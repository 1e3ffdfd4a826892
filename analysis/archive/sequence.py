"""Is `previous` the period just before this one, and does the history hold its outcomes?"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.issued import IssuedList
from analysis.archive.records import (
    SCORES,
    SUMMARY,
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
IF_IT_IS_RIGHT = "If it is right as it is, set campaign.accept_previous: true."


def check_sequence(latest: IssuedList, settings: Settings, single: Customers | None) -> None:
    """Stop if this study's period does not follow straight on from the latest list.

    `single` is the history, if it is of one period alone and so must be a new export each time.
    """
    new_export, record = "Point data.history to an export of what happened since.", latest.record
    file = settings.files.get("orders") or settings.files.get("history")
    ours = digest(file) if file else ""
    if record.period == settings.period:
        cause, remedy = f"it is this same period, {settings.period}", "Move period on."
    elif single and record.history_hash == ours:
        cause = "that period read this same history, so it cannot hold the new outcomes"
        remedy = new_export
    elif settings.campaign.accept_previous:
        return
    elif single and _has_the_same_outcomes(latest, single, settings.rules.needs_control_group):
        cause = "that period read this same history, saved another way: the same customers left"
        remedy = f"{new_export} {IF_IT_IS_RIGHT}"
    elif later := next(_periods_between(latest, settings.period, ours), None):
        cause = f"it is {record.period}, but {later} has drawn up a list since"
        remedy = f"Point previous to that folder. {IF_IT_IS_RIGHT}"
    else:
        return
    raise InputError(latest.where, cause, remedy)


def _has_the_same_outcomes(latest: IssuedList, history: Customers, is_fresh: bool) -> bool:
    """`is_fresh` is False where a history rightly keeps old outcomes, as a lender's does."""
    with suppress(OSError, ValueError):
        scores = pd.read_csv(
            latest.folder / SCORES, usecols=["id", "outcome"], dtype="str", keep_default_na=False
        )
        then = set(loosely(unescape_formulas(scores["id"][scores["outcome"] == "1"])))
        now = set(loosely(history.ids[history.outcome]))
        return len(then & now) >= (SAME_LEAVERS if is_fresh else 1) * len(then | now)
    # The archive may hold only the summary and the list. The counts must then do.
    return (len(history), history.outcome.sum()) == (latest.record.customers, latest.record.leavers)


def _periods_between(latest: IssuedList, period: str, history_hash: str) -> Iterator[Path]:
    """The folders beside that of `latest` with a list of a later period of the same study."""
    record, beside = latest.record, period_folder(latest.folder).resolve().parent
    for path, other in records_among(sorted(beside.glob(f"*/{SUMMARY}"))):
        followed = [each["period"] for each in other.trials]
        is_same_study = (other.title, other.kind) == (record.title, record.kind)
        is_between = is_same_study and _in_order(record.period, other.period, period)
        is_no_later = record.day and other.day and other.day <= record.day
        is_a_draft = other.history_hash in (history_hash, record.history_hash)
        is_ruled_out = is_no_later or is_a_draft or period in [other.period, *followed]
        if other.issued and (is_between or record.period in followed) and not is_ruled_out:
            yield path.parent


def _in_order(*periods: str) -> bool:
    """
    >>> _in_order("2026-Q4", "2027-Q1", "2027-Q2"), _in_order("M9", "M10", "M11")
    (True, True)
    """
    numbers = [[int(each) for each in re.findall(r"\d+", period)] for period in periods]
    return all(earlier < later for earlier, later in pairwise(numbers))
