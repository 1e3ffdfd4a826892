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
    figures: dict[str, np.ndarray]
    """Ready-made scores and amounts of money, by the name that the settings use."""
    outcome: np.ndarray
    """True for a leaver. All False for today's customers, whose outcome is still open."""
    weight: np.ndarray

    def __len__(self) -> int:
        return len(self.key)

    def take(self, rows: np.ndarray | slice) -> Self:
        return replace(
            self,
            ids=self.ids.iloc[rows].reset_index(drop=True),
            key=self.key[rows],
            features=self.features[rows],
            figures={name: values[rows] for name, values in self.figures.items()},
            outcome=self.outcome[rows],
            weight=self.weight[rows],
        )

    @property
    def rate(self) -> float:
        return float(np.average(self.outcome, weights=self.weight))

    @property
    def person(self) -> np.ndarray:
        """0, 1, 2 and so on down the rows, with copies of one row sharing a number."""
        return np.concatenate([[0], np.cumsum(self.key[1:] != self.key[:-1])])

    def locate(self, ids: pd.Series) -> np.ndarray:
        """The row of each id, or -1 where there is none."""
        return pd.Index(self.ids).get_indexer(pd.Index(ids))
