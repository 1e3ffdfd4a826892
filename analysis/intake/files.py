"""The history and the current file -> customers, and what was noticed on the way."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np
import pandas as pd

from analysis.errors import InputError, listing
from analysis.intake import columns, dates, leaks, limits, roles, split
from analysis.intake.columns import Column, Reading, Type
from analysis.intake.customers import Customers
from analysis.intake.identifiers import identifier_reason
from analysis.intake.table import Table, filled, read_table
from analysis.settings import Data, Settings

FEWEST = {"the history": 20, "its validation part": 10, "its test part": 2}
"""The fewest of each outcome from which anything can be decided."""
LARGEST_FEATURE = 1e18


@dataclass
class Noticed:
    """Counts of what reading one file met. No single customer shows in them."""

    footer_rows: int = 0
    no_outcome: int = 0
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


def read_history(settings: Settings) -> Intake:
    data = settings.data
    wanted = [data.outcome, *filter(None, [data.id]), *data.scores, *settings.stake_columns]
    table = read_table(data.history, wanted, data.history_sheet)
    history = screen(table, data, settings.stake_columns, settings.seed, bool(settings.models))
    allowed = {table.require(name, "data.allow") for name in data.allow}
    if unexplained := {n: why for n, why in history.noticed.suspects.items() if n not in allowed}:
        raise InputError(
            table.path,
            "these columns may give the outcome away:"
            + "".join(f'\n  "{name}": {why}' for name, why in unexplained.items()),
            "List each under data.ignore if it was written after the outcome, under data.scores "
            "if it is a ready-made score, or under data.allow if it is known to be fair.",
        )
    if settings.models and not history.customers.columns:
        raise InputError(
            table.path,
            "no column is left for a model to learn from",
            "Add columns, or set models: [] to compare only data.scores.",
        )
    return history


def screen(table: Table, data: Data, amounts: list[str], seed: int, trains: bool = True) -> Intake:
    """Type the history's columns, set aside those that no model may see, and find suspects."""
    rows, outcome = roles.read_outcome(table, data)
    ids = roles.read_ids(table, data.id, rows)
    noticed = Noticed(table.footer_rows, no_outcome=len(table.cells) - len(rows))
    if noticed.no_outcome:
        table = replace(table, cells=table.cells.iloc[rows].reset_index(drop=True))
    figures = {name: table.require(name, "data.scores") for name in data.scores}
    figures |= {name: table.require(name, "economics") for name in amounts}
    excluded = noticed.excluded
    excluded |= {table.require(name, "data.ignore"): "listed under ignore" for name in data.ignore}
    excluded |= {figures[name]: "a ready-made score, compared as a model" for name in data.scores}
    excluded |= {table.require(data.id, "data.id"): "the id"} if data.id else {}
    outcome_name = table.require(data.outcome, "data.outcome")
    names = [name for name in table.cells if name not in excluded and name != outcome_name]
    if outcome_name in figures.values():
        raise InputError(table.where(outcome_name), "it is the outcome", "Name another column.")

    text = {table.require(name, "data.text") for name in data.text}
    readings = {
        name: columns.read(table.cells[name], "text" if name in text else None)
        for name in dict.fromkeys([*(names if trains or not data.id else []), *figures.values()])
    }
    for name in figures.values():
        if readings[name].type == "text":
            readings[name] = columns.read(table.cells[name], "number")
    allowed = {table.require(name, "data.allow") for name in data.allow}
    kept, values, blanks = {}, {}, {}
    for name in readings:
        if name in names and name not in allowed and (why := _identifies(table, readings, name)):
            excluded[name] = why
            blanks[name] = ~filled(table.cells[name])
        if name in excluded and name not in figures.values():
            continue
        column = _describe(table, name, readings[name])
        values[name] = _values(table, readings, column, data)
        if name not in excluded and _is_constant(values[name]):
            excluded[name] = "the same for everyone"
        if name not in excluded and name in names:
            kept[name] = column
    figure_types = {name: readings[header].type for name, header in figures.items()}
    dated = [name for name in values if readings[name].type == "date"]
    del readings
    noticed.snapshot = _to_ages(values, dated, data.history_date)

    # Columns are ordered by their contents, so that renaming or moving one changes no model.
    order = sorted(kept, key=lambda name: (_checksum(values[name]), name))
    own = _fill(table, {name: values[header] for name, header in figures.items()}, noticed, None)
    if data.id:
        key = split.key_of_ids(ids, seed)
    else:
        key = split.key_of_rows([*(values[name] for name in order), *own.values()], outcome, seed)
    if not trains:
        excluded |= {name: "no model is trained" for name in names if name not in excluded}
        order, blanks = [], {}
    in_order = np.lexsort((outcome, key))
    customers = _assemble(ids, key, [kept[name] for name in order], values, own, outcome, in_order)
    noticed.copies = len(customers) - int(customers.person[-1]) - 1
    noticed.blanks = _count(customers, np.isnan(customers.features))
    validation = _require_enough(table.where(outcome_name), customers, data.positive)
    noticed.suspects = leaks.suspects(validation, {n: b[in_order] for n, b in blanks.items()})
    return Intake(customers, noticed, figure_types)


def read_current(settings: Settings, history: Intake) -> Intake | None:
    data, known = settings.data, history.customers
    if data.current is None:
        return None
    wanted = {column.name: column for column in known.columns}
    wanted |= {name: Column(name, type_) for name, type_ in history.figure_types.items()}
    table = read_table(
        data.current, [*filter(None, [data.id]), *wanted], data.current_sheet, "data.current_sheet"
    )
    ids = roles.read_ids(table, data.id, np.arange(len(table.cells)))
    if lacking := [name for name in wanted if table.find(name) is None]:
        raise InputError(
            table.path,
            f"it lacks {listing(lacking)}, which the history has",
            "Export the same columns in both files, or list them under data.ignore.",
        )
    if settings.economics.base not in (None, len(ids)):
        raise InputError(
            table.path,
            f"it has {len(ids):,} rows, but economics.base is {settings.economics.base:,}",
            "Correct economics.base, or leave it out.",
        )
    local = {name: replace(each, name=table.require(name, "")) for name, each in wanted.items()}
    readings = {c.name: columns.read(table.cells[c.name], c.type) for c in local.values()}
    values = {name: _values(table, readings, column, data) for name, column in local.items()}
    del readings
    dated = [name for name, column in wanted.items() if column.type == "date"]
    noticed = Noticed(table.footer_rows, snapshot=_to_ages(values, dated, data.current_date))
    own = _fill(table, {name: values[name] for name in known.figures}, noticed, known)
    outcome = np.zeros(len(ids), dtype=bool)
    if data.id:
        key = split.key_of_ids(ids, settings.seed)
    else:
        key = split.key_of_rows(list(values.values()), outcome, settings.seed)
    in_order = np.argsort(key, kind="stable")
    customers = _assemble(ids, key, list(known.columns), values, own, outcome, in_order)
    is_text = np.array([column.type == "text" for column in known.columns], dtype=bool)
    noticed.blanks = _count(customers, np.isnan(customers.features))
    noticed.new_levels = _count(customers, (customers.features == columns.NEW_LEVEL) & is_text)
    return Intake(customers, noticed, history.figure_types)


def _identifies(table: Table, readings: dict[str, Reading], name: str) -> str | None:
    reading = readings[name]
    if reading.type == "text":
        return identifier_reason(name, table.cells[name], None)
    if reading.type == "number" and reading.options:
        return identifier_reason(name, table.cells[name], next(iter(reading.options.values())))
    return None


def _describe(table: Table, name: str, reading: Reading) -> Column:
    if reading.type != "text":
        return Column(name, reading.type)
    cells = table.cells[name]
    remedy = "List it under data.ignore, or group its values."
    limits.check(table.where(name), cells.nunique(), limits.LEVELS, "levels", remedy)
    return Column(name, "text", columns.learn_levels(cells))


def _values(table: Table, readings: dict[str, Reading], column: Column, data: Data) -> np.ndarray:
    if column.type == "text":
        return columns.encode(table.cells[column.name], column.levels)
    values = columns.settle(table, readings, column.name, data)
    if column.type == "date":
        return dates.without_placeholders(values)
    return np.clip(values, -LARGEST_FEATURE, LARGEST_FEATURE)


def _is_constant(values: np.ndarray) -> bool:
    return bool(np.isnan(values).all() or (values == values[0]).all())


def _to_ages(values: dict[str, np.ndarray], dated: list[str], stated: date | None) -> date | None:
    day = dates.snapshot_day((values[name] for name in dated), stated)
    for name in dated:
        values[name] = day - values[name]
    return date(1970, 1, 1) + timedelta(days=day) if dated else None


def _checksum(values: np.ndarray) -> int:
    return int(np.nan_to_num(values.astype(np.float32) + 0).view(np.uint32).sum(dtype=np.uint64))


def _fill(
    table: Table, figures: dict[str, np.ndarray], noticed: Noticed, history: Customers | None
) -> dict[str, np.ndarray]:
    """Give a blank score or amount the history's median."""
    for name, values in figures.items():
        blank = np.isnan(values)
        if blank.all():
            raise InputError(table.where(name), "it is empty", "Export it with its figures.")
        if blank.any():
            noticed.filled_figures[name] = int(blank.sum())
            median = np.median(values[~blank] if history is None else history.figures[name])
            figures[name] = np.where(blank, median, values)
    return figures


def _assemble(
    ids: pd.Series,
    key: np.ndarray,
    kept: list[Column],
    values: dict[str, np.ndarray],
    figures: dict[str, np.ndarray],
    outcome: np.ndarray,
    order: np.ndarray,
) -> Customers:
    features = np.empty((len(key), len(kept)), dtype=np.float32)
    for index, column in enumerate(kept):
        features[:, index] = values.pop(column.name)
    everyone = Customers(ids, key, tuple(kept), features, figures, outcome, np.ones(len(key)))
    return everyone.take(order)


def _count(customers: Customers, marked: np.ndarray) -> dict[str, int]:
    counts = zip(customers.columns, marked.sum(axis=0), strict=True)
    return {column.name: int(count) for column, count in counts if count}


def _require_enough(where: str, history: Customers, positive: str) -> Customers:
    validation, test = split.split(history)
    for (part, fewest), each in zip(FEWEST.items(), (history, validation, test), strict=True):
        left = int(each.outcome.sum())
        if min(left, len(each) - left) < fewest:
            raise InputError(
                where,
                f'too few to decide anything: {part} has {left:,} rows with "{positive}" and '
                f"{len(each) - left:,} without, and needs {fewest} of each",
                "Export more customers, or a longer period.",
            )
    return validation
