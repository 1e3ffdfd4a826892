"""The history -> customers with their outcomes, and only the columns that a model may see."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np

from analysis.checks import leaks
from analysis.checks.oversampling import at_true_rate
from analysis.customers import split
from analysis.customers.customers import Column, Customers
from analysis.customers.segments import Cuts
from analysis.errors import InputError, listing
from analysis.files import columns, limits
from analysis.files.columns import Reading
from analysis.files.dates import to_date
from analysis.files.table import Table, filled, read_table
from analysis.settings import Data, Settings
from analysis.sources import typed
from analysis.sources.id_columns import read_ids
from analysis.sources.segment_columns import Segment
from analysis.sources.snapshots import ages, arms, gone, persons, row_dates
from analysis.sources.snapshots.gone import Mark
from analysis.sources.snapshots.identifiers import identifier_reason
from analysis.sources.snapshots.outcome import read_outcome
from analysis.sources.typed import Dataset, ReadingNotes

FEWEST = {"the history": 20, "its validation part": 10, "its test part": 2}
"""The fewest of each outcome from which anything can be decided."""


@dataclass(frozen=True)
class History(Dataset):
    """A file of past customers, with all that is needed to read today's file in the same way."""

    supplied_columns: dict[str, Column]
    marks: dict[str, Mark]
    """The columns by which it tells its leavers."""
    segments: tuple[Segment, ...]


def read_history(settings: Settings, cuts: Cuts) -> History:
    data, amounts = settings.data, settings.stake_columns
    wanted = [data.outcome, *filter(None, [data.id, data.person, data.date])]
    wanted += [*data.scores, *amounts]
    table = read_table(data.source, wanted, data.history_sheet)
    for name in data.labels:
        table.require(name, "data.labels")
    carried = [name for name in map(table.find, settings.campaign.carry) if name]
    data = data.model_copy(update={"ignore": (*data.ignore, *carried)})
    history = screen(table, data, amounts, settings.seed, cuts, bool(settings.models))
    history.notes.excluded |= dict.fromkeys(carried, "carried to the team's sheet")
    allowed = _allowed(table, data)
    if unexplained := {n: why for n, why in history.notes.suspects.items() if n not in allowed}:
        is_amount = any(table.find(name) in unexplained for name in amounts)
        raise InputError(
            table.path,
            "these columns may give the outcome away:"
            + "".join(f'\n  "{name}": {why}' for name, why in unexplained.items()),
            "List each under data.ignore if it was written after the outcome, under data.scores "
            "if it is a ready-made score, or under data.allow if it is known to be fair."
            + " An amount under economics sorts the list, so it must be known beforehand too."
            * is_amount,
        )
    if data.experiment:
        arm = table.require(data.experiment.column, "data.experiment")
        fair = arms.randomised(table.where(arm), history.customers, has_waves=arm in allowed)
        _require_enough(table.where(data.outcome), fair, data.positive)
        history.notes.unbalanced = len(history.customers) - len(fair)
        history = replace(history, customers=fair)
    if data.date and table.find(data.outcome) not in allowed:
        row_dates.refuse_leaving_again(table.where(data.outcome), history.customers)
    if settings.models and not history.customers.columns:
        raise InputError(
            table.path,
            "no column is left for a model to learn from",
            "Add columns, or set models: [] to compare only data.scores.",
        )
    customers = replace(history.customers, by_person=settings.by_person)
    weighted = at_true_rate(table.where(data.outcome), customers, data.true_rate)
    return replace(history, customers=weighted)


def screen(
    table: Table, data: Data, amounts: list[str], seed: int, cuts: Cuts, trains: bool = True
) -> History:
    """Type the columns, set aside those that no model may see, and find the suspects."""
    known = read_outcome(table, data)
    marks = {data.outcome: gone.outcome_mark(table.cells[table.find(data.outcome)], data.positive)}
    notes = ReadingNotes(table.footer_rows, no_outcome=known.blank, other_outcome=known.other)
    further: dict[str, Any] = {}
    if data.experiment:
        both = arms.read_arms(table, data.experiment)
        if table.find(data.outcome) not in _allowed(table, data):
            arms.require_outcomes_alike(table.where(data.outcome), both, known.rows)
        is_called, is_in = (each[known.rows] for each in both)
        known = replace(known, rows=known.rows[is_in], left=known.left[is_in])
        notes.other_arms, further["called"] = int((~is_in).sum()), is_called[is_in]
    if len(known.rows) < len(table.cells):
        table = table.take(known.rows)
    further |= arms.waves(table, data.ignore) if data.experiment else {}
    days = _row_days(table, data)
    ids, people = read_ids(table, data, known.rows, days)
    # What repeats only because the customer does is judged on one row of each.
    first = slice(None) if days is None else ~ids.duplicated().to_numpy()
    persons.require_person(table.take(first), data, known.left[first])
    table = typed.without_stated_codes(table, data)

    headers = _supplied_headers(table, data, amounts)
    candidates = _set_aside_by_settings(table, data, notes)
    # Without an id the columns tell customers apart, so they are read even if no model needs them.
    readings = read_columns(table, data, candidates if trains or not data.id else [], headers)
    identifiers = _identifiers(
        table, data, {n: readings[n] for n in candidates if n in readings}, first
    )
    usable = [name for name in candidates if name in readings and name not in identifiers]
    described = {n: describe(table, n, readings[n]) for n in [*usable, *headers.values()]}
    values = {name: typed.values_of(table, readings, c, data) for name, c in described.items()}
    del readings
    for name, column in described.items():
        is_supplied = name in headers.values()
        described[name] = typed.blank_codes(table, column, values, is_supplied, data, notes)
    described |= {
        headers[n]: typed.one_currency(table, described[headers[n]], data) for n in amounts
    }
    constants = {name: "the same for everyone" for name in usable if _is_constant(values[name])}
    dates = {n: values[n] for n, c in described.items() if c.type == "date" and n not in constants}
    if days is None:
        notes.snapshot = _day(table, data, dates)
        values |= {name: ages.to_ages(each, notes.snapshot) for name, each in dates.items()}
    else:
        notes.snapshot = to_date(days.max())
        values |= {name: days - each for name, each in dates.items()}
        ages.refuse_the_future(table.path, {n: values[n] for n in dates}, _allowed(table, data))
    described = {n: replace(c, is_age=notes.snapshot is not None) for n, c in described.items()}
    supplied = {name: values[header] for name, header in headers.items()}
    supplied = typed.fill_blanks(table, supplied, notes, supplied)

    # Columns are ordered by their contents, so that renaming or moving one changes no model.
    usable = sorted(set(usable) - set(constants), key=lambda name: (_checksum(values[name]), name))
    values = {name: values[name] for name in usable}
    if not trains:
        usable, identifiers, constants = [], {}, {}
        notes.excluded |= dict.fromkeys(candidates, "no model is trained")
    notes.left_out = identifiers | constants | dict.fromkeys(table.unreadable, "bytes or lists")
    notes.excluded |= notes.left_out
    features = [described[name] for name in usable]
    further |= {} if days is None else row_dates.dated(days, known.left, data.outcome_days or 0)
    segments = tuple(Segment.learn(table, name, data, cuts.get(name)) for name in data.segments)
    for each in segments:
        further |= each.of(table, data)
    customers, order = typed.assemble(
        ids, people, features, values, supplied, known.left, data, seed, further
    )

    repeats = len(customers) - int(customers.group[-1]) - 1
    notes.copies, notes.further_rows = (0, repeats) if data.person else (repeats, 0)
    notes.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    _require_enough(table.where(data.outcome), customers, data.positive)
    # Of an identifier only its blanks could tell; an amount tells through the order of the list.
    sample = order[: leaks.MOST_ROWS]
    others = {n: np.where(filled(table.cells[n])[sample], 0.0, np.nan) for n in identifiers}
    others |= {headers[name]: customers.supplied[name] for name in amounts}
    notes.suspects = leaks.suspects(customers, others)
    for name in filter(None, map(table.find, data.ignore)):
        if mark := gone.copy_of_the_outcome(table.cells[name], known.left):
            marks[name] = mark
    amounts_as_read = {name: described[header] for name, header in headers.items()}
    return History(customers, notes, amounts_as_read, marks, segments)


def _allowed(table: Table, data: Data) -> set[str]:
    return {table.require(name, "data.allow") for name in data.allow}


def _row_days(table: Table, data: Data) -> np.ndarray | None:
    if not data.date:
        return None
    days = columns.read_days(table, data.date, "data.date", data.date_order)
    if blank := np.isnan(days).sum():
        raise InputError(
            table.where(data.date),
            f"the date is blank in {blank:,} of the rows",
            "Give every row the day that it describes.",
        )
    return days


def _day(table: Table, data: Data, dates: ages.Dates) -> date | None:
    """The history's day. It must be known only if today's file is to be counted alike."""
    is_needed = bool(data.current) and bool(data.current_date or not ages.only_birthdays(dates))
    allowed = _allowed(table, data)
    stated = data.history_date if dates else None
    return ages.settle_day(table.path, dates, stated, "data.history_date", is_needed, allowed)


def _supplied_headers(table: Table, data: Data, amounts: list[str]) -> dict[str, str]:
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


def _set_aside_by_settings(table: Table, data: Data, notes: ReadingNotes) -> list[str]:
    """Note the columns that the settings keep from the models, and return the rest."""
    for key, names, why in (
        (
            "data.ignore",
            [n for n in data.ignore if n not in table.unreadable],
            "listed under ignore",
        ),
        ("data.scores", data.scores, "a ready-made score, compared as a model"),
        ("data.person", [data.person] if data.person else [], "the person's id"),
        ("data.experiment", [data.experiment.column] if data.experiment else [], "the arm"),
        ("data.date", [data.date] if data.date else [], "the row's date"),
        ("data.id", [data.id] if data.id else [], "the id"),
    ):
        notes.excluded |= {table.require(name, key): why for name in names}
    outcome = table.find(data.outcome)
    return [name for name in table.cells if name not in notes.excluded and name != outcome]


def read_columns(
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


def _identifiers(
    table: Table, data: Data, readings: dict[str, Reading], rows: np.ndarray | slice
) -> dict[str, str]:
    reasons = {
        name: identifier_reason(
            name, table.cells[name][rows], next((v[rows] for v in each.options.values()), None)
        )
        for name, each in readings.items()
        if each.type != "date" and (each.options or each.type == "text")
    }
    return {name: why for name, why in reasons.items() if why and name not in _allowed(table, data)}


def describe(table: Table, name: str, reading: Reading) -> Column:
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


def _require_enough(where: str, history: Customers, positive: tuple[str, ...]) -> None:
    history = history if history.people is None else history.collapse_to_people()
    if history.is_experiment:
        history, where = history.take(~history.called), f"{where}, in the control group"
    test = split.is_test(history)
    parts = (history.outcome, history.outcome[~test], history.outcome[test])
    for (part, fewest), each in zip(FEWEST.items(), parts, strict=True):
        left = int(each.sum())
        if min(left, len(each) - left) < fewest:
            raise InputError(
                where,
                f"too few to decide anything: {part} has {left:,} rows with {listing(positive)} "
                f"and {len(each) - left:,} without, and needs {fewest} of each",
                "Export more customers, or a longer period.",
            )
