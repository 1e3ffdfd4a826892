"""A table's columns as numbers, and the steps that the history and the current file share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from analysis.customers import split
from analysis.customers.customers import CARRIED, Column, Customers
from analysis.errors import InputError, listing
from analysis.files import codes, columns, dates, limits, numbers
from analysis.files.columns import Reading
from analysis.files.spelling import as_text
from analysis.files.table import Table
from analysis.settings import Data

FEWEST_SUPPLIED = 20
"""A median of fewer scores or amounts says little, and could be traced to one customer."""
LARGEST = 1e18
Values = dict[str, np.ndarray]


@dataclass
class ReadingNotes:
    """Counts of what reading one file met. No single customer shows in them."""

    footer_rows: int = 0
    no_outcome: int = 0
    other_outcome: int = 0
    other_arms: int = 0
    unbalanced: int = 0
    """Rows left out at random, so that each wave of an experiment has the same share called."""
    too_recent: int = 0
    """Rows whose outcome's window had not closed."""
    copies: int = 0
    further_rows: int = 0
    """With `data.person`, the rows beyond one for each person."""
    snapshot: date | None = None
    blanks: dict[str, int] = field(default_factory=dict)
    coded: dict[str, int] = field(default_factory=dict)
    """The cells that held a code such as 999999999, which no setting named."""
    new_levels: dict[str, int] = field(default_factory=dict)
    filled_blanks: dict[str, int] = field(default_factory=dict)
    excluded: dict[str, str] = field(default_factory=dict)
    """Each column that no model saw -> why."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Those of them that no setting named."""
    suspects: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Dataset:
    """One file's customers, with what reading it found."""

    customers: Customers
    notes: ReadingNotes


def without_stated_codes(table: Table, data: Data) -> Table:
    if not data.blanks:
        return table
    cells = {name: codes.without_stated(each, data.blanks) for name, each in table.cells.items()}
    return replace(table, cells=pd.DataFrame(cells, copy=False))


def carried(table: Table, names: Sequence[str]) -> dict[str, Any]:
    """The columns for the team's sheet, as they were typed."""
    headers = [table.require(name, "campaign.carry") for name in names]
    return {CARRIED + name: as_text(table.cells[name]).array for name in headers}


def values_of(
    table: Table, readings: Mapping[str, Reading], column: Column, data: Data
) -> np.ndarray:
    if column.type == "text":
        return columns.encode(table.cells[column.name], column.levels)
    values = columns.settle(table, readings, column.name, data.decimal, data.date_order)
    if column.type == "date":
        return dates.without_placeholders(values)
    values = np.clip(values, -LARGEST, LARGEST)
    return np.where(np.isin(values, codes.stated_numbers(data.blanks)), np.nan, values)


def blank_codes(
    table: Table, column: Column, values: Values, is_supplied: bool, data: Data, notes: ReadingNotes
) -> Column:
    """Empty the cells that hold a code, and return the column with the codes found in it.

    A model learns as much from a blank as from one far value, so a wrong guess costs nothing.
    An amount of money is another matter, and there the analyst must say.
    """
    name = column.name
    if column.type != "number" or table.find(name) in map(table.find, data.allow):
        return column
    found = codes.find_codes(values[name])
    if found and is_supplied:
        raise InputError(
            table.where(name),
            f'{found[0]:.15g} stands far from every other value, like a code for "not known"',
            "List it under data.blanks if it is one, or the column under data.allow if it is real.",
        )
    column = replace(column, codes=(*column.codes, *found))
    if (is_code := np.isin(values[name], column.codes)).any():
        notes.coded[name] = int(is_code.sum())
        values[name] = np.where(is_code, np.nan, values[name])
    return column


def one_currency(table: Table, column: Column, data: Data) -> Column:
    """The column of amounts with its currency. A second one, in either file, stops the run."""
    name = table.require(column.name, "economics")
    found = sorted({*column.currencies, *numbers.currencies(table.cells[name])})
    if column.type == "number" and found[1:] and name not in map(table.find, data.allow):
        raise InputError(
            table.where(name),
            f"its amounts are in more than one currency: {listing(found)}",
            "Convert them to one. If these all mean the same, list the column under data.allow.",
        )
    return replace(column, currencies=tuple(found))


def fill_blanks(table: Table, supplied: Values, notes: ReadingNotes, history: Values) -> Values:
    """Give a blank score or amount the history's median."""
    whole = {}
    for name, values in supplied.items():
        blank = np.isnan(values)
        if (~blank).sum() < min(FEWEST_SUPPLIED, len(values) / 2):
            raise InputError(
                table.where(name),
                f"it is filled in only {(~blank).sum()} of the rows",
                "Export it with its figures, or give one amount for all under economics.",
            )
        if blank.any():
            notes.filled_blanks[name] = int(blank.sum())
        whole[name] = np.where(blank, np.nanmedian(history[name]), values)
    return whole


def assemble(
    ids: pd.Series,
    people: pd.Series | None,
    features: list[Column],
    values: Values,
    supplied: Values,
    outcome: np.ndarray,
    data: Data,
    seed: int,
    further: Mapping[str, Any],
) -> tuple[Customers, np.ndarray]:
    """The customers in the order of their keys, and that order. It uses up `values`.

    `further` has any other columns of the frame.
    """
    if data.id and people is not ids:
        of_row = split.key_of_ids(ids, seed)
    else:
        of_row = split.key_of_rows([*values.values(), *supplied.values()], outcome, seed)
    key = of_row if people is None else split.key_of_ids(people, seed)
    by = [
        *[of_row] * (people is not None),
        outcome,
        *([further["date"]] if "date" in further else []),
    ]
    order = np.lexsort((*by, key))
    matrix = np.empty((len(key), len(features)), dtype=np.float32, order="F")
    for index, column in enumerate(features):
        matrix[:, index] = values.pop(column.name)[order]
    named = {"id": ids.array} | ({} if people is None else {"person": people.array})
    others = named | {"key": key, "outcome": outcome, "weight": np.ones(len(key)), **further}
    supplied, others = ({n: each[n][order] for n in each} for each in (supplied, others))
    return Customers.of(features, matrix, supplied, **others), order


def count_by_column(customers: Customers, marked: np.ndarray) -> dict[str, int]:
    counts = zip(customers.columns, marked.sum(axis=0), strict=True)
    return {column.name: int(count) for column, count in counts if count}


def allowed(table: Table, data: Data) -> set[str]:
    """The columns under `data.allow`, as this file spells them."""
    return {table.require(name, "data.allow") for name in data.allow}


def read_columns(
    table: Table, data: Data, names: list[str], headers: dict[str, str]
) -> dict[str, Reading]:
    text = {table.require(name, "data.text") for name in data.text}
    readings = {
        name: columns.read(table.cells[name], "text" if name in text else None)
        for name in dict.fromkeys([*names, *headers.values()])
    }
    for name in headers.values():
        if readings[name].type == "text":
            readings[name] = columns.read(table.cells[name], "number")
    return readings


def describe(table: Table, name: str, reading: Reading) -> Column:
    if reading.type != "text":
        return Column(name, reading.type)
    cells = table.cells[name]
    remedy = "List it under data.ignore, or group its values."
    limits.check(table.where(name), cells.nunique(), limits.LEVELS, "levels", remedy)
    return Column(name, "text", columns.learn_levels(cells))
