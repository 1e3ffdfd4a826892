"""What the team typed into its sheet. A refusal counts wherever and however it is written."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from analysis.campaign.formulas import unescape_formulas
from analysis.customers.ids import loosely
from analysis.errors import InputError, listing
from analysis.files.cells import Rows
from analysis.files.formats import read_sheets
from analysis.files.header import find_header
from analysis.files.spelling import MISSING_MARKS, as_text, fold_label, fold_name, name_words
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
}
REFUSAL = re.compile(
    r"""\b(?:
    (?:do\ ?not|don\ ?t|never|not\ to|to\ not|(?:must|should)\ ?n[o\ ]?t)\ (?:ever\ )?
        (?:call|contact|phone|ring|be\ (?:called|contacted|phoned|rung))
    | (?:not|\w+n\ ?t|never|no\ longer)\ (?:wants?|wish(?:es)?)\ (?:\w+\ ){0,3}(?:call|contact)\w*
    | (?:no\ (?:more|further)|wants\ no|stop)\ (?:\w+\ )?(?:call|contact|phon|ring)\w*
    | (?:remove\w*|take\w*)\ (?:\w+\ )?(?:from|off)\ (?:\w+\ ){0,2}list
    | d\ ?n\ ?c | opt(?:ed|s)?\ ?outs? | unsubscribe\w*
    | no\ (?:\w+\ ){0,3}(?:llamar\w*|llamen?|llameis|contactar\w*)
    )\b(?!\ (?:\w+\ )?(?:before|after|until|between|during)\b)""",
    re.VERBOSE,
)
"""It leaves out "do not call before nine", which only asks for another hour."""
PERHAPS = re.compile(r"\bnever again\b|\bleave \w+ alone\b|^no calls?$")
"""In a note these bar, since that is the safe mistake. As a result they are unclear."""
BLANKS = (*MISSING_MARKS, "-")
NO_TICK = (*BLANKS, "no", "n", "false", "falso", "0", "☐")


@dataclass(frozen=True)
class FilledSheet:
    results: pd.DataFrame
    """An `id` and a `result` for each try, or a blank result where none is filled in."""
    set_apart: pd.Series
    """The ids on a tab that is named for refusals."""

    @property
    def refusals(self) -> pd.Series:
        return pd.concat([self.results["id"][self.results[RESULT] == REFUSED], self.set_apart])


def read_filled_sheet(path: Source, id_: str, listed: pd.Series) -> FilledSheet:
    """`listed` are ids by which a tab of refusals can be read, should it have no header."""
    typed, tabs = [], []
    for name, rows in _sheets(path):
        if is_a_refusal(name) or re.search(r"\brefusals?\b", name_words(name)):
            tabs.append((name, rows))
        else:
            typed += _typed(path, rows, id_)
    results = _understood(path, pd.DataFrame(typed, columns=["id", "typed"], dtype="str"))
    known = pd.concat([listed, results["id"]])
    apart = [each for name, rows in tabs for each in _ids(f'{path}, "{name}"', rows, id_, known)]
    return FilledSheet(results, unescape_formulas(pd.Series(apart, dtype="str")))


def is_a_refusal(text: str) -> bool:
    """
    >>> [is_a_refusal(e) for e in ("angry, DON'T call!", "did not call", "don't call before 9")]
    [True, False, False]
    """
    return REFUSAL.search(name_words(text)) is not None


def _sheets(path: Source) -> list[tuple[str, Rows]]:
    if isinstance(path, Path) and path.suffix.lower() in WORKBOOKS:
        return read_sheets(path, [])
    cells = read_table(path, ["id", RESULT]).cells.apply(as_text)
    return [("", [list(cells), *cells.to_numpy().tolist()])]


def _header(rows: Rows, id_: str) -> tuple[list[str], int | None, Rows]:
    """The names, the place of the id among them, and the rows below."""
    header = find_header(rows, ["id", id_, RESULT])
    names = list(map(fold_name, header.names))
    place = next((names.index(each) for each in ("id", fold_name(id_)) if each in names), None)
    return names, place, rows if place is None else rows[header.row + 1 :]


def _typed(path: Source, rows: Rows, id_: str) -> list[tuple[str, str]]:
    """The id and the words of each result, and of each refusal in another column."""
    names, place, body = _header(rows, id_)
    # The product's own reasons may quote a column such as "opted_out".
    theirs = [n for n, name in enumerate(names) if not re.fullmatch(r"reason \d", name)]
    texts = {row[n] for row in body for n in theirs if re.search(r"[^\W\d]", row[n])}
    refusing = {each for each in texts if is_a_refusal(each) or PERHAPS.search(name_words(each))}
    # A second attempt may have a column of its own.
    results = [n for n in theirs if re.fullmatch(rf"{RESULT} ?\d*", names[n])]
    if place is None and refusing or (place is None or not results) and _has_results(texts):
        raise InputError(
            path,
            'it has results on a sheet without the columns "id" and "result"',
            "Put the header back, or delete that sheet if it only sums up.",
        )
    if place is None:
        return []
    notes = [n for n in theirs if n != place and n not in results]
    ticks = [n for n in notes if is_a_refusal(names[n])]
    found = []
    for row in (row for row in body if fold_name(row[place]) != names[place]):
        found += [(row[place].strip(), row[n].strip()) for n in results]
        is_ticked = any(fold_label(row[n]) not in NO_TICK for n in ticks)
        if is_ticked or any(row[n] in refusing for n in notes):
            found.append((row[place].strip(), REFUSED))
    return found


def _has_results(texts: set[str]) -> bool:
    return any(_meaning(each) not in ("", REFUSED) for each in texts)


def _understood(path: Source, sheet: pd.DataFrame) -> pd.DataFrame:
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
