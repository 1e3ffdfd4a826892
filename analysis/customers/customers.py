"""Customers as the rest of the study sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from analysis.files.columns import Type

FEATURE, SUPPLIED, SEGMENT, CARRIED = "feature.", "supplied.", "segment.", "carried."
MEASURED_VALUE = "measured_value"


@dataclass(frozen=True)
class Column:
    """A column's meaning. Its values are numbers, days or indexes into `levels`; NaN is blank."""

    name: str
    type: Type
    levels: tuple[str, ...] = ()
    is_age: bool = True
    """For dates: False if the file's day is not known, so that they count back from 1970."""
    currencies: tuple[str, ...] = ()
    codes: tuple[float, ...] = ()
    """The numbers that stood for "not known" in the history."""
    is_log_scaled: bool = False
    """Whether models see its logarithm."""
    reason: str | None = "number"
    """The phrase by which a number is given as a reason, or None if it never is. With any but the
    plain one, only a low value is a reason."""
    habit: tuple[str, int] | None = None
    """For a feature of the orders: its key under `habits` in the phrases, and its span in days."""


@dataclass(frozen=True)
class Customers:
    """A DataFrame of customers, with the meaning of each feature.

    The columns of `frame` are:

    - `feature.NAME`, first, for each of `columns`: all that a model may see.
    - `supplied.NAME`: ready-made scores and amounts of money, named as in the settings.
    - `segment.NAME`: each one's level, for a breakdown.
    - `carried.NAME`: for today's customers, text to copy to the team's sheet.
    - `id` and, with `data.person`, `person`.
    - `key`: a seeded hash of who each one is.
    - `outcome`: True for a leaver. It is False for all of today's customers.
    - `weight`.
    - In an experiment: `arm`, which is 0 for the control group and counts the others from 1.
    - With several snapshots, in days since 1970: the row's `date`, the first day of its `period`,
      and the day from which its outcome was `known`.
    - From orders: the customer's `number` in the log; `orders_seen` and `usual_gap` over the
      longest span; `days_away`, which counts skipped days too; and `came_back`, which is NaN until
      the horizon has passed. With amounts, there are the columns of `habits`. With a margin,
      `measured_value` is what a lapse of theirs would cost.

    Any further column travels with its rows. Rows are sorted by `key`, never in the file's order.
    So one person's rows are adjacent, and the first rows are a random sample of all.
    """

    frame: pd.DataFrame
    columns: tuple[Column, ...]
    by_person: bool = False
    """Whether the unit that gets one action is a person, with all their rows, and not a row."""

    @classmethod
    def of(
        cls,
        columns: Sequence[Column],
        features: np.ndarray,
        supplied: Mapping[str, Any],
        **others: Any,
    ) -> Self:
        """From a matrix with a column for each of `columns`, and arrays for the rest."""
        matrix = pd.DataFrame(
            features, columns=[FEATURE + each.name for each in columns], copy=False
        )
        rest = {SUPPLIED + name: values for name, values in supplied.items()} | others
        return cls(pd.concat([matrix, pd.DataFrame(rest, copy=False)], axis=1), tuple(columns))

    def __len__(self) -> int:
        return len(self.frame)

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(self, frame=self.frame.iloc[rows].reset_index(drop=True))

    def assign(self, **columns: Any) -> Self:
        return replace(self, frame=self.frame.assign(**columns))

    @cached_property
    def features(self) -> np.ndarray:
        return self.frame.iloc[:, : len(self.columns)].to_numpy(np.float32)

    @cached_property
    def supplied(self) -> dict[str, np.ndarray]:
        names = (name for name in self.frame if name.startswith(SUPPLIED))
        return {name.removeprefix(SUPPLIED): self.frame[name].to_numpy() for name in names}

    def under(self, prefix: str) -> pd.DataFrame:
        """The segments, or the carried columns, by their own names."""
        names = [name for name in self.frame if name.startswith(prefix)]
        return self.frame[names].rename(columns=lambda name: name.removeprefix(prefix))

    @property
    def ids(self) -> pd.Series:
        return self.frame["id"]

    @property
    def people(self) -> pd.Series | None:
        return self.frame.get("person")

    @property
    def all_ids(self) -> pd.Series:
        """Those of the rows, and then those of their people."""
        return self.ids if self.people is None else pd.concat([self.ids, self.people])

    @cached_property
    def key(self) -> np.ndarray:
        return self.frame["key"].to_numpy()

    @cached_property
    def outcome(self) -> np.ndarray:
        return self.frame["outcome"].to_numpy()

    @cached_property
    def weight(self) -> np.ndarray:
        return self.frame["weight"].to_numpy()

    @property
    def rate(self) -> float:
        return float(np.average(self.outcome, weights=self.weight))

    @cached_property
    def person(self) -> np.ndarray:
        """0, 1, 2 and so on down the rows. One person's rows, or copies of a row, share one."""
        return np.concatenate([[0], np.cumsum(self.key[1:] != self.key[:-1])])

    @property
    def is_dated(self) -> bool:
        return "date" in self.frame

    @property
    def is_experiment(self) -> bool:
        return "arm" in self.frame

    @cached_property
    def called(self) -> np.ndarray:
        return self.arm > 0

    @property
    def arm(self) -> np.ndarray:
        return self.frame["arm"].to_numpy() if self.is_experiment else np.zeros(len(self), np.int8)

    def days(self, name: str) -> np.ndarray:
        return self.frame[name].to_numpy()

    @property
    def period(self) -> np.ndarray:
        """The first day of each row's period. A single snapshot has zero for all."""
        return self.days("period") if self.is_dated else np.zeros(len(self), dtype=np.int32)

    @property
    def is_latest(self) -> np.ndarray:
        """The rows of the latest period, or all of them."""
        return self.period == self.period.max()

    @cached_property
    def group(self) -> np.ndarray:
        """As `person`, but each of a person's dates has a number of its own."""
        if not self.is_dated:
            return self.person
        return np.append(0, np.cumsum((np.diff(self.person) | np.diff(self.days("date"))) != 0))

    def collapse_to_people(self, score: np.ndarray | None = None) -> Self:
        """A row for each person on each date: their first or, given scores, their riskiest.

        A person leaves if any of their rows does, and has the mean of their rows' amounts.
        """
        person = self.group
        rows = np.bincount(person)
        order = np.arange(len(self)) if score is None else np.lexsort((-score, person))
        means = {
            SUPPLIED + n: np.bincount(person, each) / rows for n, each in self.supplied.items()
        }
        return self.take(order[rows.cumsum() - rows]).assign(
            outcome=self.highest(self.outcome), **means
        )

    def highest(self, values: np.ndarray) -> np.ndarray:
        """Each person's highest value."""
        return np.maximum.reduceat(values, np.flatnonzero(np.diff(self.group, prepend=-1)))

    def units(self, score: np.ndarray | None = None) -> Self:
        """A row for each unit that a list counts."""
        return self.collapse_to_people(score) if self.by_person else self

    def per_unit(self, values: np.ndarray) -> np.ndarray:
        """Reduce a value for each row to one for each unit, by taking the highest."""
        return self.highest(values) if self.by_person else values

    def per_row(self, values: np.ndarray) -> np.ndarray:
        """Repeat each unit's value for all of its rows."""
        return values[self.group] if self.by_person else values


@dataclass(frozen=True)
class Scored:
    """Units, with a model's raw score and its calibrated probability for each."""

    customers: Customers
    score: np.ndarray
    risk: np.ndarray

    def take(self, rows: np.ndarray) -> Scored:
        return Scored(self.customers.take(rows), self.score[rows], self.risk[rows])
