"""The file of customers that goes with a log. It is as things stand today.

So it could tell a model of the past what happened since, and a model sees only what is allowed.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse
from typing import Any

import numpy as np
import pandas as pd

from analysis.customers.customers import SEGMENT, Column
from analysis.customers.ids import locate
from analysis.customers.segments import BLANK, Cuts
from analysis.errors import InputError, listing
from analysis.files.spelling import fold_name
from analysis.files.table import Table, read_table
from analysis.settings import Data, Settings
from analysis.sources import typed
from analysis.sources.id_columns import read_ids
from analysis.sources.orders.reading import LogFile
from analysis.sources.segment_columns import Segment
from analysis.sources.typed import ReadingNotes, Values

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
    of_log: tuple[str, ...] = ()
    """The names of the log's own columns."""


def read_attributes(
    settings: Settings, file: LogFile, notes: ReadingNotes, cuts: Cuts
) -> Attributes:
    """A segment is the file of customers' if that has it, and else the log's."""
    data, table = settings.data, _open(settings, file.columns)
    theirs = [name for name in data.segments if table and table.find(name)]
    ours = [name for name in data.segments if name not in theirs and file.latest.find(name)]
    others = [name for name in data.segments if name not in ours]
    if table:
        found = _of_the_file(table, settings, file, notes, {n: cuts.get(n) for n in others})
    elif wanted := [*_allowed(settings, file.columns), *settings.stake_columns, *others]:
        raise InputError(
            "data.customers",
            f"it is not set, but the settings name {listing(wanted)}, which the log lacks or "
            "cannot give",
            f"Give the file of customers that holds it. The log has {listing(file.columns)}.",
        )
    else:
        found = Attributes()
    segments, latest = dict(found.segments), typed.without_stated_codes(file.latest, data)
    for name in ours:
        segments |= Segment.learn(latest, name, data, cuts.get(name)).of(latest, data)
    in_order = {SEGMENT + name: segments[SEGMENT + name] for name in data.segments}
    return replace(found, segments=in_order, of_log=file.columns)


def read_carried(settings: Settings, ids: pd.Series) -> dict[str, Any]:
    """Only the columns for the team's sheet, for these customers."""
    if not settings.campaign.carry or (table := _open(settings, settings.data.allow)) is None:
        return {}
    return _carried(table, settings, _join(table, settings.data, ids)[1])


def _carried(table: Table, settings: Settings, rows: np.ndarray) -> dict[str, Any]:
    columns = typed.carried(table, settings.campaign.carry)
    return {n: each.take(rows, allow_fill=True, fill_value="") for n, each in columns.items()}


def _open(settings: Settings, of_log: Sequence[str]) -> Table | None:
    if (data := settings.data).customers is None:
        return None
    wanted = [data.customers_id or str(data.id), *_allowed(settings, of_log)]
    return read_table(data.customers, wanted, data.current_sheet, "data.current_sheet")


def _allowed(settings: Settings, but: Sequence[str]) -> list[str]:
    unseen = set(map(fold_name, [*but, *settings.campaign.carry]))
    return [name for name in settings.data.allow if fold_name(name) not in unseen]


def _of_the_file(
    table: Table,
    settings: Settings,
    file: LogFile,
    notes: ReadingNotes,
    segments: Mapping[str, tuple[float, ...] | None],
) -> Attributes:
    data, amounts = settings.data, settings.stake_columns
    allowed = _allowed(settings, _only_of_the_log(table, data, file))
    id_, rows = _join(table, data, file.log.ids)
    _require_allowed(table, data, amounts)
    carried = _carried(table, settings, rows)
    table = typed.without_stated_codes(table, data)
    names = [table.require(name, "data.allow") for name in allowed]
    readings = typed.read_columns(table, data, names, {n: table.require(n, "") for n in amounts})
    described = [typed.describe(table, name, readings[name]) for name in names]

    def of_each(column: Column) -> np.ndarray:
        return np.append(typed.values_of(table, readings, column, data), np.nan)[rows]

    values = {each.name: of_each(each) for each in described}
    headers = {name: table.require(name, "economics") for name in amounts}
    supplied = {name: of_each(Column(header, "number")) for name, header in headers.items()}
    others = [n for n in table.cells if n not in names and n != id_]
    notes.excluded |= dict.fromkeys(others, "as it stands today")
    return Attributes(
        tuple(replace(each, is_age=True) for each in described),
        values,
        typed.fill_blanks(table, supplied, notes, supplied),
        carried,
        {
            place: levels.take(rows, allow_fill=True, fill_value=BLANK)
            for name, cuts in segments.items()
            for place, levels in Segment.learn(table, name, data, cuts).of(table, data).items()
        },
    )


def _join(table: Table, data: Data, ids: pd.Series) -> tuple[str, np.ndarray]:
    """The file's column of ids, and its row for each of the log's `ids`, or -1."""
    if not data.customers_id and not table.find(str(data.id)):
        raise InputError(
            table.path,
            f'no column "{data.id}", which data.id names',
            f"If the id is named otherwise, set data.customers_id. It has {listing(table.cells)}.",
        )
    id_ = table.require(data.customers_id or str(data.id), "data.customers_id")
    own, _ = read_ids(table, data.model_copy(update={"id": id_}), np.arange(len(table.cells)))
    rows = locate(ids, own)
    if (rows >= 0).sum() < FEWEST_KNOWN * min(len(ids), len(own)):
        raise InputError(
            table.where(id_),
            f"it has ids such as {listing(own[:1])}, where the orders have {listing(ids[:1])}",
            "Export both files with the same ids.",
        )
    return id_, rows


def _require_allowed(table: Table, data: Data, amounts: list[str]) -> None:
    if others := [name for name in amounts if fold_name(name) not in map(fold_name, data.allow)]:
        raise InputError(
            table.where(table.require(others[0], "economics")),
            "a value as it stands today may show who left since, and would flatter the backtest",
            "Give economics.margin instead, or list the column under data.allow if it is fair.",
        )


def _only_of_the_log(table: Table, data: Data, file: LogFile) -> list[str]:
    """To allow one of these columns is to lift a check. No model sees it."""
    return [str(data.id), str(data.date), *data.amount, *filterfalse(table.find, file.columns)]
