"""What the team typed into its sheet. A refusal counts wherever and however it is written."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.archive.formulas import unescape_formulas
from analysis.archive.refusal_words import marks_refusals, refusing_cells
from analysis.archive.result_words import Vocabulary
from analysis.config.call_outcomes import MEANINGS, NOT_DIALLED, REFUSED, RESULTS
from analysis.customers.ids import loosely
from analysis.errors import InputError
from analysis.files.cells import Rows
from analysis.files.formats import read_sheets
from analysis.files.header import find_header
from analysis.files.locations import WORKBOOKS, Location
from analysis.files.spelling import as_text, fold_label, fold_name
from analysis.files.table import read_table

RESULT = "result"
SIGNS = {RESULT, *RESULTS, "dnc", "do not call", "reason 1"}
MOST_NAMED = 200
"""Beyond so many unclear results, the column holds notes."""


@dataclass(frozen=True)
class FilledSheet:
    results: pd.DataFrame
    """For each try: its `tab`, an `id`, the `typed` words and a `result`, blank for no call."""
    noted: pd.Series
    """The ids of those whose refusal stands in another column, or on a tab of its own."""

    @property
    def refusals(self) -> pd.Series:
        return pd.concat([self.results["id"][self.results[RESULT] == REFUSED], self.noted])


def read_filled_sheets(
    paths: Iterable[Location], id_: str, listed: pd.DataFrame, own_words: Mapping[str, str]
) -> dict[Location, FilledSheet]:
    """`listed` are the rows of the lists. By their ids a tab of refusals can be read without a
    header, and their reasons are no notes of the team's, however they are worded."""
    words = Vocabulary(own_words)
    reasons = {*listed[name].dropna().unique() for name in listed.filter(like="reason_")}
    sheets = {path: _read(path, id_, listed["id"], reasons, words) for path in paths}
    _refuse_unclear_results(sheets)
    return sheets


def _read(
    path: Location, id_: str, listed: pd.Series, reasons: set[str], words: Vocabulary
) -> FilledSheet:
    typed: list[tuple[str, str, str]] = []
    noted: list[str] = []
    tabs = []
    for name, rows in _sheets(path):
        where = f'{path}, sheet "{name}"' if name else str(path)
        if marks_refusals(name):
            tabs.append((where, rows))
        else:
            tries, refusals = _typed(where, rows, id_, reasons, words)
            typed, noted = typed + [(name, *each) for each in tries], noted + refusals
    if "" in noted:
        raise InputError(path, "a refusal stands in a row with no id", "Put the id back.")
    results = _understood(
        path, pd.DataFrame(typed, columns=["tab", "id", "typed"], dtype="str"), words
    )
    known = pd.concat([listed, results["id"]])
    noted += [each for where, rows in tabs for each in _ids(where, rows, id_, known)]
    return FilledSheet(results, unescape_formulas(pd.Series(noted, dtype="str")))


def is_a_teams_sheet(path: Path, id_: str) -> bool:
    """Whether a file that could be anything has the columns of one, or ids with its results."""
    with suppress(InputError):
        for name, rows in _sheets(path):
            names, place, body = _header(rows, id_)
            if marks_refusals(name):
                return True
            cells = map(fold_name, {*names, *{*row for row in body}})
            if place is not None and not SIGNS.isdisjoint(cells):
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
    where: str, rows: Rows, id_: str, reasons: set[str], words: Vocabulary
) -> tuple[list[tuple[str, str]], list[str]]:
    """The id and the words of each result, and the id of each refusal in another column."""
    names, place, body = _header(rows, id_)
    # A second attempt may have a column of its own.
    results = [
        n for n, name in enumerate(names) if re.fullmatch(rf"{RESULT} ?\d*", fold_name(name))
    ]
    if place is None or not results:
        _refuse_stray_results(where, body, words, has_ids=place is not None)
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


def _refuse_stray_results(where: str, body: Rows, words: Vocabulary, has_ids: bool) -> None:
    """Beside an id, a refusal can be read without a column of results. Nothing else can."""
    said = set(map(words.meaning, {*row for row in body})) - {None, NOT_DIALLED}
    if said - ({REFUSED} if has_ids else set()):
        raise InputError(
            where,
            'it has results on a sheet without the columns "id" and "result"',
            "Put the header back, or delete that sheet if it only sums up.",
        )


def _understood(path: Location, sheet: pd.DataFrame, words: Vocabulary) -> pd.DataFrame:
    """An unclear result is missing."""
    meanings = {each: words.meaning(each) for each in set(sheet["typed"])}
    sheet[RESULT] = sheet["typed"].map(meanings).astype("str").replace(NOT_DIALLED, "")
    if ((sheet["id"] == "") & sheet[RESULT].isin(RESULTS)).any():
        raise InputError(path, "a result stands in a row with no id", "Put the id back.")
    sheet = sheet[sheet["id"] != ""].reset_index(drop=True)
    return sheet.assign(id=unescape_formulas(sheet["id"]))


def _refuse_unclear_results(sheets: Mapping[Location, FilledSheet]) -> None:
    """Name all of them, in every sheet, as lines to paste into study.yml."""
    found = {p: e.results["typed"][e.results[RESULT].isna()] for p, e in sheets.items()}
    if not (found := {path: typed for path, typed in found.items() if len(typed)}):
        return
    typed = pd.concat(found.values(), ignore_index=True)
    counts = typed.groupby(typed.map(fold_label)).transform("first").value_counts()
    lines = [
        f"\n    {json.dumps(words, ensure_ascii=False)}:  # in {count:,} of the rows"
        for words, count in counts[:MOST_NAMED].items()
    ]
    more = f"\n    # and {len(counts) - len(lines):,} more" if len(counts) > len(lines) else ""
    raise InputError(
        f'{", ".join(map(str, found))}, column "{RESULT}"',
        "it is unclear what some results mean, and any could be a refusal",
        f"Correct those cells, or give each its meaning in study.yml: {', '.join(MEANINGS)}.\n"
        f"campaign:\n  results:{''.join(lines)}{more}",
    )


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
