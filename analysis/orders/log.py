"""Each customer's days with an order, and what they spent, up to any day."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.split import key_of_ids

DAYS = 1 << 17
"""More than any day since 1970. A place is a customer's number times this, plus a day."""
UNITS = 10_000
"""Money is summed in whole ten-thousandths, so that no total depends on any other customer's."""


@dataclass(frozen=True)
class Log:
    """Customers are numbered in the order of their keys. A day's lines count as one order."""

    ids: pd.Series
    key: np.ndarray
    orders: np.ndarray
    """The place of each order, sorted."""
    payments: np.ndarray
    """The place of each day with an order or a refund, sorted."""
    paid: np.ndarray
    """The running total of those, starting with nothing."""
    first: int
    last: int

    @classmethod
    def of(
        cls,
        ids: pd.Series,
        customer: np.ndarray,
        day: np.ndarray,
        amount: np.ndarray,
        span: tuple[int, int],
        seed: int,
    ) -> Self:
        """`customer` gives each row's place in `ids`. An amount that is not known is NaN."""
        key = key_of_ids(ids, seed)
        by_key = np.argsort(key, kind="stable")
        place = np.argsort(by_key)[customer] * DAYS + day
        order = np.argsort(place)
        place, amount = place[order], amount[order]
        del order
        starts = np.flatnonzero(np.diff(place, prepend=-1))
        is_order = np.logical_or.reduceat(~(amount <= 0), starts)
        units = np.rint(np.nan_to_num(amount, copy=False) * UNITS).astype(np.int64)
        paid = np.append(0, np.add.reduceat(units, starts).cumsum())
        payments = place[starts]
        orders = payments if is_order.all() else payments[is_order]
        return cls(
            ids.iloc[by_key].reset_index(drop=True), key[by_key], orders, payments, paid, *span
        )

    def after(self, customers: np.ndarray, day: int) -> np.ndarray:
        """For each customer, the index in `orders` that follows their orders up to that day."""
        return np.searchsorted(self.orders, customers * DAYS + max(day, 0), "right")

    def day(self, index: np.ndarray) -> np.ndarray:
        return self.orders[index] % DAYS

    def count(self, customers: np.ndarray, start: int, end: int) -> np.ndarray:
        """Orders after the day `start`, up to and with the day `end`."""
        return self.after(customers, end) - self.after(customers, start)

    def spend(self, customers: np.ndarray, start: int, end: int) -> np.ndarray:
        """Likewise their amounts, less refunds."""
        low, high = (
            np.searchsorted(self.payments, customers * DAYS + max(day, 0), "right")
            for day in (start, end)
        )
        return (self.paid[high] - self.paid[low]) / UNITS

    def active(self, day: int, lapse_days: int) -> np.ndarray:
        """Those with an order in the `lapse_days` that end on that day."""
        everyone = np.arange(len(self.key))
        return everyone[self.count(everyone, day - lapse_days, day) > 0]
