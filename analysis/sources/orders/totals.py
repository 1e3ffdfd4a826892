"""What was read, in figures that can be held against the shop's accounts."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

import numpy as np
import pandas as pd

from analysis.files.dates import to_date, to_day
from analysis.sources.orders.log import DAYS, Log
from analysis.sources.orders.rows import Rows

WEEK = 7


@dataclass(frozen=True)
class Month:
    start: date
    orders: int
    customers: int
    sales: float
    guest_sales: float


@dataclass(frozen=True)
class Totals:
    orders: int
    sales: float
    """Less refunds."""
    month: Month | None
    """The last whole calendar month, if the log covers one."""
    weeks: pd.DataFrame
    """The `buyers` and `sales` of each whole week, by its last day."""

    @classmethod
    def of(cls, rows: Rows, guests: Rows, log: Log) -> Self:
        """`log` holds these rows, and has skipped no day yet."""
        end = to_date(log.last + 1).replace(day=1)
        start, month = (end - timedelta(1)).replace(day=1), None
        if to_day(start) > log.first - WEEK:
            ours, theirs = (
                each.where((each.day >= to_day(start)) & (each.day < to_day(end)))
                for each in (rows, guests)
            )
            customers = len(pd.unique(ours.customer[ours.is_order]))
            month = Month(start, _orders(ours), customers, ours.sales, theirs.sales)
        orders = len(log.orders) if rows.order is None else _orders(rows)
        return cls(orders, rows.sales, month, _weeks(rows, log))


def _orders(rows: Rows) -> int:
    return len(pd.unique(rows.orders()[rows.is_order]))


def _weeks(rows: Rows, log: Log) -> pd.DataFrame:
    count, ago = (log.last - log.first + 1) // WEEK, (log.last - log.orders % DAYS) // WEEK
    is_first = (np.diff(ago, prepend=-1) != 0) | (np.diff(log.orders // DAYS, prepend=-1) != 0)
    sales = np.bincount((log.last - rows.day) // WEEK, np.nan_to_num(rows.amount), count)
    columns = {
        "buyers": np.bincount(ago[is_first], minlength=count)[:count],
        "sales": sales[:count],
    }
    ends = pd.to_datetime(log.last - WEEK * np.arange(count), unit="D")
    return pd.DataFrame(columns, ends.rename("week"))[::-1]
