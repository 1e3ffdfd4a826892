"""Which of today's customers may not be listed, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.opt_outs import OptOuts, among, read_opt_outs
from analysis.customers.customers import Customers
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
    unknown: int = 0
    """How many ids of the do-not-call file are nobody's today."""

    @classmethod
    def of(cls, source: Source, refusals: pd.Series, earlier: Sequence[Outcomes]) -> Self:
        if (today := source.today) is None:
            nobody = np.zeros(0, dtype=bool)
            return cls(nobody, nobody, nobody)
        data, campaign = source.settings.data, source.settings.campaign
        opt_outs = OptOuts(np.zeros(len(today), dtype=bool), 0)
        if file := campaign.do_not_call:
            names, known = [name for name in (data.id, data.person) if name], source.known_ids
            opt_outs = read_opt_outs(file, names, known, today, campaign.accept_unmatched)
        opted_out = today.per_unit(opt_outs.barred)
        refused = today.per_unit(among(refusals, today)) & ~opted_out
        waiting = today.per_unit(_on_an_open_list(earlier, today)) & ~opted_out & ~refused
        return cls(opted_out, refused, waiting, opt_outs.unknown)

    @property
    def is_barred(self) -> np.ndarray:
        return self.opted_out | self.refused | self.waiting


def _on_an_open_list(earlier: Sequence[Outcomes], today: Customers) -> np.ndarray:
    is_listed = np.zeros(len(today), dtype=bool)
    for issued in (each.issued for each in earlier if each.customers is None):
        rows = issued.locate_in(today)[issued.is_contact | issued.is_control]
        is_listed[rows[rows >= 0]] = True
    return is_listed
