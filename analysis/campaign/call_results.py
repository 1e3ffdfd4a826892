"""The team's sheet, as it came back: who was reached, and who must not be called again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.campaign.formulas import unescape_formulas
from analysis.campaign.previous import Previous
from analysis.customers.ids import locate
from analysis.errors import InputError, listing
from analysis.files.cells import Rows
from analysis.files.formats import read_sheets
from analysis.files.header import find_header
from analysis.files.spelling import MISSING_MARKS, as_text, fold, fold_name, name_words
from analysis.files.table import read_table
from analysis.source import WORKBOOKS, Source

RESULT = "result"
REACHED, NO_ANSWER, TOOK, REFUSED = RESULTS = (
    "reached",
    "no answer",
    "took the offer",
    "do not call again",
)
SPELLINGS = {
    REACHED: "answered",
    NO_ANSWER: "noanswer|no reply|not reached|unanswered|voicemail",
    TOOK: "took offer|offer taken|accepted(?: the)? offer|offer accepted",
    REFUSED: "(?:do not|don t|dont) (?:call|contact)(?: again)?|dnc",
}
FEWEST_LISTED = 0.9
"""The share of a sheet's ids that must be on the list that it is about."""


@dataclass(frozen=True)
class Dialling:
    """Counts among those listed to call. Someone who was tried twice counts once."""

    dialled: int
    reached: int
    took_offer: int
    controls_dialled: int


@dataclass(frozen=True)
class CallResults:
    dialling: dict[str, Dialling]
    """For each period whose sheet came back."""
    refusals: pd.Series
    """The ids of those who said not to call again, and those of their persons."""


def read_call_results(paths: Sequence[Source], lists: Sequence[Previous], id_: str) -> CallResults:
    """Each sheet is about the list that has most of its ids. A blank result means no call."""
    marks: dict[str, list[pd.DataFrame]] = {}
    refusals = [pd.Series([], dtype="str")]
    for path in paths:
        sheet = _read(path, id_)
        previous, sheet["row"] = _its_list(path, sheet["id"], lists)
        marks.setdefault(previous.period, []).append(sheet)
        refused = sheet[sheet[RESULT] == REFUSED]
        known = previous.listed.iloc[refused["row"][refused["row"] >= 0]].filter(["id", "person"])
        refusals += [refused["id"][refused["row"] < 0], *(known[name] for name in known)]
    dialling = {
        each.period: _count(pd.concat(marks[each.period]), each.listed["action"])
        for each in lists
        if each.period in marks
    }
    return CallResults(dialling, pd.concat(refusals, ignore_index=True))


def _read(path: Source, id_: str) -> pd.DataFrame:
    """The id and each result of every row, on every sheet that has both columns."""
    found, id_names = [], ["id", fold_name(id_)]
    for rows in _sheets(path):
        header = find_header(rows, ["id", id_, RESULT])
        names, body = list(map(fold_name, header.names)), rows[header.row + 1 :]
        meanings = {cell: _meaning(cell) for row in body for cell in row if len(cell) < 30}
        ids = [names.index(each) for each in id_names if each in names]
        if ids and RESULT in names:
            # A second attempt may have a column of its own, and a refusal may stand anywhere.
            results = [n for n, name in enumerate(names) if re.fullmatch(rf"{RESULT} ?\d*", name)]
            found += [
                [row[ids[0]].strip(), cell.strip()]
                for row in body
                for n, cell in enumerate(row)
                if n in results or meanings.get(cell) == REFUSED
            ]
        elif any(meanings.values()):
            raise InputError(
                path,
                'it has results on a sheet without the columns "id" and "result"',
                "Put the header back, or delete that sheet if it only sums up.",
            )
    sheet = pd.DataFrame(found, columns=["id", "typed"], dtype="str")
    sheet = sheet[~sheet["typed"].map(fold_name).isin([RESULT])]
    sheet[RESULT] = sheet["typed"].map({each: _meaning(each) for each in set(sheet["typed"])})
    is_blank = sheet["typed"].map(fold).isin([*MISSING_MARKS, "-"])
    if (is_odd := ~is_blank & (sheet[RESULT] == "") & (sheet["id"] != "")).any():
        raise InputError(
            f'{path}, column "{RESULT}"',
            f"it holds {listing(sheet['typed'][is_odd].unique(), most=5)}, which is unclear",
            f"Change each to one of {listing(RESULTS)}, or leave it blank if no call was made.",
        )
    if ((sheet["id"] == "") & (sheet[RESULT] != "")).any():
        raise InputError(path, "a result stands in a row with no id", "Put the id back.")
    if (sheet[RESULT] == "").all():
        raise InputError(
            path,
            'no result is filled in under the columns "id" and "result"',
            "Point data.call_results to the sheet as the team saved it.",
        )
    sheet = sheet[sheet["id"] != ""]
    return sheet.assign(id=unescape_formulas(sheet["id"])).reset_index(drop=True)


def _sheets(path: Source) -> list[Rows]:
    if isinstance(path, Path) and path.suffix.lower() in WORKBOOKS:
        return [rows for _, rows in read_sheets(path, [])]
    cells = read_table(path, ["id", RESULT]).cells.apply(as_text)
    return [[list(cells), *cells.to_numpy().tolist()]]


def _meaning(typed: str) -> str:
    """
    >>> _meaning(" No-Answer."), _meaning("Don't call"), _meaning("reached, do not call")
    ('no answer', 'do not call again', '')
    """
    words = name_words(typed)
    return next((n for n, also in SPELLINGS.items() if re.fullmatch(f"{n}|{also}", words)), "")


def _its_list(
    path: Source, ids: pd.Series, lists: Sequence[Previous]
) -> tuple[Previous, np.ndarray]:
    codes, distinct = pd.factorize(ids)
    rows = [locate(pd.Series(distinct), each.listed["id"]) for each in lists]
    best = max(range(len(lists))[::-1], key=lambda n: (rows[n] >= 0).sum())
    if (rows[best] >= 0).mean() < FEWEST_LISTED:
        raise InputError(
            path,
            f"only {(rows[best] >= 0).sum():,} of its {len(distinct):,} ids are on the list of "
            f"{lists[best].period}",
            "Point data.call_results to that period's sheet, or remove it if it is last time's.",
        )
    return lists[best], rows[best][codes]


def _count(sheet: pd.DataFrame, action: pd.Series) -> Dialling:
    def among(group: str, *results: str) -> int:
        rows = sheet["row"][sheet[RESULT].isin(results)]
        return int(action.index[action == group].isin(rows).sum())

    return Dialling(
        dialled=among("call", *RESULTS),
        reached=among("call", REACHED, TOOK, REFUSED),
        took_offer=among("call", TOOK),
        controls_dialled=among("control", *RESULTS),
    )
