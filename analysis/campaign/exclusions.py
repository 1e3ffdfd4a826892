"""Which of today's customers may not be listed, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from analysis.archive.archive import Archive
from analysis.archive.issued import IssuedList
from analysis.campaign.opt_outs import OptOuts, among, read_opt_outs
from analysis.customers.customers import Customers
from analysis.errors import InputError
from analysis.files.dates import to_day
from analysis.sources.source import Outcomes, Source


@dataclass(frozen=True)
class Exclusions:
    """Masks over today's units. Nobody is in two."""

    opted_out: np.ndarray
    """Those who are in the do-not-call file."""
    refused: np.ndarray
    """Those who told the team not to call again."""
    waiting: np.ndarray
    """Those on a list that is still open. Listing them again would spoil its measurement."""
    resting: np.ndarray
    """Those on a list of the last `campaign.rest_days`."""
    unknown: int = 0
    """How many ids of the do-not-call file are nobody's today."""

    @classmethod
    def of(cls, source: Source, archive: Archive, earlier: Sequence[Outcomes]) -> Self:
        if (today := source.today) is None:
            nobody = np.zeros(0, dtype=bool)
            return cls(nobody, nobody, nobody, nobody)
        data, campaign = source.settings.data, source.settings.campaign
        opt_outs = OptOuts(np.zeros(len(today), dtype=bool), 0)
        if file := campaign.do_not_call:
            names, known = [name for name in (data.id, data.person) if name], source.known_ids
            opt_outs = read_opt_outs(file, names, known, today, campaign.accept_unmatched)
        opted_out = today.per_unit(opt_outs.barred)
        refused = today.per_unit(among(archive.refusals, today)) & ~opted_out
        still_open = [each.issued for each in earlier if each.customers is None]
        waiting = _on_any(still_open, today) & ~opted_out & ~refused
        resting = _on_any(_recent(archive.lists, source), today) & ~(opted_out | refused | waiting)
        return cls(opted_out, refused, waiting, resting, opt_outs.unknown)

    @property
    def is_barred(self) -> np.ndarray:
        return self.opted_out | self.refused | self.waiting | self.resting


def _recent(lists: Sequence[IssuedList], source: Source) -> list[IssuedList]:
    """A list with no day on record counts as recent for one period."""
    if not (days := source.settings.campaign.rest_days):
        return []
    if source.day is None:
        cause = "the day of today's file is not known"
        raise InputError("campaign.rest_days", cause, "Set data.current_date.")
    since = to_day(source.day) - days
    return [e for e in lists if (e is lists[-1] if e.day is None else e.day >= since)]


def _on_any(lists: Sequence[IssuedList], today: Customers) -> np.ndarray:
    """Which of today's units these lists had to call or held back."""
    is_listed = np.zeros(len(today), dtype=bool)
    for issued in lists:
        rows = issued.locate_in(today)[issued.is_contact | issued.is_control]
        is_listed[rows[rows >= 0]] = True
    return today.per_unit(is_listed)
