"""Today's file -> customers to be ranked, each column typed as the history typed it."""

from dataclasses import replace

import numpy as np

from analysis.customers import columns, split, typed
from analysis.customers.columns import Column
from analysis.customers.ids import read_ids
from analysis.customers.typed import Intake, Noticed
from analysis.errors import InputError, listing
from analysis.files.table import Table, read_table
from analysis.settings import Settings


def read_current(settings: Settings, history: Intake) -> Intake | None:
    data, known = settings.data, history.customers
    if data.current is None:
        return None
    wanted = {column.name: column for column in known.columns}
    wanted |= {name: Column(name, type_) for name, type_ in history.figure_types.items()}
    names = [*filter(None, [data.id]), *wanted]
    table = read_table(data.current, names, data.current_sheet, "data.current_sheet")
    ids = read_ids(table, data.id, np.arange(len(table.cells)))
    _check_it_fits(table, list(wanted), settings.economics.base)

    local = {name: replace(each, name=table.require(name, "")) for name, each in wanted.items()}
    readings = {c.name: columns.read(table.cells[c.name], c.type) for c in local.values()}
    values = {name: typed.values_of(table, readings, each, data) for name, each in local.items()}
    del readings
    dated = [name for name, column in wanted.items() if column.type == "date"]
    noticed = Noticed(table.footer_rows, snapshot=typed.to_ages(values, dated, data.current_date))
    figures = {name: values[name] for name in known.figures}
    figures = typed.fill_figures(table, figures, noticed, known.figures)

    unknown = np.zeros(len(ids), dtype=bool)
    if data.id:
        key = split.key_of_ids(ids, settings.seed)
    else:
        key = split.key_of_rows(list(values.values()), unknown, settings.seed)
    customers, _ = typed.assemble(ids, key, list(known.columns), values, figures, unknown)
    is_text = np.array([column.type == "text" for column in known.columns], dtype=bool)
    is_new = (customers.features == columns.NEW_LEVEL) & is_text
    noticed.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    noticed.new_levels = typed.count_by_column(customers, is_new)
    return Intake(customers, noticed, history.figure_types)


def _check_it_fits(table: Table, wanted: list[str], base: int | None) -> None:
    if lacking := [name for name in wanted if table.find(name) is None]:
        raise InputError(
            table.path,
            f"it lacks {listing(lacking)}, which the history has",
            "Export the same columns in both files, or list them under data.ignore.",
        )
    if base not in (None, len(table.cells)):
        raise InputError(
            table.path,
            f"it has {len(table.cells):,} rows, but economics.base is {base:,}",
            "Correct economics.base, or leave it out.",
        )
