"""Each customer's days with an order, and what they spent, up to any day."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.split import key_of_ids
from analysis.sources.orders.calendar import Calendar

DAYS = 1 << 17
"""More than any day since 1970. A place is a customer's number times this, plus a day."""
UNITS = 10_000
"""Money is summed in whole ten-thousandths, so that no total depends on any other customer's."""
LARGEST = 1e12
type Day = int | np.ndarray
"""One day for all customers, or one for each."""


@dataclass(frozen=True)
class Log:
    """Customers are numbered in the order of their keys. A day's lines count as one order.

    Every day here is a tick of `calendar`. Until a day is skipped, that is its day since 1970.
    """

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
    calendar: Calendar = field(default_factory=Calendar)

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
        units = np.rint(np.nan_to_num(amount, copy=False).clip(-LARGEST, LARGEST) * UNITS).astype(
            np.int64
        )
        paid = np.append(0, np.add.reduceat(units, starts).cumsum())
        payments = place[starts]
        orders = payments if is_order.all() else payments[is_order]
        return cls(
            ids.iloc[by_key].reset_index(drop=True), key[by_key], orders, payments, paid, *span
        )

    def after(self, customers: np.ndarray, day: Day) -> np.ndarray:
        """For each customer, the index in `orders` that follows their orders up to that day."""
        return np.searchsorted(self.orders, customers * DAYS + np.maximum(day, 0), "right")

    def day(self, index: np.ndarray) -> np.ndarray:
        return self.orders[index] % DAYS

    def count(self, customers: np.ndarray, start: Day, end: Day) -> np.ndarray:
        """Orders after the day `start`, up to and with the day `end`."""
        return self.after(customers, end) - self.after(customers, start)

    def spend(self, customers: np.ndarray, start: Day, end: Day) -> np.ndarray:
        """Likewise their amounts, less refunds."""
        low, high = (
            np.searchsorted(self.payments, customers * DAYS + np.maximum(day, 0), "right")
            for day in (start, end)
        )
        return (self.paid[high] - self.paid[low]) / UNITS

    def active(self, day: int, lapse_days: int) -> np.ndarray:
        """Those with an order in the `lapse_days` that end on that day."""
        everyone = np.arange(len(self.key))
        return everyone[self.count(everyone, day - lapse_days, day) > 0]

    def skipping(self, days: Iterable[int]) -> Self:
        """Without these days since 1970: their orders are gone, and they pass no time."""
        old, new = self.calendar, self.calendar.skipping(days)
        if len(new.skipped) == len(old.skipped):
            return self
        day = old.day(np.arange(self.last + 1))
        tick = np.where(np.isin(day, new.skipped), -1, new.tick(day))
        first, last = new.tick(day[self.first] - 1) + 1, new.tick(day[self.last])
        return replace(self._moved(tick), first=int(first), last=int(last), calendar=new)

    def with_usual_days(self, start: int, end: int) -> Self:
        """With the orders of the same weekdays just before, in place of those of these days."""
        back, ticks = -(-(end - start + 1) // 7) * 7, np.arange(self.last + 1)
        without = np.where((ticks >= start) & (ticks <= end), -1, ticks)
        copied = np.where((ticks + back >= start) & (ticks + back <= end), ticks + back, -1)
        return self._moved(without, copied)

    def _moved(self, *moves: np.ndarray) -> Self:
        """With the orders and payments of each day on the day that each move gives it, if any."""

        def moved(places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            day = places % DAYS
            rows = [np.flatnonzero(each[day] >= 0) for each in moves]
            parts = [places[r] - day[r] + m[day[r]] for r, m in zip(rows, moves, strict=True)]
            order = np.argsort(np.concatenate(parts), kind="stable")
            return np.concatenate(parts)[order], np.concatenate(rows)[order]

        payments, rows = moved(self.payments)
        paid = np.concatenate([[0], np.diff(self.paid)[rows].cumsum()])
        return replace(self, orders=moved(self.orders)[0], payments=payments, paid=paid)
