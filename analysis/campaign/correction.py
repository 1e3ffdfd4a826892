"""Undo our own calls, so that they do not spoil the next model.

A called customer who was kept looks loyal, just where the ranking matters most. If calls keep a
share s, each called leaver stands for 1 / (1 - s) would-be leavers. The called stayers give up
that much weight, most of it from those whose risk was highest.
"""

from dataclasses import dataclass

import numpy as np

from analysis.customers.customers import Customers
from analysis.decision.save_rate import Z
from analysis.ranking.draws import Estimate

LEAST_WEIGHT = 1e-3


@dataclass(frozen=True)
class Correction:
    called: int
    save_rate: float
    measured: bool
    """False when no control group has measured the rate, and the assumed one is used."""
    not_undone: tuple[str, ...]
    """Earlier periods with calls, whose folders `previous` does not name."""


def correct(
    history: Customers,
    rows: np.ndarray,
    risk: np.ndarray,
    save_rate: float,
    measured: Estimate | None,
) -> Customers:
    """The history with new weights, and a column `weight_error` for how sure they are.

    `rows` are those who were called, and `risk` is what the list gave them.
    """
    save_rate, left = min(save_rate, 1 - LEAST_WEIGHT), history.outcome[rows]
    weight = history.weight.copy()
    if left.any() and not left.all():
        would_have_left = min(left.sum() / (1 - save_rate), len(left))
        loyal = (1 - risk[~left]) / (1 - risk[~left] + max(save_rate, 0) * risk[~left])
        weight[rows[left]] *= would_have_left / left.sum()
        weight[rows[~left]] *= np.maximum(
            loyal * (len(left) - would_have_left) / loyal.sum(), LEAST_WEIGHT
        )
    # The standard error of the logarithm of a leaver's weight.
    error = np.array(history.frame.get("weight_error", np.zeros(len(history))))
    if measured and measured.high < 1:
        error[rows] = np.log((1 - measured.low) / (1 - measured.high)) / (2 * Z)
    return history.assign(weight=weight, weight_error=error)
