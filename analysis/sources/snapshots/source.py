"""Ready-made snapshots of customers: one, or several on a series of days."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial

import numpy as np
import pandas as pd

from analysis.archive.issued import IssuedList
from analysis.archive.sequence import check_sequence
from analysis.checks import drift
from analysis.checks.leaning import refuse_if_too_good
from analysis.customers.customers import Customers
from analysis.customers.segments import Cuts
from analysis.customers.split import random_split
from analysis.decision.comparison import Comparison
from analysis.decision.decision import Decision
from analysis.errors import InputError
from analysis.files.dates import to_date, to_day
from analysis.models import fitting
from analysis.models.fitting import Model
from analysis.settings import Settings
from analysis.sources.snapshots.current import read_current
from analysis.sources.snapshots.history import read_history
from analysis.sources.snapshots.maturity import drop_open_windows_and_split
from analysis.sources.source import DataFacts, Decide, Outcomes, Panel, Source
lazy from analysis.models.candidates import candidates
lazy from analysis.models.own import own_models


class Snapshot(Source):
    """A history of one period, and perhaps a file of today's customers."""

    @property
    def known_ids(self) -> pd.Series:
        return self.history.all_ids

    def models(self) -> list[Model]:
        trained = [*candidates(self.settings.models), *own_models(self.settings)]
        return [*trained, *map(Model, self.settings.data.scores)]

    def outcomes(self, lists: Sequence[IssuedList]) -> list[Outcomes]:
        """The history is what became of the latest list's customers."""
        if not lists:
            return []
        units = self.history.units()
        check_sequence(lists[-1], self.settings, single=units)
        return [Outcomes(lists[-1], units)]

    def check_leakage(self, comparison: Comparison) -> tuple[str, ...]:
        aucs = {name: each.metrics.validation.auc for name, each in comparison.models.items()}
        data = self.settings.data
        return refuse_if_too_good(data.source, comparison.predicted, aucs, data.allow)

    def check_drift(self, decision: Decision, decide: Decide) -> tuple[drift.Shift, ...]:
        """Each column is held against the history's latest period."""
        if not (self.today and decision.model):
            return ()
        history = decision.comparison.predicted.history
        model = decision.model
        data = self.settings.data
        before = decision.comparison.scored.take(_sample(decision.comparison.customers))
        then, now = history.take(_sample(history)), self.today.take(_sample(self.today))
        listing = partial(decision.listing_among, period=self.settings.period)
        found = drift.Drift(then, now, model.score, listing)
        return found.check(data.current, before, model.risk_by_folds, data.accept_drift)


@dataclass(frozen=True)
class Snapshots(Panel, Snapshot):
    """A history in which each row has a date."""

    as_of: date | None

    def outcomes(self, lists: Sequence[IssuedList]) -> list[Outcomes]:
        if not lists:
            return []
        check_sequence(lists[-1], self.settings, single=None)
        units = self.history.units()
        if units.ids.is_unique and not self.settings.rules.needs_control_group:
            return [Outcomes(lists[-1], units)]  # each loan comes once, on a date of its own
        dated = (each for each in lists if each.day or each is lists[-1])
        return list(filter(None, (self._nearest_snapshot(each, units) for each in dated)))

    def _nearest_snapshot(self, issued: IssuedList, units: Customers) -> Outcomes | None:
        """None if the history starts after the list's day."""
        days = np.unique(units.period)
        wanted, leeway = issued.day or int(days[-1]), min(np.diff(days), default=self.window) / 2
        day, closes = int(days[np.abs(days - wanted).argmin()]), wanted + self.window
        if abs(day - wanted) <= leeway:
            return Outcomes(issued, units.take(units.period == day), day)
        if wanted < day:
            return None
        if self.as_of and closes > to_day(self.as_of):
            return Outcomes(issued, None, wanted, closes)
        raise InputError(
            self.settings.data.source,
            f"it has no snapshot of {to_date(wanted)}, the day of {issued.period}'s list",
            "Add that snapshot, with its outcomes. If it is too soon, set data.as_of.",
        )


def open_snapshots(settings: Settings, cuts: Cuts) -> Snapshot:
    """`cuts` are those that a segment must keep."""
    data, past, by_time = settings.data, read_history(settings, cuts), None
    present = read_current(settings, past)
    as_of = data.as_of or (present.notes.snapshot if present else None)
    if past.customers.is_dated:
        past, by_time = drop_open_windows_and_split(as_of, past, data)
    history, today = past.customers, present.customers if present else None
    facts = DataFacts.of(settings, past, present)
    if by_time is None:
        split = random_split(history, fitting.MOST_TRAINING_ROWS)
        return Snapshot(settings, history, today, split, facts)
    return Snapshots(settings, history, today, by_time, facts, data.outcome_days or 0, as_of)


def _sample(customers: Customers) -> np.ndarray:
    """Rows of the latest period. They are a random sample, since rows are in hash order."""
    return np.flatnonzero(customers.is_latest)[: drift.MOST_ROWS]
