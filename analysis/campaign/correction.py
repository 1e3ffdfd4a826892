"""Undo our own calls, so that they do not spoil the next model.

A called customer who was kept looks loyal, just where the ranking matters most. If calls keep a
share s, each called leaver stands for 1 / (1 - s) would-be leavers. The called stayers give up
that much weight, most of it from those whose risk was highest.
"""

from dataclasses import dataclass

import numpy as np

from analysis.campaign.follow_up import Joined
from analysis.campaign.save_rate import Z
from analysis.customers.customers import Customers

LEAST_WEIGHT = 1e-3


@dataclass(frozen=True)
class Correction:
    called: int
    save_rate: float
    measured: bool
    """False when no control group has measured the rate, and the assumed one is used."""


def correct(history: Customers, joined: Joined) -> tuple[Customers, Correction]:
    """The history with new weights, and a column `weight_error` for how sure they are."""
    measured = joined.save_rate
    save_rate = min(measured.value if measured else joined.previous.save_rate, 1 - LEAST_WEIGHT)
    left = history.outcome[joined.rows]
    weight = history.weight.copy()
    if left.any() and not left.all():
        would_have_left = min(left.sum() / (1 - save_rate), len(left))
        risk = joined.risk[~left]
        loyal = (1 - risk) / (1 - risk + max(save_rate, 0) * risk)
        weight[joined.rows[left]] *= would_have_left / left.sum()
        weight[joined.rows[~left]] *= np.maximum(
            loyal * (len(left) - would_have_left) / loyal.sum(), LEAST_WEIGHT
        )
    error = np.zeros(len(history))  # the standard error of the logarithm of a leaver's weight
    if measured and measured.high < 1:
        error[joined.rows] = np.log((1 - measured.low) / (1 - measured.high)) / (2 * Z)
    correction = Correction(len(left), save_rate, measured is not None)
    return history.assign(weight=weight, weight_error=error), correction
