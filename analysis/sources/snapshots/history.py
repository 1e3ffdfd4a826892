"""The history -> customers with their outcomes, and only the columns that a model may see."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.checks import leaks
from analysis.checks.oversampling import at_true_rate
from analysis.customers import split
from analysis.customers.customers import Column, Customers
from analysis.customers.segments import Cuts
from analysis.errors import InputError, listing
from analysis.files import columns
from analysis.files.table import Table, filled, read_table
from analysis.settings import Data, Settings
from analysis.sources import typed
from analysis.sources.id_columns import read_ids
from analysis.sources.segment_columns import Segment
from analysis.sources.snapshots import arms, gone, persons, row_dates
from analysis.sources.snapshots.features import Features
from analysis.sources.snapshots.gone import Mark
from analysis.sources.snapshots.outcome import Outcomes, read_outcome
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
    history = screen(table, data, amounts, settings.seed, cuts, settings.trains)
    history.notes.excluded |= dict.fromkeys(carried, "carried to the team's sheet")
    allowed = typed.allowed(table, data)
    _refuse_suspects(table, history.notes.suspects, allowed, amounts)
    if data.experiment:
        arm = table.require(data.experiment.column, "data.experiment")
        fair = arms.randomised(table.where(arm), history.customers, has_waves=arm in allowed)
        _require_enough(table.where(data.outcome), fair, data.positive)
        history.notes.unbalanced = len(history.customers) - len(fair)
        history = replace(history, customers=fair)
    if data.date and table.find(data.outcome) not in allowed:
        row_dates.refuse_leaving_again(table.where(data.outcome), history.customers)
    if settings.trains and not history.customers.columns:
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
    known, notes, further = _rows_with_an_outcome(table, data)
    marks = {data.outcome: gone.outcome_mark(table.cells[table.find(data.outcome)], data.positive)}
    if len(known.rows) < len(table.cells):
        table = table.take(known.rows)
    further |= arms.waves(table, data.ignore) if data.experiment else {}
    days = _row_days(table, data)
    ids, people = read_ids(table, data, known.rows, days)
    one_each = slice(None) if days is None else ~ids.duplicated().to_numpy()
    persons.require_person(table.take(one_each), data, known.left[one_each])
    table = typed.without_stated_codes(table, data)

    # Without an id the columns tell customers apart, so they are read even if no model needs them.
    read = Features.read(table, data, notes, amounts, one_each, is_needed=trains or not data.id)
    supplied, features = read.settle(days), read.for_the_models(trains)
    further |= {} if days is None else row_dates.dated(days, known.left, data.outcome_days or 0)
    segments = tuple(Segment.learn(table, name, data, cuts.get(name)) for name in data.segments)
    further |= {**each.of(table, data) for each in segments}
    customers, order = typed.assemble(
        ids, people, features, read.values, supplied, known.left, data, seed, further
    )

    repeats = len(customers) - int(customers.group[-1]) - 1
    notes.copies, notes.further_rows = (0, repeats) if data.person else (repeats, 0)
    notes.blanks = typed.count_by_column(customers, np.isnan(customers.features))
    _require_enough(table.where(data.outcome), customers, data.positive)
    notes.suspects = _suspects(customers, read, amounts, order)
    marks |= gone.marks_among(table, data.ignore, known.left)
    as_read = {name: read.described[header] for name, header in read.headers.items()}
    return History(customers, notes, as_read, marks, segments)


def _rows_with_an_outcome(
    table: Table, data: Data
) -> tuple[Outcomes, ReadingNotes, dict[str, Any]]:
    """In an experiment they must be of some arm too, and get the column `arm`."""
    known = read_outcome(table, data)
    notes = ReadingNotes(table.footer_rows, no_outcome=known.blank, other_outcome=known.other)
    if not data.experiment:
        return known, notes, {}
    arm = arms.read_arms(table, data.experiment)
    if table.find(data.outcome) not in typed.allowed(table, data):
        for number in range(1, arm.max() + 1):
            both = arm == number, np.isin(arm, [0, number])
            arms.require_outcomes_alike(table.where(data.outcome), both, known.rows)
    is_in = (arm := arm[known.rows]) >= 0
    notes.other_arms = int((~is_in).sum())
    known = replace(known, rows=known.rows[is_in], left=known.left[is_in])
    return known, notes, {"arm": arm[is_in]}


def _refuse_suspects(
    table: Table, suspects: dict[str, str], allowed: set[str], amounts: list[str]
) -> None:
    if not (unexplained := {name: why for name, why in suspects.items() if name not in allowed}):
        return
    lines = "".join(f'\n  "{name}": {why}' for name, why in unexplained.items())
    remedy = (
        "List each under data.ignore if it was written after the outcome, under data.scores if it "
        "is a ready-made score, or under data.allow if it is known to be fair."
    )
    if any(table.find(name) in unexplained for name in amounts):
        remedy += " An amount under economics sorts the list, so it must be known beforehand too."
    raise InputError(table.path, f"these columns may give the outcome away:{lines}", remedy)


def _suspects(
    customers: Customers, read: Features, amounts: list[str], order: np.ndarray
) -> dict[str, str]:
    """Of an identifier only its blanks could tell. An amount tells through the list's order."""
    cells, sample = read.table.cells, order[: leaks.MOST_ROWS]
    others = {name: np.where(filled(cells[name])[sample], 0.0, np.nan) for name in read.identifiers}
    others |= {read.headers[name]: customers.supplied[name] for name in amounts}
    return leaks.suspects(customers, others)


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
