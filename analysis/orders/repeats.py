"""Rows that say again what another row has said. Two like lines in one order can be real."""

import numpy as np
import pandas as pd

from analysis.orders.rows import Rows, groups, nth

MOST = 0.75
FEWEST_ORDERS_A_DAY = 5
BY_CHANCE = 0.01
SMALLER = 0.7
"""Like lines this much smaller than the orders of one line are parts of a total, not copies."""


def in_a_later_file(rows: Rows, part: np.ndarray) -> np.ndarray:
    """Which rows a later file or sheet has too, as where two exports overlap.

    Files that share days need not overlap: a warehouse deals an order's lines among its files.
    So most of a file's rows on those days must be there again.
    """
    is_shared = part < pd.Series(part).groupby(rows.day).transform("max").to_numpy()
    if not is_shared.any():
        return is_shared
    line = groups(rows.orders(), rows.amount)
    is_again = pd.Series(groups(line, nth(groups(line, part)))).duplicated(keep="last").to_numpy()
    return is_again & (np.bincount(part, is_again) > MOST * np.bincount(part, is_shared))[part]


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
    order, is_repeat = rows.orders(), np.zeros(len(rows), dtype=bool)
    if not len(rows) or order.max() + 1 == len(rows):
        return is_repeat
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
