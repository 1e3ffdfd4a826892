"""What the method asks of its data, whichever form that comes in."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
import pandas as pd

from analysis.archive.issued import IssuedList
from analysis.checks.drift import Shift
from analysis.customers.customers import Customers
from analysis.customers.split import Split
from analysis.decision.backtest import Backtest
from analysis.decision.comparison import Comparison
from analysis.decision.decision import Decision
from analysis.errors import InputError
from analysis.models.fitting import Model
from analysis.models.values import Values
from analysis.settings import Settings
from analysis.sources.orders.snapshots import OrderFacts
from analysis.sources.typed import Dataset, ReadingNotes

log = logging.getLogger(__name__)

Decide = Callable[["Source", Sequence[Model]], Decision]
"""The method up to its decision, for a source and some of its models."""


@dataclass(frozen=True)
class DataFacts:
    """All that the documents may know of what was read."""

    base: int
    """The customers of one campaign. Contacts and money are per this many."""
    columns: tuple[str, ...]
    history: ReadingNotes
    current: ReadingNotes | None
    orders: OrderFacts | None = None

    @classmethod
    def of(
        cls,
        settings: Settings,
        past: Dataset,
        present: Dataset | None,
        orders: OrderFacts | None = None,
    ) -> DataFacts:
        names = sorted((each.name for each in past.customers.columns), key=str.casefold)
        base = _base(settings, past.customers, present)
        return cls(base, tuple(names), past.notes, present.notes if present else None, orders)


@dataclass(frozen=True)
class Trade:
    """What a log shows of a list's customers since its day. Arrays have a row for each of them."""

    days: int
    """Those that have passed, up to the list's horizon."""
    baseline: np.ndarray
    """Covariates that were known on the list's day."""
    sales: np.ndarray | None
    """None if the log has no amounts."""
    later_windows: np.ndarray | None
    """The share of the whole windows after the first that have an order. None before the second."""

    def take(self, rows: np.ndarray) -> Trade:
        return replace(self, **{n: e[rows] for n, e in vars(self).items() if np.ndim(e)})


@dataclass(frozen=True)
class Outcomes:
    """What became of all the customers from whom an earlier list was drawn."""

    issued: IssuedList
    customers: Customers | None
    """A row for each unit. None if it is too soon to know."""
    day: int | None = None
    """That of the snapshot on which the list acted, if there are several."""
    closes: int = 0
    """If it is too soon: the day from which the outcomes will be known."""
    trade: Trade | None = None

    @property
    def parts(self) -> dict[str, Outcomes]:
        """For each action's own list."""
        return {
            name: replace(
                self, issued=e, trade=self.trade and self.trade.take(e.rows.index.to_numpy())
            )
            for name, e in self.issued.parts.items()
        }


@dataclass(frozen=True)
class Source(ABC):
    settings: Settings
    history: Customers
    """Past customers, with their outcomes."""
    today: Customers | None
    split: Split
    facts: DataFacts

    @property
    def day(self) -> date | None:
        """The day that today's customers are described on, if it is known."""
        current = self.facts.current
        return (current.snapshot if current else None) or self.settings.data.current_date

    @property
    @abstractmethod
    def known_ids(self) -> pd.Series:
        """The id of every past customer, by which a do-not-call file is recognised."""

    @abstractmethod
    def models(self) -> list[Model]:
        """All that are to be compared, trained or ready-made."""

    @abstractmethod
    def outcomes(self, lists: Sequence[IssuedList]) -> list[Outcomes]:
        """For those of these lists that the data covers, or will."""

    @abstractmethod
    def check_drift(self, decision: Decision, decide: Decide) -> tuple[Shift, ...]:
        """Stop if today is so unlike the past that the list changes. Returns any lesser shifts."""

    def check_leakage(self, comparison: Comparison) -> tuple[str, ...]:
        """Stop at an implausibly good model. Returns the allowed columns that make it so."""
        return ()

    def values(self, history: Customers) -> Values:
        """`history` is this source's, with earlier calls undone."""
        return Values()

    def windows(self, customers: Customers, day: int | None) -> list[tuple[np.ndarray, float]]:
        """The rows whose outcomes the calls of that day could change, snapshot by snapshot, each
        with the share of its window that the calls' own window overlaps."""
        return [(np.arange(len(customers)), 1.0)]

    def backtest(self, decision: Decision) -> pd.DataFrame | None:
        return None

    def leading_reasons(self, listed: Customers) -> list[np.ndarray]:
        """Reasons that come before the model's, for each customer on the list."""
        return []


@dataclass(frozen=True)
class Panel(Source):
    """A source with the same customers on a series of days, so that time can be replayed."""

    window: int
    """The days that an outcome takes to be known."""
    sizes: dict[int, int] = field(default_factory=dict, kw_only=True)
    """The customers of each period, where the history holds only a sample of them."""
    baseline: str | None = field(default=None, kw_only=True)

    def windows(self, customers: Customers, day: int | None) -> list[tuple[np.ndarray, float]]:
        if day is None:
            return super().windows(customers, day)
        overlaps = {e: 1 - abs(e - day) / self.window for e in np.unique(customers.period)}
        return [(np.flatnonzero(customers.period == e), s) for e, s in overlaps.items() if s > 0]

    def backtest(self, decision: Decision) -> pd.DataFrame:
        log.info("Replaying each past period")
        models = decision.comparison.predicted.models
        default = (self.settings.models or list(models))[-1]
        return Backtest(decision, default, self.baseline).run(self.sizes)


def _base(settings: Settings, history: Customers, present: Dataset | None) -> int:
    stated = settings.economics.base
    if present is None:
        return stated or int(history.per_unit(history.is_latest).sum())
    count = len(present.customers.per_unit(present.customers.outcome))
    if stated not in (None, count):
        raise InputError(
            settings.data.current or settings.data.source,
            f"it has {count:,} {'people' if history.by_person else 'rows'}, but economics.base "
            f"is {stated:,}",
            "Correct economics.base, or leave it out.",
        )
    return count
