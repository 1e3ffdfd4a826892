"""The sheets that came back: which list each is about, who was dialled and who was reached."""

from collections.abc import Sequence
from dataclasses import asdict, astuple, dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.archive.filled_sheet import RESULT
from analysis.archive.issued import IssuedList
from analysis.archive.sheets import Returned
from analysis.config.call_outcomes import REACHED, REFUSED, RESULTS, TOOK
from analysis.config.kinds import KINDS
from analysis.customers.ids import locate
from analysis.errors import InputError

FEWEST_LISTED = 0.9
"""The share of a sheet's ids that must be on the list that it is about."""


@dataclass(frozen=True)
class Dialling:
    """Counts among those listed to call. Someone who was tried twice counts once."""

    dialled: int
    reached: int
    took_offer: int
    controls_dialled: int

    @classmethod
    def total(cls, dialled: Dialled) -> Self:
        return cls(*map(sum, zip(*map(astuple, dialled.values()), strict=True)))


type Dialled = dict[str, Dialling]
"""For each action of a list whose results have come back."""


def stored(dialled: Dialled, usual: str) -> dict[str, Any]:
    """For summary.json: the total, with each action's counts unless there is just the `usual`."""
    actions = {name: asdict(each) for name, each in dialled.items()}
    return asdict(Dialling.total(dialled)) | ({} if [*actions] == [usual] else {"actions": actions})


def restored(counts: dict[str, Any], usual: str) -> Dialled:
    return {name: Dialling(**each) for name, each in counts.get("actions", {usual: counts}).items()}


def results_by_row(sheets: Sequence[Returned], issued: IssuedList) -> pd.DataFrame:
    """The `result` of each try, with its customer's `row` on the list, or -1."""

    def rows(ids: pd.Series) -> np.ndarray:
        codes, distinct = pd.factorize(ids)
        return locate(pd.Series(distinct), issued.rows["id"])[codes]

    return pd.concat(each.tries.assign(row=rows(each.tries["id"])) for each in sheets)


def count_dialling(sheets: Sequence[Returned], lists: Sequence[IssuedList]) -> dict[str, Dialled]:
    """For each period whose sheet came back."""
    found = by_period(sheets, lists)
    counted = {e.period: _by_action(found[e.period], e) for e in lists if e.period in found}
    return {period: each for period, each in counted.items() if each}


def _by_action(sheets: Sequence[Returned], issued: IssuedList) -> Dialled:
    """Refusals alone do not show how many were contacted, unless a named sheet has nothing else."""
    if not any(each.shows_dialling for each in sheets):
        return {}
    tries = results_by_row(sheets, issued)
    telling = tries if tries[RESULT].isin(["", REFUSED]).all() else tries[tries[RESULT] != REFUSED]
    found = {}
    for name, part in issued.parts.items():
        seen = _count(telling, part)
        # Other than for calls, a few rows that reached nobody are only a list of bounces.
        is_a_call = name == KINDS[issued.record.kind].action
        if (
            seen.reached
            or seen.dialled
            and (is_a_call or 2 * seen.dialled >= part.is_contact.sum())
        ):
            found[name] = _count(tries, part)
    return found


def by_period(sheets: Sequence[Returned], lists: Sequence[IssuedList]) -> dict[str, list[Returned]]:
    """A sheet is about the list that is most like it, even if it lies in another's folder."""
    found: dict[str, list[Returned]] = {}
    for sheet in sheets:
        if not lists:
            raise InputError(sheet.path, "previous has no list yet", "Take out data.call_results.")
        whole, _ = best_match(sheet.ids, lists, sheet.lies_in)
        for tab in sheet.tabs():  # a team may keep one workbook, with a tab for each period
            issued, known = best_match(tab.ids, [whole])
            if known < FEWEST_LISTED * (count := tab.ids.nunique()):
                issued, known = best_match(tab.ids, lists, sheet.lies_in)
            if known >= FEWEST_LISTED * count:
                found.setdefault(issued.period, []).append(tab)
            elif tab.shows_dialling and tab.ids.isin(sheet.ids).any():
                raise InputError(
                    sheet.path,
                    f"only {known:,} of its {count:,} ids are on the list of {issued.period}",
                    "Give each list a sheet of its own, with the ids as they were issued. If it is "
                    "about no list in previous, move it away or take it out of data.call_results.",
                )
    return found


def best_match(
    ids: pd.Series, lists: Sequence[IssuedList], lies_in: str | None = None
) -> tuple[IssuedList, int]:
    """The list that gave the team most of these ids, and how many of them it has in all.

    Lists may share all their customers, but hardly their lottery too. A tie goes to the period in
    whose folder the sheet lies, then to the shorter list, and then to the later of `lists`.
    """
    distinct = ids.drop_duplicates()
    found = [rows[rows >= 0] for rows in (locate(distinct, each.rows["id"]) for each in lists)]

    def likeness(number: int) -> tuple[int, bool, float]:
        each, rows = lists[number], found[number]
        both = np.count_nonzero(each.is_contact[rows])
        jaccard = both / (len(distinct) + each.is_contact.sum() - both)
        return int(np.count_nonzero(~each.is_control[rows])), each.period == lies_in, jaccard

    best = max(range(len(lists))[::-1], key=likeness)
    return lists[best], len(found[best])


def _count(sheet: pd.DataFrame, issued: IssuedList) -> Dialling:
    def among(group: np.ndarray, *results: str) -> int:
        return int(issued.rows.index[group].isin(sheet["row"][sheet[RESULT].isin(results)]).sum())

    return Dialling(
        dialled=among(issued.is_contact, *RESULTS),
        reached=among(issued.is_contact, REACHED, TOOK, REFUSED),
        took_offer=among(issued.is_contact, TOOK),
        controls_dialled=among(issued.is_control, *RESULTS),
    )
