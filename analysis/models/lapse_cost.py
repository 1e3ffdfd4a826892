"""What a lapse costs: the margin that similar customers brought in, less what the leavers did.

It is a doubly robust estimate of the average effect on the treated, where lapsing is the treatment,
and no experiment. Stayers are weighted by their odds of lapsing, so that they resemble the leavers,
and a regression removes what difference is left.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from analysis.customers.customers import MEASURED_VALUE, Customers
from analysis.customers.split import has_enough
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.models.preparation import Preparation
from analysis.models.values import Loss, Values

LOG_ODDS = (-6, 3)
FLOOR = 0.05
TOP = 0.995
"""No value exceeds this quantile of the leavers', since few so large were ever seen to lapse."""
PENALTY = 0.01
FAR, LARGE = 5, 0.99
"""A customer who spends over this many times that quantile would settle the average alone."""


@dataclass(frozen=True)
class Covariates:
    """The three measures by which customers are alike: spend, orders and the log odds of lapsing.

    With more, a regression on a short log runs wild for a customer who is unlike any in it.
    """

    preparation: Preparation
    odds: LogisticRegression
    floor: float
    """Added to spend, so that a refund of everything is not infinitely little."""

    @classmethod
    def fit(cls, past: Customers) -> Self:
        preparation = Preparation.fit(past)
        odds = LogisticRegression(solver="newton-cholesky")
        odds.fit(preparation(past.features), past.outcome, past.weight)
        return cls(preparation, odds, FLOOR * float(past.frame["usual_spend"].median()) or 1)

    def __call__(self, customers: Customers) -> np.ndarray:
        batches = np.array_split(customers.features, len(customers) // MOST_TRAINING_ROWS + 1)
        odds = np.concatenate([self.odds.decision_function(self.preparation(e)) for e in batches])
        spend, orders = customers.frame[["usual_spend", "usual_orders"]].to_numpy(float).T
        sizes = np.log1p(spend / self.floor), np.log(orders)
        return np.column_stack([*sizes, np.clip(odds, *LOG_ODDS)])


@dataclass(frozen=True)
class LapseCost:
    loss: Loss
    covariates: Covariates
    spend: PoissonRegressor
    """A customer's sales if they do not lapse, in units of the average."""
    recovered: PoissonRegressor | None
    """The share of those that a leaver still brings. None if no leaver came back."""
    scale: float = 1.0
    ceiling: float = np.inf

    @classmethod
    def measure(cls, history: Customers, day: int, margin: float) -> Self | None:
        """From the snapshots whose horizon had passed by that day. None if they are too few."""
        seen = np.flatnonzero(history.days("horizon") <= day)[:MOST_TRAINING_ROWS]
        past = history.take(seen)
        if not len(past):
            return None
        most = FAR * past.frame[["usual_spend", "later_spend"]].quantile(LARGE).astype(float)
        past = past.take((past.frame["usual_spend"] <= most["usual_spend"]).to_numpy())
        left = past.outcome
        sales = past.frame["later_spend"].to_numpy(float).clip(0, most["later_spend"] or None)
        if not has_enough(left) or not sales[~left].any():
            return None
        covariates = Covariates.fit(past)
        rows = covariates(past)
        weight = past.weight * np.where(left, 1, np.exp(rows[:, -1]))
        weight[~left] *= weight[left].sum() / weight[~left].sum()
        unit = np.average(sales[~left], weights=weight[~left])
        spend = _poisson(rows[~left], sales[~left] / unit, weight[~left])
        usual = spend.predict(rows)
        residual = weight * (sales - unit * usual) * np.where(left, -1, 1)
        lost = max(residual.sum() / weight[left].sum(), 0)
        # The standard error is clustered by customer, since one may be in many snapshots.
        clustered = np.linalg.norm(np.bincount(past.person, residual - lost * weight * left))
        error = min(clustered / weight[left].sum() / lost, 1) if lost else 0
        actual, recovered = float(np.average(sales[left], weights=weight[left])), None
        if actual:
            recovered = _poisson(rows[left], (sales / unit / usual)[left], (weight * usual)[left])
        loss = Loss(actual + lost, actual, margin * lost, float(error))
        fitted = cls(loss, covariates, spend, recovered)
        shape = fitted._lost(rows[left])
        ceiling = float(np.quantile(shape, TOP))
        mean = np.average(np.minimum(shape, ceiling), weights=weight[left])
        # Values are scaled to the mean loss, but nobody loses more than their predicted sales.
        return replace(fitted, scale=min(lost / (mean or 1), unit) * margin, ceiling=ceiling)

    def __call__(self, customers: Customers) -> np.ndarray:
        lost = self._lost(self.covariates(customers))
        return (self.scale * np.minimum(lost, self.ceiling)).round(2)

    def _lost(self, rows: np.ndarray) -> np.ndarray:
        back = 0 if self.recovered is None else self.recovered.predict(rows)
        return self.spend.predict(rows) * np.maximum(1 - back, 0)


@dataclass(frozen=True)
class MeasuredValues(Values):
    history: Customers
    margin: float
    cost: LapseCost | None = None
    """None while too few lapses have been seen through. Every value is then nothing."""

    @property
    def is_known(self) -> bool:
        return self.cost is not None

    @property
    def loss(self) -> Loss | None:
        return self.cost.loss if self.cost else None

    def assign(self, customers: Customers) -> Customers:
        return customers.assign(**{MEASURED_VALUE: self.cost(customers) if self.cost else 0.0})

    def as_of(self, day: int) -> Values:
        return replace(self, cost=LapseCost.measure(self.history, day, self.margin))


def _poisson(rows: np.ndarray, amount: np.ndarray, weight: np.ndarray) -> PoissonRegressor:
    return PoissonRegressor(alpha=PENALTY, solver="newton-cholesky").fit(rows, amount, weight)
