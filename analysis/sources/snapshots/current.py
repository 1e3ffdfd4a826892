"""Today's file -> customers to be ranked, each column typed as the history typed it."""

from dataclasses import replace
from datetime import date

import numpy as np

from analysis.customers.customers import Column, Customers
from analysis.errors import InputError, listing
from analysis.files import columns
from analysis.files.dates import to_date
from analysis.files.spelling import fold_name
from analysis.files.table import Table, read_table
from analysis.settings import Data, Settings
from analysis.sources import typed
from analysis.sources.id_columns import read_ids
from analysis.sources.snapshots import ages, gone, persons
from analysis.sources.snapshots.history import History
from analysis.sources.typed import Dataset, ReadingNotes


def read_current(settings: Settings, history: History) -> Dataset | None:
    data, known = settings.data, history.customers
    if data.current is None:
        return None
    wanted = {column.name: column for column in known.columns} | history.supplied_columns
    names = [*filter(None, [data.id, data.person]), *wanted]
    table = read_table(data.current, names, data.current_sheet, "data.current_sheet")
    ids, people = read_ids(table, data, np.arange(len(table.cells)))
    persons.require_person(table, data)
    _require_columns(table, list(wanted))
    _require_one_snapshot(table, known, data)
    allowed = {n for n in [*wanted, data.outcome] if fold_name(n) in map(fold_name, data.allow)}
    if data.outcome not in allowed:
        gone.refuse_marked(table, history.marks, [*wanted, *data.ignore], data.allow)
    further = typed.carried(table, settings.campaign.carry)
    table = typed.without_stated_codes(table, data)

    further |= {**each.of(table, data) for each in history.segments}
    notes = ReadingNotes(table.footer_rows)
    values = _values(table, wanted, history, settings, notes)
    dates = {name: values[name] for name, column in wanted.items() if column.type == "date"}
    values |= _as_ages(table, dates, history, data, notes, allowed)
    supplied = {name: values[name] for name in known.supplied}
    supplied = typed.fill_blanks(table, supplied, notes, known.supplied)

    unknown, features = np.zeros(len(ids), dtype=bool), list(known.columns)
    customers, _ = typed.assemble(
        ids, people, features, values, supplied, unknown, data, settings.seed, further
    )
    if (data.id or data.person) and data.outcome not in allowed:
        gone.refuse_the_history_again(table, known, customers)
    _count(customers, notes, has_people=bool(data.person))
    return Dataset(replace(customers, by_person=known.by_person), notes)


def _values(
    table: Table,
    wanted: dict[str, Column],
    history: History,
    settings: Settings,
    notes: ReadingNotes,
) -> typed.Values:
    """Each wanted column, by the history's name for it and held to the history's type."""
    data = settings.data
    local = {name: replace(each, name=table.require(name, "")) for name, each in wanted.items()}
    readings = {c.name: columns.read(table.cells[c.name], c.type) for c in local.values()}
    values = {name: typed.values_of(table, readings, each, data) for name, each in local.items()}
    del readings
    for name, column in wanted.items():
        is_supplied = name in history.customers.supplied
        typed.blank_codes(table, replace(column, name=name), values, is_supplied, data, notes)
    for name in settings.stake_columns:
        typed.one_currency(table, wanted[name], data)
    return values


def _as_ages(
    table: Table,
    dates: typed.Values,
    history: History,
    data: Data,
    notes: ReadingNotes,
    allowed: set[str],
) -> typed.Values:
    """Counted from today's own day, if the history's were counted from its day."""
    if history.notes.snapshot:
        stated, key = data.current_date or _own_date(table, data) or data.as_of, "data.current_date"
        notes.snapshot = ages.settle_day(table.path, dates, stated, key, True, allowed)
    return {name: ages.to_ages(days, notes.snapshot) for name, days in dates.items()}


def _count(customers: Customers, notes: ReadingNotes, has_people: bool) -> None:
    is_text = np.array([column.type == "text" for column in customers.columns], dtype=bool)
    is_new = (customers.features == columns.NEW_LEVEL) & is_text
    notes.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    notes.new_levels = typed.count_by_column(customers, is_new)
    if has_people:
        notes.further_rows = len(customers) - int(customers.person[-1]) - 1


def _own_date(table: Table, data: Data) -> date | None:
    """The latest day in the column that dates the history's rows, if today's file has it too."""
    if not data.date or table.find(data.date) is None:
        return None
    days = columns.read_days(table, data.date, "data.date", data.date_order)
    return None if np.isnan(days).all() else to_date(np.nanmax(days))


def _require_one_snapshot(table: Table, history: Customers, data: Data) -> None:
    """Where the history's ids come on date after date, an older row here is one that is gone."""
    name = table.find(data.date) if data.date else None
    if name is None or name in map(table.find, data.allow) or history.ids.is_unique:
        return
    days = columns.read_days(table, name, "data.date", data.date_order)
    step = np.diff(np.unique(history.period)).min(initial=data.outcome_days or 0)
    latest = np.nanmax(days, initial=0)
    if older := int((days < latest - step / 2).sum()):
        raise InputError(
            table.where(name),
            f"{older:,} of its rows are of an earlier snapshot than {to_date(latest)}, so "
            "they may have left since",
            "Export the latest date alone. If they are all customers today, list this column "
            "under data.allow.",
        )


def _require_columns(table: Table, wanted: list[str]) -> None:
    if lacking := [name for name in wanted if table.find(name) is None]:
        raise InputError(
            table.path,
            f"it lacks {listing(lacking)}, which the history has",
            "Export the same columns in both files, or list them under data.ignore.",
        )
