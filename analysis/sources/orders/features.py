"""What a customer's orders up to one day say about them. Each feature has a fixed span."""

import re

import numpy as np

from analysis.sources.orders.log import Log

SINCE, GAP, OVERDUE = "days_since_last_order", "usual_days_between_orders", "absence_in_usual_gaps"
HABITS = {
    SINCE: "since",
    GAP: "gap",
    OVERDUE: "overdue",
    "orders_in": "orders",
    "spend_in": "spend",
}
HABITS |= {"share_of": "missed", "days_as": "tenure", "usual_order": "size"}
"""How each feature's name starts -> its key under `habits` in the phrases."""
LONGEST = 8
"""Nothing further back than this many times `lapse_days` is seen."""


def reason_phrases(lapse_days: int) -> dict[str, str]:
    """The features that may be given as reasons, after the customer's rhythm -> their phrases."""
    return {
        f"orders_in_{lapse_days}_days": "few_orders",
        f"spend_in_{lapse_days}_days": "little_spend",
    }


def habit_of(feature: str) -> tuple[str, int]:
    """
    >>> habit_of("orders_in_112_days"), habit_of(GAP)
    (('orders', 112), ('gap', 0))
    """
    key = next(key for start, key in HABITS.items() if feature.startswith(start))
    return key, int(re.sub(r"\D", "", feature) or 0)


def features(
    log: Log, customers: np.ndarray, day: int, lapse_days: int, with_spend: bool
) -> dict[str, np.ndarray]:
    """For customers who are active on that day. No later order is read.

    Where the log began within a span, a total is scaled up to the whole of it.
    """
    spans = sorted({max(lapse_days // 4, 1), *(n * lapse_days for n in (1, 2, 4, LONGEST))})
    scale = {span: max(span / (day - log.first + 1), 1) for span in spans}
    end = log.after(customers, day)
    starts = {span: log.after(customers, day - span) for span in spans}
    count = end - starts[spans[-1]]
    latest, earliest = log.day(end - 1), log.day(starts[spans[-1]])
    gap = (latest - earliest) / np.where(count > 1, count - 1, np.nan)
    found = {SINCE: day - latest, GAP: gap, OVERDUE: (day - latest) / gap}
    found |= {f"orders_in_{span}_days": (end - starts[span]) * scale[span] for span in spans}

    # How many of the earlier windows of `lapse_days`, since they first came, passed with no order.
    edges = np.array([log.after(customers, day - n * lapse_days) for n in range(LONGEST + 1)])
    windows = (day - earliest) // lapse_days + 1
    found["share_of_periods_missed"] = 1 - (np.diff(edges, axis=0) < 0).sum(axis=0) / windows
    found[f"days_as_a_customer_of_the_last_{spans[-1]}"] = (day - earliest + 1) * scale[spans[-1]]
    if with_spend:
        spend = {span: np.maximum(log.spend(customers, day - span, day), 0) for span in spans[-4:]}
        found |= {f"spend_in_{span}_days": each * scale[span] for span, each in spend.items()}
        found["usual_order_size"] = spend[spans[-1]] / count
    return found
