"""A log's rows as arrays, before a customer's rows of one day are added up."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Rows:
    place: np.ndarray
    """Each row's place in the table that was read."""
    customer: np.ndarray
    """A number for each customer, or -1 for a guest."""
    day: np.ndarray
    amount: np.ndarray
    """NaN where it is blank, and below zero for a refund."""
    order: np.ndarray | None
    """A number for each order id, or -1 where that is blank. None if the log has no order id."""

    def __len__(self) -> int:
        return len(self.day)

    def where(self, is_kept: np.ndarray) -> Self:
        if is_kept.all():
            return self
        return replace(self, **{n: e[is_kept] for n, e in vars(self).items() if e is not None})

    def of_some_customers(self, most: int) -> Self:
        """All the rows of every so many customers, which come to about `most`."""
        return self.where(self.customer % (len(self) // most + 1) == 0)

    @property
    def is_order(self) -> np.ndarray:
        return ~(self.amount <= 0)

    @property
    def sales(self) -> float:
        return float(np.nansum(self.amount))

    def orders(self) -> np.ndarray:
        """A number for each order. Without an order id, a customer's day is one order.

        Tills start their numbers again, so an order also has one customer and one day. A refund
        is no part of the order that it refunds.
        """
        visit = (self.customer.astype(np.int64) + 1 << 18) + 2 * self.day + self.is_order
        if self.order is None:
            return groups(visit)
        return groups(visit, np.where(self.order < 0, -1 - self.place, self.order))


def groups(first: np.ndarray, *others: np.ndarray) -> np.ndarray:
    """A number for each combination of values, from 0 in order of first appearance.

    >>> groups(np.array([7, 7, 8, 7]), np.array([0.5, 1, 1, 0.5])).tolist()
    [0, 1, 2, 0]
    """
    codes, _ = pd.factorize(first, use_na_sentinel=False)
    for values in others:
        own, distinct = pd.factorize(values, use_na_sentinel=False)
        codes, _ = pd.factorize(codes * len(distinct) + own)
    return codes


def nth(group: np.ndarray) -> np.ndarray:
    """How many earlier rows are in each row's group."""
    return pd.Series(group).groupby(group).cumcount().to_numpy()
