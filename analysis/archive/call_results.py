"""The sheets that `data.call_results` names: who was dialled, and who was reached."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.archive.filled_sheet import RESULT, FilledSheet
from analysis.archive.issued import IssuedList
from analysis.config.call_outcomes import REACHED, REFUSED, RESULTS, TOOK
from analysis.customers.ids import locate
from analysis.errors import InputError
from analysis.files.locations import Location

FEWEST_LISTED = 0.9
"""The share of a sheet's ids that must be on the list that it is about."""


@dataclass(frozen=True)
class Dialling:
    """Counts among those listed to call. Someone who was tried twice counts once."""

    dialled: int
    reached: int
    took_offer: int
    controls_dialled: int


def count_dialling(
    sheets: Mapping[Location, FilledSheet], lists: Sequence[IssuedList]
) -> dict[str, Dialling]:
    """For each period whose sheet came back.

    A sheet is about the list whose calls are most like its ids.
    """
    marks: dict[str, list[pd.DataFrame]] = {}
    for path, filled in sheets.items():
        # A refusal in a note counts as a call only where the row has no result.
        has_result = filled.noted.isin(filled.results["id"][filled.results[RESULT] != ""])
        apart = pd.DataFrame({"id": filled.noted[~has_result], RESULT: REFUSED})
        sheet = pd.concat([filled.results, apart], ignore_index=True)
        if (sheet[RESULT] == "").all():
            raise InputError(
                path,
                'no result is filled in under the columns "id" and "result"',
                "Point data.call_results to the sheet as the team saved it. A rerun of its period "
                "moves that to superseded/.",
            )
        issued = _its_list(path, (filled.results if len(filled.results) else apart)["id"], lists)
        codes, ids = pd.factorize(sheet["id"])
        sheet["row"] = locate(pd.Series(ids), issued.rows["id"])[codes]
        marks.setdefault(issued.period, []).append(sheet)
    return {
        each.period: _count(pd.concat(marks[each.period]), each)
        for each in lists
        if each.period in marks
    }


def _its_list(path: Location, ids: pd.Series, lists: Sequence[IssuedList]) -> IssuedList:
    distinct = ids.drop_duplicates()
    found = [locate(distinct, each.rows["id"]) for each in lists]
    counts = [np.count_nonzero(rows >= 0) for rows in found]

    def overlap(number: int) -> float:
        """Jaccard's index. Lists may share all their customers, but hardly their lottery too."""
        calls, rows = lists[number].is_contact, found[number]
        both = np.count_nonzero(calls[rows[rows >= 0]])
        return both / (len(distinct) + calls.sum() - both)

    best = max(range(len(lists))[::-1], key=lambda n: (overlap(n), counts[n]))
    if counts[best] < FEWEST_LISTED * len(distinct):
        raise InputError(
            path,
            f"only {counts[best]:,} of its {len(distinct):,} ids are on the list of "
            f"{lists[best].period}",
            "Point data.call_results to that period's sheet, or remove it if it is last time's.",
        )
    return lists[best]


def _count(sheet: pd.DataFrame, issued: IssuedList) -> Dialling:
    def among(group: np.ndarray, *results: str) -> int:
        return int(np.isin(np.flatnonzero(group), sheet["row"][sheet[RESULT].isin(results)]).sum())

    return Dialling(
        dialled=among(issued.is_contact, *RESULTS),
        reached=among(issued.is_contact, REACHED, TOOK, REFUSED),
        took_offer=among(issued.is_contact, TOOK),
        controls_dialled=among(issued.is_control, *RESULTS),
    )
