"""Customers as the rest of the study sees them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.columns import Column


@dataclass(frozen=True)
class Customers:
    ids: pd.Series
    key: np.ndarray
    """A seeded hash of who each one is. Rows are in its order, never in the file's."""
    columns: tuple[Column, ...]
    features: np.ndarray
    """What a model may see: a row per customer, and a column for each of `columns`."""
    supplied: dict[str, np.ndarray]
    """Ready-made scores and amounts of money, by the name that the settings use."""
    outcome: np.ndarray
    """True for a leaver. All False for today's customers, whose outcome is still open."""
    weight: np.ndarray
    people: pd.Series | None = None
    """With `data.person`, the id of each row's person."""

    def __len__(self) -> int:
        return len(self.key)

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(
            self,
            ids=self.ids.iloc[rows].reset_index(drop=True),
            key=self.key[rows],
            features=self.features[rows],
            supplied={name: values[rows] for name, values in self.supplied.items()},
            outcome=self.outcome[rows],
            weight=self.weight[rows],
            people=None if self.people is None else self.people.iloc[rows].reset_index(drop=True),
        )

    @property
    def rate(self) -> float:
        return float(np.average(self.outcome, weights=self.weight))

    @property
    def person(self) -> np.ndarray:
        """0, 1, 2 and so on down the rows. One person's rows, or copies of a row, share one."""
        return np.concatenate([[0], np.cumsum(self.key[1:] != self.key[:-1])])

    def one_row_each(self, score: np.ndarray | None = None) -> Self:
        """A row for each person: their first or, given scores, their riskiest.

        A person leaves if any of their rows does, and has the mean of their rows' amounts.
        """
        person = self.person
        rows = np.bincount(person)
        order = np.arange(len(self)) if score is None else np.lexsort((-score, person))
        return replace(
            self.take(order[rows.cumsum() - rows]),
            supplied={
                name: np.bincount(person, each) / rows for name, each in self.supplied.items()
            },
            outcome=np.bincount(person, self.outcome) > 0,
        )

    def highest(self, score: np.ndarray) -> np.ndarray:
        """Each person's highest score."""
        return np.maximum.reduceat(score, np.flatnonzero(np.diff(self.person, prepend=-1)))
