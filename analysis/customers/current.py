"""Today's file -> customers to be ranked, each column typed as the history typed it."""

from dataclasses import replace

import numpy as np

from analysis.customers import ages, columns, persons, typed
from analysis.customers.customers import Customers
from analysis.customers.ids import locate, read_ids
from analysis.customers.outcome import labels
from analysis.customers.typed import Intake, Noticed
from analysis.errors import InputError, listing
from analysis.files.spelling import fold_label, fold_name
from analysis.files.table import Table, read_table
from analysis.settings import Data, Settings


def read_current(settings: Settings, history: Intake) -> Intake | None:
    data, known = settings.data, history.customers
    if data.current is None:
        return None
    wanted = {column.name: column for column in known.columns} | history.figure_columns
    names = [*filter(None, [data.id, data.person]), *wanted]
    table = read_table(data.current, names, data.current_sheet, "data.current_sheet")
    ids, people = read_ids(table, data, np.arange(len(table.cells)))
    persons.require_person(table, data)
    _require_columns(table, list(wanted))
    allowed = {n for n in [*wanted, data.outcome] if fold_name(n) in map(fold_name, data.allow)}
    if data.outcome not in allowed:
        _refuse_marked_leavers(table, data)
    table = typed.without_stated_codes(table, data)

    noticed = Noticed(table.footer_rows)
    local = {name: replace(each, name=table.require(name, "")) for name, each in wanted.items()}
    readings = {c.name: columns.read(table.cells[c.name], c.type) for c in local.values()}
    values = {name: typed.values_of(table, readings, each, data) for name, each in local.items()}
    del readings
    for name, column in wanted.items():
        is_figure = name in known.figures
        typed.blank_codes(table, replace(column, name=name), values, is_figure, data, noticed)
    for name in settings.stake_columns:
        typed.one_currency(table, wanted[name], data)
    dates = {name: values[name] for name, column in wanted.items() if column.type == "date"}
    if history.noticed.snapshot:
        key = "data.current_date"
        noticed.snapshot = ages.settle_day(table.path, dates, data.current_date, key, True, allowed)
    values |= {name: ages.to_ages(days, noticed.snapshot) for name, days in dates.items()}
    figures = {name: values[name] for name in known.figures}
    figures = typed.fill_figures(table, figures, noticed, known.figures)

    unknown, features = np.zeros(len(ids), dtype=bool), list(known.columns)
    customers, _ = typed.assemble(
        ids, people, features, values, figures, unknown, data, settings.seed
    )
    if (data.id or data.person) and data.outcome not in allowed:
        _refuse_the_history_again(table, known, customers)
    is_text = np.array([column.type == "text" for column in known.columns], dtype=bool)
    is_new = (customers.features == columns.NEW_LEVEL) & is_text
    noticed.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    noticed.new_levels = typed.count_by_column(customers, is_new)
    if data.person:
        noticed.further_rows = len(customers) - int(customers.person[-1]) - 1
    return Intake(customers, noticed, history.figure_columns)


def _require_columns(table: Table, wanted: list[str]) -> None:
    if lacking := [name for name in wanted if table.find(name) is None]:
        raise InputError(
            table.path,
            f"it lacks {listing(lacking)}, which the history has",
            "Export the same columns in both files, or list them under data.ignore.",
        )


def _refuse_marked_leavers(table: Table, data: Data) -> None:
    if (name := table.find(data.outcome)) is None:
        return
    if count := labels(table.cells[name]).isin(list(map(fold_label, data.positive))).sum():
        raise InputError(
            table.where(name),
            f"{count:,} of today's customers are already marked {listing(data.positive)}",
            "Point data.current to an export of those who are still customers. To rank them all "
            f'the same, as in a trial on the past, list "{name}" under data.allow.',
        )


def _refuse_the_history_again(table: Table, history: Customers, current: Customers) -> None:
    """Stop if most of the history's leavers are here too, with every value unchanged."""
    leavers = history.take(np.flatnonzero(history.outcome)[:1_000])
    places = locate(leavers.ids, current.ids)
    then, now = (
        np.column_stack([each.features, *each.figures.values()])
        for each in (leavers, current.take(places))
    )
    is_same = (places >= 0) & np.isclose(then, now, equal_nan=True).all(axis=1)
    # With a few coarse columns, customers also match by chance: each with any other.
    by_chance = np.isclose(then, np.roll(now, 1, axis=0), equal_nan=True).all(axis=1)
    if is_same.mean() > (1 + by_chance.mean()) / 2:
        raise InputError(
            table.path,
            "it holds the history's leavers with every value unchanged, so it is the same export",
            "Point data.current to an export of today's customers. To rank these all the same, as "
            "in a trial on the past, list the outcome's column under data.allow.",
        )
