"""A log's ids and amounts, as tills and shops write them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.config.value_types import LARGEST_AMOUNT
from analysis.customers.customers import Column
from analysis.files import columns
from analysis.files.codes import stated_numbers
from analysis.files.spelling import MISSING_WORDS, as_text, fold_label
from analysis.files.table import Table
from analysis.settings import Data
from analysis.sources import id_columns, typed

GUESTS = r"(?:guest|anonymous|anon|walk[- ]?in|invitado|an[oó]nimo)(?: (?:customer|sale|checkout))?"


def read_customers(table: Table, name: str, data: Data) -> tuple[pd.Series, np.ndarray]:
    """The distinct ids, and each row's place among them. A guest's is -1."""
    codes, distinct = pd.factorize(table.cells[name])
    cells = pd.Series(distinct)
    words = as_text(cells)
    if words.str.contains("@").mean() > 0.5:  # an e-mail address is the same in any case
        same, spellings = pd.factorize(words.groupby(words.str.lower()).transform("max"))
        codes = np.append(same, [-1])[codes]
        cells = words = pd.Series(spellings)
    is_customer = ~words.str.lower().isin([*MISSING_WORDS, *map(fold_label, data.blanks)])
    is_customer &= ~words.str.lower().str.fullmatch(GUESTS)
    # A till may book every guest under a number such as 0, which then has far the most rows.
    rows = np.bincount(codes + 1, minlength=len(cells) + 1)[1:]
    is_code = words.str.fullmatch(r"(?:0+|-1|9{3,})(?:\.0)?").to_numpy()
    is_customer &= ~(is_code & (rows > 3 * rows[is_customer & ~is_code].max(initial=0)))
    table = replace(table, cells=cells[is_customer].to_frame(name).reset_index(drop=True))
    names = id_columns.read_as_ids(table, name, "data.id", data, np.arange(len(cells)))
    # A program that meets guests among numbered customers may save 17 as 17.0.
    if names.str.fullmatch(r"\d+\.0").all():
        names = names.str.removesuffix(".0")
    id_columns.require_one_spelling(table, name, names, data)
    return names, np.append(np.where(is_customer, is_customer.cumsum() - 1, -1), -1)[codes]


def read_amounts(table: Table, shares: dict[str, float], data: Data) -> np.ndarray:
    """Each row's amount. A quantity or a price below zero makes it a refund."""
    amount = np.full(len(table.cells), 1.0 if shares else np.nan)
    is_refund = np.zeros(len(amount), dtype=bool)
    for name, share in shares.items():
        typed.one_currency(table, Column(name, "number"), data)
        factor = columns.read_by_part(table, name, "number", data.decimal, None)
        if data.blanks:
            factor = np.where(np.isin(factor, stated_numbers(data.blanks)), np.nan, factor)
        amount *= share * np.minimum(np.abs(factor), LARGEST_AMOUNT)
        is_refund |= factor < 0
    return np.negative(amount, out=amount, where=is_refund)
