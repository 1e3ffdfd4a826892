"""The history -> customers with their outcomes, and only the columns that a model may see."""

from dataclasses import replace

import numpy as np

from analysis.customers import columns, leaks, split, typed
from analysis.customers.columns import Column, Reading
from analysis.customers.customers import Customers
from analysis.customers.identifiers import identifier_reason
from analysis.customers.ids import read_ids
from analysis.customers.outcome import read_outcome
from analysis.customers.typed import Intake, Noticed
from analysis.errors import InputError, listing
from analysis.files import limits
from analysis.files.table import Table, filled, read_table
from analysis.settings import Data, Settings

FEWEST = {"the history": 20, "its validation part": 10, "its test part": 2}
"""The fewest of each outcome from which anything can be decided."""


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
    """Type the columns, set aside those that no model may see, and find the suspects."""
    known = read_outcome(table, data)
    rows, outcome = known.rows, known.left
    ids = read_ids(table, data.id, rows)
    noticed = Noticed(table.footer_rows, no_outcome=known.blank, other_outcome=known.other)
    if len(rows) < len(table.cells):
        table = replace(table, cells=table.cells.iloc[rows].reset_index(drop=True))
    headers = _figure_headers(table, data, amounts)
    candidates = _set_aside_by_settings(table, data, noticed)
    # Without an id the columns tell customers apart, so they are read even if no model needs them.
    readings = _read(table, data, candidates if trains or not data.id else [], headers)
    identifiers = _identifiers(table, data, {n: readings[n] for n in candidates if n in readings})
    usable = [name for name in candidates if name in readings and name not in identifiers]

    described = {
        name: _describe(table, name, readings[name]) for name in [*usable, *headers.values()]
    }
    values = {name: typed.values_of(table, readings, c, data) for name, c in described.items()}
    del readings
    constants = {name: "the same for everyone" for name in usable if _is_constant(values[name])}
    dated = [
        name for name, each in described.items() if each.type == "date" and name not in constants
    ]
    noticed.snapshot = typed.to_ages(values, dated, data.history_date)
    figures = {name: values[header] for name, header in headers.items()}
    figures = typed.fill_figures(table, figures, noticed, figures)

    # Columns are ordered by their contents, so that renaming or moving one changes no model.
    usable = sorted(set(usable) - set(constants), key=lambda name: (_checksum(values[name]), name))
    if data.id:
        key = split.key_of_ids(ids, seed)
    else:
        key = split.key_of_rows(
            [*(values[name] for name in usable), *figures.values()], outcome, seed
        )
    if not trains:
        usable, identifiers, constants = [], {}, {}
        noticed.excluded |= dict.fromkeys(candidates, "no model is trained")
    noticed.excluded |= identifiers | constants
    features = [described[name] for name in usable]
    customers, order = typed.assemble(ids, key, features, values, figures, outcome)

    noticed.copies = len(customers) - int(customers.person[-1]) - 1
    noticed.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    validation = _require_enough(table.where(data.outcome), customers, data.positive)
    blanks = {name: ~filled(table.cells[name])[order] for name in identifiers}
    noticed.suspects = leaks.suspects(validation, blanks)
    return Intake(customers, noticed, {name: described[h].type for name, h in headers.items()})


def _figure_headers(table: Table, data: Data, amounts: list[str]) -> dict[str, str]:
    """Each score and amount, as the settings name it -> as the file spells it."""
    headers = {name: table.require(name, "data.scores") for name in data.scores}
    headers |= {name: table.require(name, "economics") for name in amounts}
    if (outcome := table.require(data.outcome, "data.outcome")) in headers.values():
        raise InputError(
            table.where(outcome),
            "the outcome cannot be a score or an amount",
            "Name another column.",
        )
    return headers


def _set_aside_by_settings(table: Table, data: Data, noticed: Noticed) -> list[str]:
    """Note the columns that the settings keep from the models, and return the rest."""
    for key, names, why in (
        ("data.ignore", data.ignore, "listed under ignore"),
        ("data.scores", data.scores, "a ready-made score, compared as a model"),
        ("data.id", [data.id] if data.id else [], "the id"),
    ):
        noticed.excluded |= {table.require(name, key): why for name in names}
    outcome = table.find(data.outcome)
    return [name for name in table.cells if name not in noticed.excluded and name != outcome]


def _read(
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


def _identifiers(table: Table, data: Data, readings: dict[str, Reading]) -> dict[str, str]:
    allowed = {table.require(name, "data.allow") for name in data.allow}
    reasons = {
        name: identifier_reason(name, table.cells[name], next(iter(each.options.values()), None))
        for name, each in readings.items()
        if each.type != "date" and name not in allowed and (each.options or each.type == "text")
    }
    return {name: why for name, why in reasons.items() if why}


def _describe(table: Table, name: str, reading: Reading) -> Column:
    if reading.type != "text":
        return Column(name, reading.type)
    cells = table.cells[name]
    remedy = "List it under data.ignore, or group its values."
    limits.check(table.where(name), cells.nunique(), limits.LEVELS, "levels", remedy)
    return Column(name, "text", columns.learn_levels(cells))


def _is_constant(values: np.ndarray) -> bool:
    return bool(np.isnan(values).all() or (values == values[0]).all())


def _checksum(values: np.ndarray) -> int:
    return int(np.nan_to_num(values.astype(np.float32) + 0).view(np.uint32).sum(dtype=np.uint64))


def _require_enough(where: str, history: Customers, positive: tuple[str, ...]) -> Customers:
    """Returns the validation part."""
    validation, test = split.split(history)
    for (part, fewest), each in zip(FEWEST.items(), (history, validation, test), strict=True):
        left = int(each.outcome.sum())
        if min(left, len(each) - left) < fewest:
            raise InputError(
                where,
                f"too few to decide anything: {part} has {left:,} rows with {listing(positive)} "
                f"and {len(each) - left:,} without, and needs {fewest} of each",
                "Export more customers, or a longer period.",
            )
    return validation
