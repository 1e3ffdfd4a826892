"""A file with a row for each order, or for each line of one -> the log."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.customers import columns, ids, typed
from analysis.customers.columns import Column
from analysis.customers.periods import read_days, to_day
from analysis.errors import InputError
from analysis.files.formats import Request
from analysis.files.spelling import MISSING_WORDS, as_text, fold_label
from analysis.files.table import Table, read_as_one
from analysis.orders import span
from analysis.orders.log import Log
from analysis.settings import Data

GUESTS = ("guest", "anonymous", "anon", "walk-in", "walk in", "invitado", "anonimo")
MOST_UNDATED = 0.05
LARGEST_AMOUNT = 1e12


@dataclass(frozen=True)
class LogNotes:
    """Counts of the rows that reading met, up to the last day that counts."""

    guests: int
    refunds: int
    undated: int
    blank_amounts: int
    strays: int
    """Rows dated far before the orders, or after them."""
    partial_day: int
    """The rows of last days that are only partly there."""
    footer_rows: int
    closure: int
    """The most days running on which nobody ordered."""


def read_log(data: Data, seed: int, table: Table | None = None) -> tuple[Log, LogNotes]:
    """`table` spares the reading, if the file has been read already."""
    assert data.id and data.date and data.lapse_days
    wanted = [data.id, data.date, *data.amount]
    table = table or read_as_one(data.orders, Request(wanted, data.history_sheet, is_log=True))
    id_, date = table.require(data.id, "data.id"), table.require(data.date, "data.date")
    amounts = [table.require(name, "data.amount") for name in data.amount]
    table = replace(table, cells=table.cells[list(dict.fromkeys([id_, date, *amounts]))])
    table = typed.without_stated_codes(table, data)

    days = read_days(table, date, "data.date", data.date_order)
    undated = int(np.isnan(days).sum())
    if undated > MOST_UNDATED * len(days):
        raise InputError(
            table.where(date),
            f"the date is blank in {undated:,} of the {len(days):,} rows",
            "Name the column that dates every order in data.date.",
        )
    as_of = to_day(data.as_of) if data.as_of else None
    if not (counts := days <= (as_of or np.inf)).all():
        table, days = table.take(counts), days[counts]
    if not counts.any():
        raise InputError(table.where(date), "no order is dated up to data.as_of", "Move that on.")

    names, customer = _customers(table, id_, data)
    amount = _amounts(table, amounts, data)
    if not (is_order := ~(amount <= 0) & (customer >= 0)).any():
        raise InputError(
            table.path,
            "no row is an order, with a customer's id and an amount above zero",
            "Check data.id and data.amount. Sales must be positive, and refunds negative.",
        )
    # Refunds trail on after the last order, so only orders say which days are covered.
    ordered, is_allowed = np.where(is_order, days, np.nan), date in map(table.find, data.allow)
    first, end, closure = span.settle(
        table.where(date), ordered, as_of, data.lapse_days, is_allowed
    )
    last = as_of or span.last_whole_day(table.cells[date], customer, ordered, end)
    counts = (days >= first) & (days <= last)
    partial = int(((days > last) & (days <= end)).sum())
    notes = LogNotes(
        guests=int((counts & (customer < 0)).sum()),
        refunds=int((counts & (amount < 0)).sum()),
        undated=undated,
        blank_amounts=int((counts & np.isnan(amount)).sum()) if amounts else 0,
        strays=int((~counts).sum()) - partial,
        partial_day=partial,
        footer_rows=table.footer_rows,
        closure=closure,
    )
    del table, ordered
    rows = slice(None) if (counts := counts & (customer >= 0)).all() else counts
    days = days[rows].astype(np.int32)
    return Log.of(names, customer[rows], days, amount[rows], (first, last), seed), notes


def _customers(table: Table, name: str, data: Data) -> tuple[pd.Series, np.ndarray]:
    """The distinct ids, and each row's place among them. A guest's is -1."""
    codes, distinct = pd.factorize(table.cells[name])
    cells = pd.Series(distinct)
    words = as_text(cells)
    is_customer = ~words.str.lower().isin([*MISSING_WORDS, *GUESTS, *map(fold_label, data.blanks)])
    # A till may book every guest under a number such as 0, which then has far the most rows.
    rows = np.bincount(codes + 1, minlength=len(cells) + 1)[1:]
    is_code = words.str.fullmatch(r"(?:0+|-1|9{3,})(?:\.0)?").to_numpy()
    is_customer &= ~(is_code & (rows > 3 * rows[is_customer & ~is_code].max(initial=0)))
    table = replace(table, cells=cells[is_customer].to_frame(name).reset_index(drop=True))
    names = ids.read_as_ids(table, name, "data.id", data, np.arange(len(cells)))
    # A program that meets guests among numbered customers may save 17 as 17.0.
    if names.str.fullmatch(r"\d+\.0").all():
        names = names.str.removesuffix(".0")
    ids.require_one_spelling(table, name, names, data)
    return names, np.append(np.where(is_customer, is_customer.cumsum() - 1, -1), -1)[codes]


def _amounts(table: Table, names: list[str], data: Data) -> np.ndarray:
    """Each row's amount. A quantity or a price below zero makes it a refund."""
    readings = {name: columns.read(table.cells[name], "number") for name in names}
    amount = np.full(len(table.cells), 1.0 if names else np.nan)
    is_refund = np.zeros(len(amount), dtype=bool)
    for name in names:
        column = typed.one_currency(table, Column(name, "number"), data)
        factor = typed.values_of(table, readings, column, data)
        amount *= np.abs(factor)
        is_refund |= factor < 0
    np.minimum(amount, LARGEST_AMOUNT, out=amount)
    return np.negative(amount, out=amount, where=is_refund)
