"""A plan -> which of today's customers it lists for each action."""

import numpy as np

from analysis.customers.customers import Scored
from analysis.customers.split import rehash
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Plan
from analysis.decision.population import Population


def select(
    planned: tuple[Population, Plan],
    today: Scored,
    payoff: Payoff,
    is_barred: np.ndarray,
    period: str,
) -> list[np.ndarray]:
    """For each action: the rows of those who get it or are held back from it, best first."""
    (population, plan), count = planned, len(today.risk)
    is_taken, left, found = is_barred.copy(), np.ones(count), []
    for (each, part), own in zip(plan.parts(population), payoff.menu, strict=False):
        most, rows = round(part.listed * count / population.base), np.zeros(0, int)
        if plan.shared_out:
            share = each.candidates.shares(part.listed, count)
            rows = _by_lot(today, share / np.maximum(left, 1e-12) * ~is_taken, most, period)
            is_taken[rows], left = True, left - share
        rows = np.append(rows, best_first(today, own, is_taken, most - len(rows), period))
        is_taken[rows] = True
        found.append(_in_order(today, rows, own.priority(today.risk), period))
    return found


def _by_lot(today: Scored, chance: np.ndarray, most: int, period: str) -> np.ndarray:
    """So many rows, each about as often as its chance says (Pareto sampling).

    Nearly every chance is 0 or 1. The rest are of customers who tie at a boundary.
    """
    rows = np.flatnonzero(chance > 0)
    lot, chance = (
        rehash(today.customers.key[rows], "tie", period) / 2.0**64,
        chance[rows].clip(0, 1),
    )
    return rows[np.argsort(lot * (1 - chance) / (chance * (1 - lot) + 1e-300), stable=True)[:most]]


def best_first(
    today: Scored, payoff: Payoff, is_barred: np.ndarray, most: int, period: str
) -> np.ndarray:
    """The rows of the `most` best customers who may be listed and are worth it, best first."""
    if not most:
        return np.zeros(0, int)
    priority = payoff.priority(today.risk)
    paying = np.flatnonzero((priority >= payoff.break_even) & ~is_barred)
    if most < len(paying):
        paying = paying[priority[paying] >= np.partition(priority[paying], -most)[-most]]
    return _in_order(today, paying, priority, period)[:most]


def _in_order(today: Scored, rows: np.ndarray, priority: np.ndarray, period: str) -> np.ndarray:
    """Each period has its own lotteries, so that the same people do not always lose a tie."""
    lot = rehash(today.customers.key[rows], "tie", period)
    return rows[np.lexsort((lot, -today.score[rows], -priority[rows]))]
