"""The do-not-call file -> which of today's customers are barred.

It fails closed. Sparing one customer too many is the safe mistake, so every sheet and row is
searched, ids match loosely, and a file that seems to be about other ids stops the run.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.customers.ids import ROUNDED, loosely
from analysis.errors import InputError, listing
from analysis.files.cells import Rows
from analysis.files.formats import read_sheets
from analysis.files.header import SEARCHED_ROWS
from analysis.files.locations import Location
from analysis.files.spelling import fold_name, named_like
from analysis.sources.snapshots.persons import NUMBER, PERSON

FEWEST_KNOWN = 0.2
"""The share of the file's ids that must be a past or a present customer's."""
MOST_FOREIGN = 0.1
"""The share that may be written in a form that no customer's id has."""
TELLING_DIGITS = 5
"""With this many, the digits alone tell whose id it is, whatever is written round them."""
BARE_NUMBER = r"[+-]?[\d.,]+%?"
CUSTOMER = rf"^(?:{PERSON}|household|loyalty|card) ?(?:{NUMBER})?$"
MEASURES = (
    r"rank\w*|position|priority|order|row|index|risk|score|value|profit|amount|spend|count|calls"
    r"|attempts|age|days?|months?|year|date|added|phone|action|result|reason|notes?|comments?"
)
BETWEEN_WORDS = r"[\s,;|/:()\[\]]+"


@dataclass(frozen=True)
class OptOuts:
    barred: np.ndarray
    """For each row of today's file."""
    unknown: int
    """How many ids of the file are nobody's today."""


def read_opt_outs(
    path: Location, names: Sequence[str], past_ids: pd.Series, current: Customers, accept: bool
) -> OptOuts:
    """`names` are those of the id's column and the person's. `accept` lifts the stops."""
    today = current.all_ids
    known = pd.concat([today, past_ids])
    cells = _candidates([rows for _, rows in read_sheets(path, names)], names, known)
    cells["is_today"], is_barred = _match(cells["text"], today, (pd.Series.copy, loosely, _digits))
    looks_like_one = cells["is_own"] & _looks_like_an_id(cells["text"], known)
    cells["is_id"] = cells["is_known"] | cells["is_today"] | looks_like_one
    if not accept:
        _refuse_other_ids(path, cells[cells["is_id"]], known)
    rows = cells.groupby("row").agg({"is_today": "any", "is_id": "any", "text": "first"})
    unknown = rows["text"][rows["is_id"] & ~rows["is_today"]].nunique()
    return OptOuts(_by_row(is_barred, current), unknown)


def among(ids: pd.Series, current: Customers) -> np.ndarray:
    """Which rows of today's file have one of these ids, or are of a person who does."""
    return _by_row(_match(ids, current.all_ids, (pd.Series.copy, loosely))[1], current)


def _by_row(is_barred: np.ndarray, current: Customers) -> np.ndarray:
    barred = np.logical_or.reduce(is_barred.reshape(-1, len(current)))
    return barred if current.people is None else current.highest(barred)[current.person]


def _candidates(sheets: list[Rows], names: Sequence[str], known: pd.Series) -> pd.DataFrame:
    """Each cell, or word of a cell, that may be an id.

    Only bare numbers outside the id's column are passed over, such as a rank or a ticket number.
    A long one counts if that column holds something else, as when two cells changed places.
    """
    cells = pd.DataFrame(_cells(sheets, names), columns=["row", "text", "is_own"])
    cells = cells.astype({"text": "str", "is_own": bool})
    cells["is_known"] = _match(cells["text"], known, (pd.Series.copy, loosely))[0]
    rest = cells[
        ~cells["is_known"]
        & cells["text"].str.contains(r"\d")
        & cells["text"].str.contains(BETWEEN_WORDS)
    ]
    words = rest.assign(text=rest["text"].str.split(BETWEEN_WORDS, regex=True)).explode("text")
    text = words["text"].astype("str")
    is_long = text.str.contains(r"\d") & (text.str.len() >= TELLING_DIGITS)
    is_in_a_list = ~rest["text"].str.contains(r"[A-Za-z/:]").reindex(words.index)
    words = words.assign(text=text)[(is_long | is_in_a_list & (text != "")).to_numpy()]
    words["is_known"] = _match(words["text"], known, (pd.Series.copy, loosely))[0]
    words["is_own"] = False
    cells = pd.concat([cells, words], ignore_index=True)
    is_settled = cells["row"].isin(cells["row"][cells["is_own"] & cells["is_known"]])
    is_number = cells["text"].str.fullmatch(BARE_NUMBER)
    is_muddled = cells["row"].isin(cells["row"][cells["is_own"] & ~is_number])
    is_long = cells["text"].str.len() >= TELLING_DIGITS
    is_beside = ~cells["is_own"] & (cells.index < len(cells) - len(words))
    is_spare = is_settled & ~cells["is_own"] | is_beside & is_number & ~(is_muddled & is_long)
    return cells[~is_spare | cells["is_known"] & cells["text"].str.contains("[A-Za-z]")].copy()


def _cells(sheets: list[Rows], names: Sequence[str]) -> Iterator[tuple[int, str, bool]]:
    """Each filled cell but a header's: its row, its text, and whether it is in the id's column.

    With no header that names the id, every column is the id's.
    """
    wanted, number = set(map(fold_name, names)), 0
    for rows in sheets:
        titles = _titles(rows, wanted)
        columns: list[int] = []
        width = 0
        for row in rows:
            number += 1
            if is_header := not titles.isdisjoint(row):
                columns, width = [n for n, cell in enumerate(row) if cell in titles], len(row)
            for place, cell in enumerate(() if is_header else row):
                if text := cell.strip():
                    is_alone = not place and not any(row[1:])  # typed in under the last row
                    yield number, text, place in columns or len(row) != width or is_alone


def _titles(rows: Rows, wanted: set[str]) -> set[str]:
    """The cells that head a column of ids: by a name of the study's, or by one like it."""
    top = rows[:SEARCHED_ROWS]
    if headers := [row for row in top if any(fold_name(cell[:200]) in wanted for cell in row)]:
        cells = (cell for row in headers for cell in row)
        return {c for c in cells if fold_name(c[:200]) in wanted or named_like(c[:200], CUSTOMER)}
    # A bare "id" may be a ticket's, so beside it only what is named as a measure is ruled out.
    header = next((row for row in top if any(map(_is_like_an_id, row))), [])
    return {cell for cell in header if cell and not named_like(cell[:200], MEASURES)}


def _is_like_an_id(title: str) -> bool:
    return named_like(title[:200], f"^id$|{CUSTOMER}")


def _match(
    typed: pd.Series, ids: pd.Series, forms: Sequence[Callable[[pd.Series], pd.Series]]
) -> tuple[np.ndarray, np.ndarray]:
    """Which typed cells are among the ids, and which ids were typed. Each form is tried only for
    the cells that no stricter form matched."""
    found, barred = np.zeros(len(typed), dtype=bool), np.zeros(len(ids), dtype=bool)
    for form in forms:
        if not found.all():
            rest, known = form(typed[~found]), form(ids)
            is_typed = known.isin(rest[rest != ""]).to_numpy()
            found[~found] = rest.isin(known[is_typed]).to_numpy()
            barred |= is_typed
    return found, barred


def _digits(ids: pd.Series) -> pd.Series:
    digits = ids.str.replace(r"\D+", "", regex=True)
    return digits.str.lstrip("0").where(digits.str.len() >= TELLING_DIGITS, "")


def _pattern(ids: pd.Series) -> pd.Series:
    """
    >>> list(_pattern(pd.Series(["C-0012", "c9", "12", "ana@example.com"])))
    ['a9', 'a9', '9', 'a']
    """
    letters = loosely(ids).str.replace(r"\D+", "a", regex=True)
    return letters.str.replace(r"\d+", "9", regex=True)


def _looks_like_an_id(typed: pd.Series, known: pd.Series) -> pd.Series:
    """False for a title or a note."""
    words = known.iloc[:10_000].str.count(" ").max()
    has_digits = known.iloc[:10_000].str.contains(r"\d").all()
    is_code = typed.str.contains(r"[\d@]") | (not has_digits)
    return is_code & (typed.str.count(" ") <= words)


def _refuse_other_ids(path: Location, ids: pd.DataFrame, known: pd.Series) -> None:
    patterns = _pattern(known.iloc[:: len(known) // 100_000 + 1]).unique()
    is_rounded = ids["text"].str.fullmatch(ROUNDED) & ~ids["is_known"]
    is_like_ours = ids["is_today"] | ids["is_known"] | _pattern(ids["text"]).isin(patterns)
    by_row = ids.assign(is_like_ours=is_like_ours).groupby("row")
    rows = by_row.agg({"is_known": "any", "is_like_ours": "any", "text": "first"})
    others = rows["text"][~rows["is_like_ours"]]
    if rows.empty:
        cause = "it holds no ids"
    elif rows["is_known"].mean() < FEWEST_KNOWN:
        cause = (
            f"only {rows['is_known'].sum():,} of its {len(rows):,} ids are known. It has "
            f"{listing(rows['text'][~rows['is_known']][:1])}, where the customers have "
            f"{listing(known[:1])}"
        )
    elif is_rounded.any():
        cause = f"ids such as {listing(ids['text'][is_rounded][:1])} have lost their last digits"
    elif len(others) > max(MOST_FOREIGN * len(rows), 2):
        cause = f"{len(others):,} of its ids, such as {listing(others[:1])}, are in another form"
    else:
        return
    raise InputError(
        path,
        f"{cause}, so people who opted out could be called",
        "Export it with the same ids as today's file. If it is right as it is, set "
        "campaign.accept_unmatched: true.",
    )
