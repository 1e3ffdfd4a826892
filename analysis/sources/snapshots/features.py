"""A history's columns: typed, with dates as ages, and without those that no model may see."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from analysis.customers.customers import Column
from analysis.errors import InputError
from analysis.files.columns import Reading
from analysis.files.dates import to_date
from analysis.files.table import Table
from analysis.settings import Data
from analysis.sources import typed
from analysis.sources.snapshots import ages
from analysis.sources.snapshots.identifiers import identifier_reason
from analysis.sources.typed import ReadingNotes, Values


@dataclass
class Features:
    """The columns of one table on their way to the models. Each step adds to `notes`."""

    table: Table
    data: Data
    notes: ReadingNotes
    headers: dict[str, str]
    """Each ready-made score and amount, as the settings name it -> as the file spells it."""
    candidates: list[str]
    """The columns that no setting keeps from the models."""
    identifiers: dict[str, str]
    """Those of them that only say who a customer is -> how that shows."""
    described: dict[str, Column]
    values: Values

    @classmethod
    def read(
        cls,
        table: Table,
        data: Data,
        notes: ReadingNotes,
        amounts: list[str],
        one_each: np.ndarray | slice,
        is_needed: bool,
    ) -> Self:
        """What repeats only because the customer does is judged on the rows `one_each`.

        Unless `is_needed`, only the scores and the amounts are read.
        """
        headers = _supplied_headers(table, data, amounts)
        candidates = _set_aside_by_settings(table, data, notes)
        names = candidates if is_needed else [n for n in candidates if n in headers.values()]
        readings = typed.read_columns(table, data, names, headers)
        identifiers = _identifiers(table, data, {n: readings[n] for n in names}, one_each)
        kept = [*(name for name in names if name not in identifiers), *headers.values()]
        described = {name: typed.describe(table, name, readings[name]) for name in kept}
        values = {name: typed.values_of(table, readings, c, data) for name, c in described.items()}
        del readings
        for name, column in described.items():
            is_supplied = name in headers.values()
            described[name] = typed.blank_codes(table, column, values, is_supplied, data, notes)
        for header in map(headers.__getitem__, amounts):
            described[header] = typed.one_currency(table, described[header], data)
        return cls(table, data, notes, headers, candidates, identifiers, described, values)

    def settle(self, days: np.ndarray | None) -> Values:
        """Turn dates into ages, and keep in `values` only the columns that a model could use.

        `days` are those of the rows, if each has its own. Returns the scores and the amounts.
        """
        usable = [n for n in self.candidates if n in self.described and n not in self.identifiers]
        constants = {n: "the same for everyone" for n in usable if _is_constant(self.values[n])}
        dates = [n for n, c in self.described.items() if c.type == "date" and n not in constants]
        self._to_ages({name: self.values[name] for name in dates}, days)
        self.notes.left_out = self.identifiers | constants
        supplied = {name: self.values[header] for name, header in self.headers.items()}
        # Columns are ordered by their contents, so that renaming or moving one changes no model.
        ordered = sorted(set(usable) - set(constants), key=lambda n: (_checksum(self.values[n]), n))
        self.values = {name: self.values[name] for name in ordered}
        return typed.fill_blanks(self.table, supplied, self.notes, supplied)

    def for_the_models(self, trains: bool) -> list[Column]:
        notes = self.notes
        if not trains:
            notes.left_out, self.identifiers = {}, {}
            notes.excluded |= dict.fromkeys(self.candidates, "no model is trained")
        notes.left_out |= dict.fromkeys(self.table.unreadable, "bytes or lists")
        notes.excluded |= notes.left_out
        return [self.described[name] for name in self.values] if trains else []

    def _to_ages(self, dates: Values, days: np.ndarray | None) -> None:
        table, data, notes = self.table, self.data, self.notes
        if days is None:
            notes.snapshot = _day(table, data, dates)
            self.values |= {
                name: ages.to_ages(each, notes.snapshot) for name, each in dates.items()
            }
        else:
            notes.snapshot = to_date(days.max())
            found = {name: days - each for name, each in dates.items()}
            ages.refuse_the_future(table.path, found, typed.allowed(table, data))
            self.values |= found
        is_age = notes.snapshot is not None
        self.described = {n: replace(c, is_age=is_age) for n, c in self.described.items()}


def _day(table: Table, data: Data, dates: ages.Dates) -> date | None:
    """The history's day. It must be known only if today's file is to be counted alike."""
    is_needed = bool(data.current) and bool(data.current_date or not ages.only_birthdays(dates))
    allowed = typed.allowed(table, data)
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
    return {
        name: why for name, why in reasons.items() if why and name not in typed.allowed(table, data)
    }


def _is_constant(values: np.ndarray) -> bool:
    return bool(np.isnan(values).all() or (values == values[0]).all())


def _checksum(values: np.ndarray) -> int:
    return int(np.nan_to_num(values.astype(np.float32) + 0).view(np.uint32).sum(dtype=np.uint64))
