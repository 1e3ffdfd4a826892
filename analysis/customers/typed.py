"""A table's columns as numbers, and the steps that the history and the current file share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

import numpy as np
import pandas as pd

from analysis.customers import columns, dates
from analysis.customers.columns import Column, Reading, Type
from analysis.customers.customers import Customers
from analysis.errors import InputError
from analysis.files.table import Table
from analysis.settings import Data

LARGEST = 1e18
Values = dict[str, np.ndarray]


@dataclass
class Noticed:
    """Counts of what reading one file met. No single customer shows in them."""

    footer_rows: int = 0
    no_outcome: int = 0
    other_outcome: int = 0
    copies: int = 0
    snapshot: date | None = None
    blanks: dict[str, int] = field(default_factory=dict)
    new_levels: dict[str, int] = field(default_factory=dict)
    filled_figures: dict[str, int] = field(default_factory=dict)
    excluded: dict[str, str] = field(default_factory=dict)
    suspects: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Intake:
    customers: Customers
    noticed: Noticed
    figure_types: dict[str, Type]


def values_of(
    table: Table, readings: Mapping[str, Reading], column: Column, data: Data
) -> np.ndarray:
    if column.type == "text":
        return columns.encode(table.cells[column.name], column.levels)
    values = columns.settle(table, readings, column.name, data)
    if column.type == "date":
        return dates.without_placeholders(values)
    return np.clip(values, -LARGEST, LARGEST)


def to_ages(values: Values, dated: list[str], stated: date | None) -> date | None:
    """Turn these columns of days into ages, and return the day that they are counted from."""
    day = dates.snapshot_day((values[name] for name in dated), stated)
    for name in dated:
        values[name] = day - values[name]
    return date(1970, 1, 1) + timedelta(days=day) if dated else None


def fill_figures(table: Table, figures: Values, noticed: Noticed, history: Values) -> Values:
    """Give a blank score or amount the history's median."""
    whole = {}
    for name, values in figures.items():
        blank = np.isnan(values)
        if blank.all():
            raise InputError(table.where(name), "it is empty", "Export it with its figures.")
        if blank.any():
            noticed.filled_figures[name] = int(blank.sum())
        whole[name] = np.where(blank, np.nanmedian(history[name]), values)
    return whole


def assemble(
    ids: pd.Series,
    key: np.ndarray,
    features: list[Column],
    values: Values,
    figures: Values,
    outcome: np.ndarray,
) -> tuple[Customers, np.ndarray]:
    """The customers in the order of their keys, and that order. It uses up `values`."""
    matrix = np.empty((len(key), len(features)), dtype=np.float32)
    for index, column in enumerate(features):
        matrix[:, index] = values.pop(column.name)
    order = np.lexsort((outcome, key))
    everyone = Customers(ids, key, tuple(features), matrix, figures, outcome, np.ones(len(key)))
    return everyone.take(order), order


def count_by_column(customers: Customers, marked: np.ndarray) -> dict[str, int]:
    counts = zip(customers.columns, marked.sum(axis=0), strict=True)
    return {column.name: int(count) for column, count in counts if count}
