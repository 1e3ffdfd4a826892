"""Is `previous` the period just before this one, and does the history hold its outcomes?"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.campaign.formulas import unescape_formulas
from analysis.customers.customers import Customers
from analysis.customers.ids import loosely
from analysis.errors import InputError
from analysis.records import SUMMARY, SUPERSEDED, digest, read_summary
from analysis.settings import Settings

SAME_LEAVERS = 0.95
"""Two histories that share this much of their leavers are one export."""
IF_IT_IS_RIGHT = "If it is right as it is, set campaign.accept_previous: true."

Summary = dict[str, Any]


def check_sequence(settings: Settings, folder: Path, summary: Summary, history: Customers) -> None:
    """Stop if `folder`, whose run is `summary`, is not the period that `history` follows."""
    new_export = "Point data.history to an export of what happened since."
    file = settings.files.get("orders") or settings.files.get("history")
    ours = digest(file) if file else ""
    if summary["period"] == settings.period:
        cause, remedy = f"it is this same period, {settings.period}", "Move period on."
    elif _past(summary) == ours and not history.is_dated:
        cause = "that period read this same history, so it cannot hold the new outcomes"
        remedy = new_export
    elif settings.campaign.accept_previous:
        return
    elif not history.is_dated and _has_the_same_outcomes(
        folder, summary, history, settings.rules.experiments
    ):
        cause = "that period read this same history, saved another way: the same customers left"
        remedy = f"{new_export} {IF_IT_IS_RIGHT}"
    elif later := next(_periods_between(folder, summary, settings.period, ours), None):
        cause = f"it is {summary['period']}, but {later} has drawn up a list since"
        remedy = f"Point previous to that folder. {IF_IT_IS_RIGHT}"
    else:
        return
    raise InputError(f"previous ({folder})", cause, remedy)


def _past(summary: Summary) -> str:
    """The hash of the file that its past came from."""
    return summary["inputs"].get("orders") or summary["inputs"]["history"]


def _has_the_same_outcomes(
    folder: Path, summary: Summary, history: Customers, is_fresh: bool
) -> bool:
    """`is_fresh` is False where a history rightly keeps old outcomes, as a lender's does."""
    with suppress(OSError, ValueError):
        scores = pd.read_csv(
            folder / "scores.csv", usecols=["id", "outcome"], dtype="str", keep_default_na=False
        )
        then = set(loosely(unescape_formulas(scores["id"][scores["outcome"] == "1"])))
        now = set(loosely(history.ids[history.outcome]))
        return len(then & now) >= (SAME_LEAVERS if is_fresh else 1) * len(then | now)
    # The archive may hold only the summary and the list. The counts must then do.
    leavers = summary.get("leavers", round(summary["outcome_rate"] * summary["customers"]))
    return (len(history), history.outcome.sum()) == (summary["customers"], leavers)


def _periods_between(folder: Path, summary: Summary, period: str, history: str) -> Iterator[Path]:
    """The folders beside `folder` with a list of a later period of the same study."""
    folder = folder.parents[1] if folder.parent.name == SUPERSEDED else folder
    for path in sorted(folder.resolve().parent.glob(f"*/{SUMMARY}")):
        with suppress(InputError, OSError, KeyError, TypeError):  # it may be anybody's file
            other = read_summary(path)
            chain = [each["period"] for each in other.get("follow_up", {}).get("trials", [])]
            is_between = _in_order(summary["period"], other["period"], period) and all(
                other["settings"][key] == summary["settings"][key] for key in ("title", "kind")
            )
            is_a_draft = _past(other) in (history, _past(summary))
            is_later = is_between or summary["period"] in chain
            days = [each.get("list", {}).get("date") for each in (summary, other)]
            if (
                (days[0] < days[1] if all(days) else True)
                and is_later
                and "list" in other
                and not is_a_draft
                and period not in [other["period"], *chain]
            ):
                yield path.parent


def _in_order(*periods: str) -> bool:
    """
    >>> _in_order("2026-Q4", "2027-Q1", "2027-Q2"), _in_order("M9", "M10", "M11")
    (True, True)
    """
    numbers = [[int(each) for each in re.findall(r"\d+", period)] for period in periods]
    return all(earlier < later for earlier, later in pairwise(numbers))
