"""A history with extra leavers mixed in -> weights under which it is a fair sample."""

from dataclasses import replace

import numpy as np

from analysis.customers.customers import Customers
from analysis.customers.split import split
from analysis.errors import InputError

BALANCED = 0.01
"""A rate this close to a half is more likely to have been made so than to be real."""


def at_true_rate(
    where: str, history: Customers, true_rate: float | None, by_person: bool
) -> Customers:
    """Validation and test are weighted apart, so that each has exactly the true rate."""
    counted = history.one_row_each() if by_person else history
    if true_rate is None:
        if abs(counted.rate - 0.5) <= BALANCED + 1e-9:
            raise InputError(
                where,
                f"{counted.rate:.1%} have the outcome, as in a file that was balanced for "
                "training. Such a file overstates every profit",
                "Set data.true_rate to the share of all customers who have it, even if it is 50%.",
            )
        return history
    weight = np.concatenate(
        [
            np.where(part.outcome, true_rate / part.rate, (1 - true_rate) / (1 - part.rate))
            for part in split(counted)
        ]
    )
    return replace(history, weight=weight[history.person] if by_person else weight)
