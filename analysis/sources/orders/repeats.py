"""Rows that say again what another row has said. Two like lines in one order can be real."""

import numpy as np
import pandas as pd

from analysis.sources.orders.rows import Rows, groups, nth

MOST, OVERLAP = 0.75, 0.4
LONGEST_ORDER = 45
"""Days, from an order's first row to its last."""
FEWEST_ORDERS_A_DAY = 5
BY_CHANCE = 0.01
SMALLER = 0.7
"""Like lines this much smaller than the orders of one line are parts of a total, not copies."""


def in_a_later_file(rows: Rows, part: np.ndarray) -> np.ndarray:
    """Which rows a file or sheet that ends later has too, as where two exports overlap.

    With an order id, the later file's version of the whole order counts. But files that share
    orders need not overlap: a warehouse deals an order's lines among its files. So a good part
    of a file's rows on the days that they share must be there again, amount and all.
    """
    ends = pd.Series(rows.day).groupby(part).quantile(0.99, "higher").rank(method="first")
    part, order = ends.reindex(part).to_numpy(int), rows.orders()

    def goes_on_later(group: np.ndarray) -> np.ndarray:
        return part < pd.Series(part).groupby(group).transform("max").to_numpy()

    if not (is_shared := goes_on_later(order)).any():
        return is_shared
    line = groups(order, rows.amount)
    copy = groups(line, nth(groups(line, part)))
    is_again, is_covered = goes_on_later(copy), goes_on_later(rows.day)
    overlaps = np.bincount(part, is_again) > OVERLAP * np.bincount(part, is_covered)
    if rows.order is not None:
        is_again |= is_shared & (rows.order >= 0)
    return is_again & overlaps[part]


def undone(rows: Rows, is_undoing: np.ndarray) -> np.ndarray:
    """The rows that cancel an order's line, and those of that order with the same amount."""
    assert rows.order is not None
    line = groups(rows.order, np.abs(rows.amount))
    return (np.bincount(line, is_undoing) > 0)[line]


def without_an_amount_of_their_own(rows: Rows) -> np.ndarray:
    """The further lines of an order whose total stands on one line alone."""
    if not (is_blank := np.isnan(rows.amount)).any():
        return is_blank
    order = rows.orders()
    return is_blank & (np.bincount(order, ~is_blank) > 0)[order]


def repeated(rows: Rows, item: np.ndarray | None, may_be_totals: bool) -> np.ndarray:
    """Which rows are of an order that was exported again, or repeat their order's total.

    `item` tells products apart, if the log names them. `may_be_totals` is False where the amount
    is known to be a line's own.
    """
    order = rows.orders()
    if len(rows) and order.max() + 1 < len(rows):
        is_repeat = _on_one_day(rows, order, item, may_be_totals)
    else:
        is_repeat = np.zeros(len(rows), dtype=bool)
    if rows.order is not None:
        is_repeat[~is_repeat] = _on_a_later_day(rows.where(~is_repeat), order[~is_repeat])
    return is_repeat


def _on_a_later_day(rows: Rows, order: np.ndarray) -> np.ndarray:
    """An order may have a row for each thing that happened to it: paid, shipped, delivered.

    One that is shipped in parts has other amounts on each day, and a standing order goes on longer.
    """
    assert rows.order is not None
    total = np.bincount(order, np.nan_to_num(rows.amount)).round(2)[order]
    days = pd.Series(rows.day).groupby(groups(rows.order, total))
    first, last = (days.transform(each).to_numpy() for each in ("min", "max"))
    is_later, is_brief = (rows.day > first) & (rows.order >= 0), last - first <= LONGEST_ORDER
    # Where many come again long after, the numbers are of contracts, or start again.
    return is_later & is_brief & ((is_later & is_brief).sum() > MOST * is_later.sum())


def _on_one_day(
    rows: Rows, order: np.ndarray, item: np.ndarray | None, may_be_totals: bool
) -> np.ndarray:
    price = groups(order, rows.amount)
    is_repeat = _exported_again(rows.day, order, price if item is None else groups(price, item))
    rest = ~is_repeat
    if may_be_totals and _are_totals(order[rest], price[rest], rows.amount[rest]):
        return nth(price) > 0
    return is_repeat


def are_fixed_prices(rows: Rows) -> bool:
    """Whether customers pay the same on most of their days, so that like amounts prove nothing."""
    visits = groups(rows.orders(), rows.amount).max(initial=0) + 1
    return bool(groups(rows.customer, rows.amount).max(initial=0) + 1 < visits / 2)


def _exported_again(day: np.ndarray, order: np.ndarray, line: np.ndarray) -> np.ndarray:
    """An order that is there twice has each of its lines twice, but so may a real order.

    It is a copy if most of its day's orders are so too, or if it has too many lines for chance.
    """
    times = np.bincount(line)
    its_order, its_day = np.empty(len(times), dtype=int), np.empty(order.max() + 1, dtype=int)
    its_order[line], its_day[order] = order, day - day.min()
    kinds, divisor = np.bincount(its_order), np.zeros(len(its_day), dtype=int)
    np.gcd.at(divisor, its_order, times)

    copies, orders = np.ones_like(divisor), np.bincount(its_day)
    for count in np.unique(divisor[divisor > 1]):
        fits = divisor % count == 0
        is_copied = np.bincount(its_day, fits) > MOST * orders
        copies[fits & (is_copied & (orders >= FEWEST_ORDERS_A_DAY))[its_day]] = count
    real = times[((kinds > 1) & (divisor == 1))[its_order]]
    chance = (real > 1).mean() if real.size else 0.0
    copies = np.where((kinds > 1) & (chance**kinds < BY_CHANCE), divisor, copies)
    if copies.max() == 1:
        return np.zeros(len(line), dtype=bool)
    return nth(line) >= times[line] // copies[order]


def _are_totals(order: np.ndarray, price: np.ndarray, amount: np.ndarray) -> bool:
    """Whether most orders of several rows have one amount on them all."""
    size = np.bincount(order)[order]
    is_alike = (size > 1) & (np.bincount(price)[price] == size)
    if (is_alike / size).sum() <= MOST * ((size > 1) / size).sum():
        return False
    alike, single = (np.abs(amount[each & ~np.isnan(amount)]) for each in (is_alike, size == 1))
    return not (alike.size and single.size and np.median(alike) < SMALLER * np.median(single))
