"""A history with extra leavers mixed in -> weights under which it is a fair sample."""

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.customers.split import is_test
from analysis.errors import InputError

BALANCED = 0.01
"""A rate this close to a half is more likely to have been made so than to be real."""
COPIED = 1 / 3
MOST_ROWS = 500_000


def at_true_rate(where: str, history: Customers, true_rate: float | None) -> Customers:
    """Validation and test are weighted apart, so that each has exactly the true rate."""
    counted = history.units()
    if true_rate is None:
        if abs(counted.rate - 0.5) <= BALANCED + 1e-9 and not history.is_experiment:
            raise InputError(
                where,
                f"{counted.rate:.1%} have the outcome, as in a file that was balanced for "
                "training. Such a file overstates every profit",
                "Set data.true_rate to the share of all customers who have it, even if it is 50%.",
            )
        if _leavers_are_copied(counted):
            raise InputError(
                where,
                "most rows with the outcome are copies of each other, and hardly any others are. "
                "Such a file overstates every profit",
                "Export each customer once. If these are different people, give their real share "
                "in data.true_rate.",
            )
        return history
    left, part = counted.outcome, is_test(counted).astype(int)
    rate = (np.bincount(part, left) / np.bincount(part))[part]
    weight = np.where(left, true_rate / rate, (1 - true_rate) / (1 - rate))
    return history.assign(weight=history.per_row(weight))


def _leavers_are_copied(history: Customers) -> bool:
    if not history.columns:
        return False
    rows = pd.util.hash_pandas_object(pd.DataFrame(history.features[:MOST_ROWS]), index=False)
    is_copy, left = rows.duplicated().to_numpy(), history.outcome[:MOST_ROWS]
    return bool(is_copy[left].mean() > COPIED and is_copy[~left].mean() < COPIED / 20)
