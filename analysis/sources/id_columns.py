"""The columns that say which row, and which person, each one is."""

import numpy as np
import pandas as pd

from analysis.customers.ids import ROUNDED, loosely
from analysis.errors import InputError, listing
from analysis.files.spelling import MISSING_WORDS, as_text
from analysis.files.table import Table
from analysis.settings import Data

FEWEST_ROUNDED = 5


def read_ids(
    table: Table, data: Data, rows: np.ndarray, days: np.ndarray | None = None
) -> tuple[pd.Series, pd.Series | None]:
    """Each row's id as typed and, with `data.person`, its person's.

    `rows` gives their places under the header. With no id they are named "row 1" and so on,
    which nobody can take for a customer's number. With `days`, an id may come once on each.
    """
    people = None
    if data.person:
        people = read_as_ids(table, data.person, "data.person", data, rows)
        require_one_spelling(table, data.person, people, data)
        if table.find(data.id or data.person) == table.find(data.person):
            return people, people
    if data.id is None:
        return "row " + pd.Series(rows + 1).astype("str"), None
    ids = read_as_ids(table, data.id, "data.id", data, rows)
    if (is_again := (ids if days is None else ids.to_frame().assign(day=days)).duplicated()).any():
        raise InputError(
            table.where(data.id),
            f"ids are repeated{'' if days is None else ' on one date'}: "
            f"{listing(ids[is_again].unique(), most=3)}",
            "If one person can have several rows, name this column in data.person. Only a history "
            "may have several snapshots, with their date in data.date. Otherwise export one row "
            "per customer: Excel cuts long ids short unless the column is text.",
        )
    return ids, people


def read_as_ids(table: Table, name: str, key: str, data: Data, rows: np.ndarray) -> pd.Series:
    name = table.require(name, key)
    cells = table.cells[name]
    ids = as_text(cells)
    if (blank := (ids == "").to_numpy()).any():
        raise InputError(
            table.where(name),
            f"the id is blank in {blank.sum():,} of the rows, first in row "
            f"{rows[blank.argmax()] + 1:,} under the header",
            "Give every customer an id, or delete those rows.",
        )
    is_rounded = cells.abs() >= 2**53 if cells.dtype == float else ids.str.fullmatch(ROUNDED)
    if (is_rounded.any() or _end_in_zeros(ids)) and name not in map(table.find, data.text):
        raise InputError(
            table.where(name),
            "some ids were saved as numbers too long to keep their last digits",
            "Export the column as text. If the ids are right as they are, list it under data.text.",
        )
    return ids


def _end_in_zeros(ids: pd.Series) -> bool:
    """A spreadsheet keeps fifteen digits of a number, and writes zeros for the rest."""
    long = ids[ids.str.len() > 15].drop_duplicates()
    long = long[long.str.fullmatch(r"[1-9]\d+(?:\.0)?")].str.removesuffix(".0")
    long = long[long.str.len() > 15]
    zeros = long.str.fullmatch(r"\d{15}0+").sum()
    return bool(zeros >= FEWEST_ROUNDED and zeros > 0.15 * len(long) + 2 * np.sqrt(len(long)))


def require_one_spelling(table: Table, name: str, people: pd.Series, data: Data) -> None:
    """A repeated id is an error, but a person's may repeat, so here a slip would go unseen."""
    distinct = people.drop_duplicates()
    doubtful = distinct[
        loosely(distinct).duplicated(keep=False) | distinct.str.lower().isin(MISSING_WORDS)
    ]
    if len(doubtful) and table.find(name) not in map(table.find, data.text):
        examples = doubtful.sort_values(key=loosely)[:2]
        raise InputError(
            table.where(name),
            f"ids such as {listing(examples)} may not be one person each",
            "Give every person one id, spelled one way. If they are right as they are, list the "
            "column under data.text.",
        )
