"""The file of customers that goes with a log. It is as things stand today.

So it could tell a model of the past what happened since, and a model sees only what is allowed.
"""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from analysis.customers import history, typed
from analysis.customers.columns import Column
from analysis.customers.ids import locate, read_ids
from analysis.customers.segments import BLANK, Segment
from analysis.customers.typed import ReadingNotes, Values
from analysis.errors import InputError, listing
from analysis.files.spelling import fold_name
from analysis.files.table import read_table
from analysis.settings import Settings

FEWEST_KNOWN = 0.05
"""The share of the shorter file's ids that must be in the other."""


@dataclass(frozen=True)
class Attributes:
    """Each array has a value for each customer of the log."""

    columns: tuple[Column, ...] = ()
    values: Values = field(default_factory=dict)
    supplied: Values = field(default_factory=dict)
    carried: dict[str, Any] = field(default_factory=dict)
    segments: dict[str, Any] = field(default_factory=dict)


def read_attributes(settings: Settings, ids: pd.Series, notes: ReadingNotes) -> Attributes:
    data, amounts = settings.data, settings.stake_columns
    of_the_log = [fold_name(name) for name in [data.id, data.date, *data.amount] if name]
    unseen = [*of_the_log, *map(fold_name, settings.campaign.carry)]
    allowed = [name for name in data.allow if fold_name(name) not in unseen]
    if data.customers is None:
        if wanted := [*allowed, *amounts, *data.segments]:
            raise InputError(
                "data.customers",
                f"it is not set, but the settings name {listing(wanted)}",
                "Give the file of customers that holds it.",
            )
        return Attributes()
    table = read_table(
        data.customers, [str(data.id), *allowed], data.current_sheet, "data.current_sheet"
    )
    own, _ = read_ids(table, data, np.arange(len(table.cells)))
    rows = locate(ids, own)
    if (rows >= 0).sum() < FEWEST_KNOWN * min(len(ids), len(own)):
        raise InputError(
            table.where(str(data.id)),
            f"it has ids such as {listing(own[:1])}, where the orders have {listing(ids[:1])}",
            "Export both files with the same ids.",
        )
    for name in (name for name in amounts if fold_name(name) not in map(fold_name, data.allow)):
        raise InputError(
            table.where(table.require(name, "economics")),
            "a value as it stands today may show who left since, and would flatter the backtest",
            "Give economics.margin instead, or list the column under data.allow if it is fair.",
        )
    carried = typed.carried(table, settings.campaign.carry)
    table = typed.without_stated_codes(table, data)
    names = [table.require(name, "data.allow") for name in allowed]
    readings = history.read_columns(table, data, names, {n: table.require(n, "") for n in amounts})
    described = [history.describe(table, name, readings[name]) for name in names]

    def of_each(column: Column) -> np.ndarray:
        return np.append(typed.values_of(table, readings, column, data), np.nan)[rows]

    values = {each.name: of_each(each) for each in described}
    headers = {name: table.require(name, "economics") for name in amounts}
    supplied = {name: of_each(Column(header, "number")) for name, header in headers.items()}
    others = [n for n in table.cells if n not in names and n != table.find(str(data.id))]
    notes.excluded |= dict.fromkeys(others, "as it stands today")
    return Attributes(
        tuple(replace(each, is_age=True) for each in described),
        values,
        typed.fill_blanks(table, supplied, notes, supplied),
        {n: each.take(rows, allow_fill=True, fill_value="") for n, each in carried.items()},
        {
            place: levels.take(rows, allow_fill=True, fill_value=BLANK)
            for name in data.segments
            for place, levels in Segment.learn(table, name, data).of(table, data).items()
        },
    )
