"""A first look at a file: its ids, its outcome, its day, and what looks unsafe."""

from dataclasses import dataclass, field, replace
from datetime import date
from functools import cache
from itertools import chain

import numpy as np
import pandas as pd

from analysis.checks.oversampling import at_true_rate
from analysis.config.kinds import KINDS
from analysis.customers.split import MOST_PERIODS
from analysis.errors import InputError
from analysis.files import columns
from analysis.files.dates import without_placeholders
from analysis.files.spelling import named_like
from analysis.files.table import Table, filled
from analysis.settings import DEFAULT_SEED, Data
from analysis.sources.snapshots import ages, outcome_guess
from analysis.sources.snapshots.history import screen
from analysis.sources.snapshots.identifiers import ID_NAMES, identifier_reason
from analysis.sources.snapshots.outcome import read_outcome
from analysis.sources.snapshots.outcome_guess import Candidate
from analysis.sources.snapshots.persons import NUMBER, PERSON_NAMES, find_person

ROW_NAMES = r"row|rownumber|index|unnamed|line|column 1"
RECORDS = r"account|loan|contract|policy|subscription|card|application|member\w*|loyalty"
ID_PATTERNS = (PERSON_NAMES, rf"^(?:{RECORDS}) ?(?:{NUMBER})$", ID_NAMES)
REPEATED = 0.2
MOST_ROWS = 30_000
"""Of a longer file, a sample is searched for dates and leaks. The first run searches it all."""
HINTS, PROOF = 2, 3
"""With this many columns of another kind of study the kind is in doubt, or is that one."""


@dataclass(frozen=True)
class Guess:
    """What is None could not be told."""

    kind: str | None
    sheet: str | None
    id: str | None
    person: str | None
    dated_by: str | None
    """The column that dates each snapshot, if there are several."""
    outcome: Candidate | None
    candidates: list[Candidate]
    has_dates: bool
    day: date | None
    ignore: dict[str, str] = field(default_factory=dict)
    """Each column -> the reason."""
    trouble: InputError | None = None
    """What the first run will stop at."""


def guess(table: Table, kind: str | None, column: str | None) -> Guess:
    candidates = outcome_guess.candidates(table)
    if column:
        outcome: Candidate | None = outcome_guess.describe(
            table, table.require(column, "--outcome")
        )
    else:
        outcome = outcome_guess.choose(table, candidates, kind)
    kind = kind or (outcome and outcome.kind) or _kind_by_columns(table)
    dates = _dates(table)
    snapshots = _snapshots(table, dates)
    id_, dated_by = snapshots or (_id(table), None)
    found = Guess(
        kind=kind,
        sheet=table.sheet,
        id=id_,
        person=None if snapshots else find_person(table, id_, None),
        dated_by=dated_by,
        outcome=outcome,
        candidates=candidates,
        has_dates=bool(dates) and not snapshots,
        day=ages.snapshot_day(dates),
    )
    if outcome and outcome.positive:
        found = _screened(table, found, outcome)
    if kind and (protected := KINDS[kind].protected_names):
        reason = "lending on this is unlawful in many countries"
        found.ignore.update({name: reason for name in table.cells if named_like(name, protected)})
    return found


def _screened(table: Table, found: Guess, outcome: Candidate) -> Guess:
    data = Data(
        id=found.id,
        date=found.dated_by,
        outcome=outcome.column,
        positive=outcome.positive,
        negative=outcome.negative,
    )
    try:
        known = read_outcome(table, data)
        if not (found.person or found.dated_by):
            rows = table.take(known.rows) if len(known.rows) < len(table.cells) else table
            found = replace(found, person=find_person(rows, found.id, known.left))
    except InputError as error:
        return replace(found, trouble=error)
    data = data.model_copy(update={"person": found.person})
    sampled = _searched(_sample(table), found, data)
    # Only the whole file can say what is wrong with it.
    return (
        _searched(table, found, data)
        if sampled.trouble and len(table.cells) > MOST_ROWS
        else sampled
    )


def _searched(table: Table, found: Guess, data: Data) -> Guess:
    try:
        history = screen(table, data, [], DEFAULT_SEED, {})
        found = replace(found, ignore=history.notes.suspects)
        at_true_rate(table.where(data.outcome), history.customers, None)
    except InputError as error:
        return replace(found, trouble=error)
    return found


def _sample(table: Table) -> Table:
    random, rows = np.random.default_rng(0), len(table.cells)
    return table.take(np.sort(random.choice(rows, min(rows, MOST_ROWS), replace=False)))


def _kind_by_columns(table: Table) -> str | None:
    for name, kind in KINDS.items():
        count = sum(
            named_like(each, kind.column_names) for each in table.cells if kind.column_names
        )
        if count >= HINTS:
            return name if count >= PROOF else None
    return "retention"


def _dates(table: Table) -> dict[str, np.ndarray]:
    """The columns of dates that can be read in only one way, and are not the same for all."""
    types = {name: columns.read(cells).type for name, cells in _sample(table).cells.items()}
    readings = {
        name: columns.read(cells)
        for name, cells in table.cells.items()
        if types[name] == "date" and cells.nunique() > 1
    }
    dates = {}
    for name, reading in readings.items():
        if reading.type == "date":
            try:
                dates[name] = without_placeholders(
                    columns.settle(table, readings, name, None, None)
                )
            except InputError:
                dates[name] = np.empty(0)
    return dates


def _snapshots(table: Table, dates: dict[str, np.ndarray]) -> tuple[str, str] | None:
    """The columns of the id and the date, if each id comes once on each of a few dates."""
    few = [name for name in dates if table.cells[name].nunique() <= MOST_PERIODS]
    if not few:
        return None
    ids = (name for name in _named_like_ids(list(table.cells)) if name not in dates)
    repeated = (name for name in ids if table.cells[name].duplicated().mean() >= REPEATED)
    pairs = ((name, day) for name in repeated for day in few)
    return next((each for each in pairs if not table.cells.duplicated(list(each)).any()), None)


def _id(table: Table) -> str | None:
    """A column named like an id, or else text that differs in every row. Never a row number."""
    cells = table.cells

    @cache
    def distinct(name: str) -> float:
        return cells[name].nunique(dropna=False) / len(cells)

    names = [name for name in cells if not named_like(name, ROW_NAMES)]
    by_name = (name for name in _named_like_ids(names) if distinct(name) == 1)
    by_content = (name for name in names if distinct(name) == 1 and _holds_ids(name, cells[name]))
    # An id that a few rows repeat is still the id. The run will say what to do about those.
    nearly = (
        n for n in _named_like_ids(names) if not named_like(n, PERSON_NAMES) and distinct(n) > 0.9
    )
    return next(chain(by_name, by_content, nearly), None)


def _named_like_ids(names: list[str]) -> list[str]:
    """The likeliest first."""
    return [name for each in ID_PATTERNS for name in names if named_like(name, each)]


def _holds_ids(name: str, cells: pd.Series) -> bool:
    is_text = filled(cells).all() and columns.read(cells).type == "text"
    return bool(is_text) and "identifier" in (identifier_reason(name, cells, None) or "")
