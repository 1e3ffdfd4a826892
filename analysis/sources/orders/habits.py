"""What each customer spent before a day: to match them by, as a cap, and as a baseline."""

import numpy as np

from analysis.sources.orders.features import LONGEST
from analysis.sources.orders.log import Day, Log

WINDOWS = 3
"""Customers are matched on this many windows, and the match is checked on as many before them."""
FEWEST_TO_SCALE = 3
"""A newcomer with this many orders has shown a pace."""


def habits(log: Log, customers: np.ndarray, day: int, lapse_days: int) -> dict[str, np.ndarray]:
    """The `recent_` totals of the matched span, and the `earlier_spend` of the span before it.

    A log that is too short for both is shared between them, and totals are scaled to a whole span.
    The matched span always takes in the window that makes a customer active. `earlier_spend` is NaN
    where that leaves less than a window.
    """
    whole, covered = WINDOWS * lapse_days, day - log.first + 1
    recent = min(whole, max(covered // 2, lapse_days))
    earlier, start = min(whole, covered - recent), day - recent
    scale = whole / earlier if earlier >= lapse_days else np.nan
    found = {
        "recent_spend": np.maximum(log.spend(customers, start, day), 0) * whole / recent,
        "recent_orders": log.count(customers, start, day) * whole / recent,
        "window_orders": log.count(customers, day - lapse_days, day),
        "earlier_spend": log.spend(customers, start - earlier, start) * scale,
    }
    return {name: each.astype(np.float32) for name, each in found.items()}


def own_spend(log: Log, customers: np.ndarray, day: Day, days: int, lapse_days: int) -> np.ndarray:
    """What each spent in the `days` up to that day.

    It is scaled up where the log is shorter, and for a newcomer who has shown a pace. No pace is
    taken from less than `lapse_days`.
    """
    first = log.after(customers, 0)
    has_a_pace = log.after(customers, day) - first >= FEWEST_TO_SCALE
    since = np.where(has_a_pace, log.day(np.minimum(first, len(log.orders) - 1)), log.first)
    scale = days / np.clip(day - since + 1, min(lapse_days, days), days)
    return np.maximum(log.spend(customers, day - days, day), 0) * scale


def baseline(
    log: Log, customers: np.ndarray, day: Day, lapse_days: int, risk: np.ndarray
) -> np.ndarray:
    """What was known on the day of a list that predicts later sales, the most telling first."""
    span = LONGEST * lapse_days
    scale = span / np.minimum(day - log.first + 1, span)  # where the log began within the span
    usual, orders = (scale * each(customers, day - span, day) for each in (log.spend, log.count))
    lately = log.spend(customers, day - lapse_days, day)
    return np.column_stack([usual, lately, risk * usual, risk, orders])
