"""What the team typed into its sheet. A refusal counts wherever and however it is written."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.refusal_words import is_a_refusal, marks_refusals, refusing_cells
from analysis.customers.ids import loosely
from analysis.errors import InputError, listing
from analysis.files.cells import Rows
from analysis.files.formats import read_sheets
from analysis.files.header import find_header
from analysis.files.locations import WORKBOOKS, Location
from analysis.files.spelling import MISSING_MARKS, as_text, fold_label, fold_name, name_words
from analysis.files.table import read_table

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
}
BLANKS = (*MISSING_MARKS, "-")


@dataclass(frozen=True)
class FilledSheet:
    results: pd.DataFrame
    """An `id` and a `result` for each try, or a blank result where none is filled in."""
    noted: pd.Series
    """The ids of those whose refusal stands in another column, or on a tab of its own."""

    @property
    def refusals(self) -> pd.Series:
        return pd.concat([self.results["id"][self.results[RESULT] == REFUSED], self.noted])


def read_filled_sheet(path: Location, id_: str, listed: pd.DataFrame) -> FilledSheet:
    """`listed` are the rows of the lists. By their ids a tab of refusals can be read without a
    header, and their reasons are no notes of the team's, however they are worded."""
    reasons = {*listed[name].dropna().unique() for name in listed.filter(like="reason_")}
    typed: list[tuple[str, str]] = []
    noted: list[str] = []
    tabs = []
    for name, rows in _sheets(path):
        where = f'{path}, sheet "{name}"' if name else str(path)
        if marks_refusals(name):
            tabs.append((where, rows))
        else:
            tries, refusals = _typed(where, rows, id_, reasons)
            typed, noted = typed + tries, noted + refusals
    if "" in noted:
        raise InputError(path, "a refusal stands in a row with no id", "Put the id back.")
    results = _understood(path, pd.DataFrame(typed, columns=["id", "typed"], dtype="str"))
    known = pd.concat([listed["id"], results["id"]])
    noted += [each for where, rows in tabs for each in _ids(where, rows, id_, known)]
    return FilledSheet(results, unescape_formulas(pd.Series(noted, dtype="str")))


def is_a_teams_sheet(path: Path, id_: str) -> bool:
    """Whether a file that could be anything has the columns of one."""
    with suppress(InputError):
        for name, rows in _sheets(path):
            names, place, _ = _header(rows, id_)
            if marks_refusals(name) or place is not None and RESULT in map(fold_name, names):
                return True
    return False


def _sheets(path: Location) -> list[tuple[str, Rows]]:
    if isinstance(path, Path) and path.suffix.lower() in WORKBOOKS:
        return read_sheets(path, [])
    cells = read_table(path, ["id", RESULT]).cells.apply(as_text)
    return [("", [list(cells), *cells.to_numpy().tolist()])]


def _header(rows: Rows, id_: str) -> tuple[list[str], int | None, Rows]:
    """The names, the place of the id among them, and the rows below."""
    header = find_header(rows, ["id", id_, RESULT])
    names = list(map(fold_name, header.names))
    place = next((names.index(each) for each in ("id", fold_name(id_)) if each in names), None)
    return header.names, place, rows if place is None else rows[header.row + 1 :]


def _typed(
    where: str, rows: Rows, id_: str, reasons: set[str]
) -> tuple[list[tuple[str, str]], list[str]]:
    """The id and the words of each result, and the id of each refusal in another column."""
    names, place, body = _header(rows, id_)
    # A second attempt may have a column of its own.
    results = [
        n for n, name in enumerate(names) if re.fullmatch(rf"{RESULT} ?\d*", fold_name(name))
    ]
    if place is None or not results:
        _refuse_stray_results(where, body, has_ids=place is not None)
    if place is None:
        return [], []
    body = [row for row in body if fold_name(row[place]) != fold_name(names[place])]
    others = {n: name for n, name in enumerate(names) if n != place and n not in results}
    tries = [(row[place].strip(), row[n].strip()) for row in body for n in results]
    return tries, [row[place].strip() for row in _refusing_rows(body, others, reasons)]


def _refusing_rows(body: Rows, headings: dict[int, str], reasons: set[str]) -> Rows:
    cells = {
        n: refusing_cells(name, {row[n] for row in body} - reasons) for n, name in headings.items()
    }
    return [row for row in body if any(row[n] in cells[n] for n in cells)]


def _refuse_stray_results(where: str, body: Rows, has_ids: bool) -> None:
    """Beside an id, a refusal can be read without a column of results. Nothing else can."""
    said = set(map(_meaning, {*row for row in body}))
    if said - ({"", REFUSED} if has_ids else {""}):
        raise InputError(
            where,
            'it has results on a sheet without the columns "id" and "result"',
            "Put the header back, or delete that sheet if it only sums up.",
        )


def _understood(path: Location, sheet: pd.DataFrame) -> pd.DataFrame:
    sheet[RESULT] = sheet["typed"].map({each: _meaning(each) for each in set(sheet["typed"])})
    is_blank = sheet["typed"].map(fold_label).isin(BLANKS)
    if (is_odd := ~is_blank & (sheet[RESULT] == "") & (sheet["id"] != "")).any():
        raise InputError(
            f'{path}, column "{RESULT}"',
            f"it holds {listing(sheet['typed'][is_odd].unique(), most=5)}, which is unclear",
            f"Change each to one of {listing(RESULTS)}, or leave it blank if no call was made.",
        )
    if ((sheet["id"] == "") & (sheet[RESULT] != "")).any():
        raise InputError(path, "a result stands in a row with no id", "Put the id back.")
    sheet = sheet[sheet["id"] != ""].reset_index(drop=True)
    return sheet[[RESULT]].assign(id=unescape_formulas(sheet["id"]))


def _meaning(typed: str) -> str:
    """
    >>> _meaning(" No-Answer."), _meaning("reached, don't call"), _meaning("angry")
    ('no answer', 'do not call again', '')
    """
    words = name_words(typed)
    plain = (name for name, also in SPELLINGS.items() if re.fullmatch(f"{name}|{also}", words))
    return REFUSED if is_a_refusal(typed) else next(plain, "")


def _ids(where: str, rows: Rows, id_: str, known: pd.Series) -> list[str]:
    """The ids on a tab of refusals: under its header, or else in the column with most known."""
    _, place, body = _header(rows, id_)
    cells = pd.DataFrame([row for row in body if any(row)], dtype="str")
    if cells.empty:
        return []
    if place is None:
        is_known = cells.apply(lambda column: loosely(column).isin(loosely(known)))
        place = int(is_known.sum().argmax())
        is_unclear = ~is_known[place]
        is_unclear[0] &= cells.iloc[0].str.contains(r"[\d@]").any()  # else it is a heading
        found = cells[place][is_known[place]]
    else:
        found = cells[place].str.strip()
        is_unclear = found == ""
    if is_unclear.any():
        raise InputError(
            where,
            f"{is_unclear.sum():,} of the rows on this tab of refusals have no id of the list",
            'Give it a column headed "id", and fill that in for each row.',
        )
    return list(found)
