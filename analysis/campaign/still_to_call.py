"""The latest list, without those whom there is no longer a reason or a right to ring."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from analysis.archive.archive import Issued
from analysis.archive.call_results import by_period, results_by_row
from analysis.archive.filled_sheet import RESULT
from analysis.archive.issued import IssuedList
from analysis.archive.periods import Periods, home_of_periods, periods_in
from analysis.campaign.opt_outs import among, read_opt_outs
from analysis.config.call_outcomes import NO_ANSWER, REACHED, TOOK
from analysis.customers.customers import CARRIED, Customers
from analysis.customers.ids import locate
from analysis.errors import InputError, listing
from analysis.files.dates import to_date
from analysis.settings import Settings
from analysis.sources.orders.attributes import read_carried
from analysis.sources.orders.reading import LastOrders, read_last_orders

MOST_LOST = 0.1
"""The share of the list that a log may lack, if it reaches back to their last orders."""


@dataclass(frozen=True)
class StillToCall:
    issued: IssuedList
    chosen: str | None
    """Which list that is and why, if its period drew up several."""
    day: date
    """The log's last whole day."""
    rows: pd.DataFrame
    """The calls and the reserves that are left, each with its `result` so far."""
    carried: pd.DataFrame
    taken_off: dict[str, int]
    """How many of the calls `ordered`, `refused` or `opted out`. Nobody counts twice."""

    @classmethod
    def of(cls, settings: Settings, home: Path) -> Self:
        """`home` is the study's folder."""
        issued, returned = _latest_list(settings, home)
        log, ids = read_last_orders(settings.data), issued.rows["id"]
        listed = Customers.of(
            [], np.empty((len(ids), 0)), {}, id=ids, **read_carried(settings, ids)
        )
        reasons = {
            "ordered": _has_ordered(issued, log, settings),
            "refused": among(returned.refusals, listed),
            "opted out": _has_opted_out(listed, log.ids, settings),
        }
        why = np.select(list(reasons.values()), list(reasons), "")
        stays = (why == "") & ~issued.is_control
        return cls(
            issued,
            returned.chosen.get(issued.period),
            to_date(log.last),
            issued.rows.assign(**{RESULT: _results_so_far(issued, returned)})[stays],
            listed.under(CARRIED)[stays],
            {each: int((why[issued.is_contact] == each).sum()) for each in reasons},
        )


def _latest_list(settings: Settings, home: Path) -> tuple[IssuedList, Issued]:
    if not settings.data.orders:
        raise InputError("refresh", "it needs data.orders", "For a new list, run the next period.")
    folder = home_of_periods(settings)
    periods = [each for each in periods_in(folder, settings) if each.record.lapse_days]
    if not periods:
        raise InputError(folder, "no period in it has a list", "Run `mercafresh report` first.")
    latest = next((e for e in periods if e.record.period == settings.period), periods[-1])
    # The other periods are read too, since a sheet may be about any of them.
    others = [each for each in periods if each is not latest and each.runs[0].list_path]
    found = Issued.read(settings, Periods((*others, latest), None, ()), home, latest.folder)
    return found.lists[-1], found


def _has_ordered(issued: IssuedList, log: LastOrders, settings: Settings) -> np.ndarray:
    day, where = issued.day or 0, settings.data.source
    if log.last < day:
        cause = f"its orders count up to {to_date(log.last)}, and the list is of {to_date(day)}"
        raise InputError(where, cause, "Export a newer log, and move or remove data.as_of.")
    if log.first > day + 1:
        cause = f"it begins on {to_date(log.first)}, so it lacks some orders since the list"
        raise InputError(where, cause, f"Export orders from {to_date(day)} on, or earlier.")
    found = locate(issued.rows["id"], log.ids)
    shows_all = log.first <= day - (issued.record.lapse_days or 0) + 1
    if shows_all and len(lost := issued.rows["id"][found < 0]) > MOST_LOST * len(found):
        raise InputError(
            where,
            f"it lacks {len(lost):,} of the list's {len(found):,} ids, such as {listing(lost[:1])}",
            "Export all orders, with the same ids as before.",
        )
    return (found >= 0) & (log.day[found] > day)


def _has_opted_out(listed: Customers, known: pd.Series, settings: Settings) -> np.ndarray:
    campaign = settings.campaign
    if campaign.do_not_call is None or not len(listed):
        return np.zeros(len(listed), dtype=bool)
    names = [str(settings.data.id)]
    return read_opt_outs(
        campaign.do_not_call, names, known, listed, campaign.accept_unmatched
    ).barred


def _results_so_far(issued: IssuedList, found: Issued) -> np.ndarray:
    """Of several tries, the one in which most happened."""
    results = np.full(len(issued.rows), "", dtype=object)
    if sheets := by_period(found.returned, found.lists).get(issued.period):
        tries = results_by_row(sheets, issued).query("row >= 0")
        for each in (NO_ANSWER, REACHED, TOOK):
            results[tries["row"][tries[RESULT] == each]] = each
    return results
