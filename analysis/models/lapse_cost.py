"""What a lapse costs: the margin that similar customers brought in, less what the leavers did.

It is a comparison, and no experiment. Stayers are weighted by their odds of lapsing, so that they
resemble the leavers, and a regression removes what difference is left (a doubly robust estimate).
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from analysis.customers.customers import SUPPLIED, Customers
from analysis.customers.periods import has_enough
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.models.preparation import Preparation
from analysis.orders.loss import Loss
from analysis.settings import LAPSE_COST

MOST_ODDS = 20
TOP = 0.995
"""No value exceeds this quantile of the leavers', since few so large were ever seen to lapse."""
PENALTY = 1e-3


@dataclass(frozen=True)
class LapseCost:
    loss: Loss
    preparation: Preparation
    odds: LogisticRegression
    spend: PoissonRegressor
    """A customer's sales if they do not lapse, in units of the average."""
    recovered: PoissonRegressor | None
    """The share of those that a leaver still brings. None if no leaver came back."""
    scale: float = 1.0
    ceiling: float = np.inf

    @classmethod
    def measure(cls, history: Customers, day: int, horizon: int, margin: float) -> Self | None:
        """From the snapshots whose horizon had passed by that day. None if they are too few."""
        seen = np.flatnonzero(history.days("date") + horizon <= day)[:MOST_TRAINING_ROWS]
        past = history.take(seen)
        left, sales = past.outcome, np.maximum(past.frame["later_spend"].to_numpy(float), 0)
        if not has_enough(left) or not sales[~left].any():
            return None
        preparation = Preparation.fit(past)
        rows = preparation(past.features)
        odds = LogisticRegression(solver="newton-cholesky").fit(rows, left, past.weight)
        log_odds = odds.decision_function(rows)
        weight = past.weight * np.where(left, 1, np.exp(np.minimum(log_odds, np.log(MOST_ODDS))))
        weight[~left] *= weight[left].sum() / weight[~left].sum()
        unit = np.average(sales[~left], weights=weight[~left])
        spend = _poisson(rows[~left], sales[~left] / unit, weight[~left])
        usual = spend.predict(rows)
        surplus = weight * (sales - unit * usual) * np.where(left, -1, 1)
        lost = max(surplus.sum() / weight[left].sum(), 0)
        # A customer who is in many snapshots counts once.
        spread = np.linalg.norm(np.bincount(past.person, surplus - lost * weight * left))
        actual = float(np.average(sales[left], weights=weight[left]))
        error = min(spread / weight[left].sum() / lost, 1) if lost else 0
        recovered = None
        if actual:
            sizes = np.column_stack([np.log(usual), log_odds])
            recovered = _poisson(sizes[left], (sales / unit / usual)[left], (weight * usual)[left])
        loss = Loss(actual + lost, actual, margin * lost, float(error))
        fitted = cls(loss, preparation, odds, spend, recovered)
        shape = fitted._lost(rows[left])
        ceiling = float(np.quantile(shape, TOP))
        mean = np.average(np.minimum(shape, ceiling), weights=weight[left])
        return replace(fitted, scale=min(lost / (mean or 1), unit) * margin, ceiling=ceiling)

    def __call__(self, customers: Customers) -> np.ndarray:
        batches = np.array_split(customers.features, len(customers) // MOST_TRAINING_ROWS + 1)
        lost = np.concatenate([self._lost(self.preparation(each)) for each in batches])
        return (self.scale * np.minimum(lost, self.ceiling)).round(2)

    def _lost(self, rows: np.ndarray) -> np.ndarray:
        usual = self.spend.predict(rows)
        if self.recovered is None:
            return usual
        sizes = np.column_stack([np.log(usual), self.odds.decision_function(rows)])
        return usual * np.maximum(1 - self.recovered.predict(sizes), 0)


def valued(customers: Customers, cost: LapseCost | None) -> Customers:
    """With each one's value. While no cost is known, it is nothing."""
    return customers.assign(**{SUPPLIED + LAPSE_COST: cost(customers) if cost else 0.0})


def _poisson(rows: np.ndarray, amount: np.ndarray, weight: np.ndarray) -> PoissonRegressor:
    return PoissonRegressor(alpha=PENALTY, solver="newton-cholesky").fit(rows, amount, weight)
