"""What a lapse costs in sales, by a matched difference in differences on the scale of ratios.

Leavers are matched with stayers on their recent orders. They were slower buyers than those show, so
the same comparison is made over an earlier span, where the lapse can have had no effect. The ratio
that it finds is taken off what the stayers went on to spend. Each comparison is doubly robust:
stayers are weighted by their odds of lapsing, and a regression removes what difference is left.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from analysis.customers.customers import Customers
from analysis.customers.split import has_enough

LOG_ODDS = (-6, 3)
FLOOR = 0.05
"""No spend counts as less than this quantile, or a few full refunds would flatten every slope."""
TOP = 0.995
"""No value exceeds this quantile of the leavers', since few so large were ever seen to lapse."""
PENALTY = 0.01
FAR, LARGE = 5, 0.99
"""An amount of over this many times that quantile would settle an average alone."""


@dataclass(frozen=True)
class Covariates:
    """The three measures by which customers are alike: spend, orders and the log odds of lapsing.

    None may know of the earlier span, or no gap would show there.
    """

    odds: LogisticRegression
    floor: float

    @classmethod
    def fit(cls, past: Customers) -> Self:
        spend = past.frame["recent_spend"]
        floor = float(spend[spend > 0].quantile(FLOOR)) if spend.any() else 1.0
        odds = LogisticRegression(solver="newton-cholesky")
        return cls(odds.fit(_measures(past, floor), past.outcome, past.weight), floor)

    def __call__(self, customers: Customers) -> np.ndarray:
        rows = _measures(customers, self.floor)
        return np.column_stack([rows[:, :2], np.clip(self.odds.decision_function(rows), *LOG_ODDS)])


def _measures(customers: Customers, floor: float) -> np.ndarray:
    names = ["recent_spend", "recent_orders", "window_orders", "supplied.recency"]
    spend, orders, latest, away = customers.frame[names].to_numpy(float).T
    return np.column_stack(
        [np.log(np.maximum(spend / floor, 1)), np.log(orders), np.log(latest), np.sqrt(away)]
    )


@dataclass(frozen=True)
class Matched:
    """The sales of leavers over one span, against those of the stayers who resemble them."""

    stayers: float
    leavers: float
    influence: np.ndarray
    """Two rows: what each customer, by their number in the log, adds to the error of each mean."""
    expected: PoissonRegressor
    """A stayer's sales, in units of `stayers`."""
    share: PoissonRegressor | None
    """The share of those that a leaver has. None if no leaver has any."""

    @classmethod
    def of(cls, past: Customers, rows: np.ndarray, sales: np.ndarray, size: int) -> Self | None:
        """`rows` are the covariates. None if either group is too small, or no stayer has sales."""
        left, sales = past.outcome, sales.clip(0, _far(sales) or None)
        if not has_enough(left) or not sales[~left].any():
            return None
        weight = past.weight * np.where(left, 1, np.exp(rows[:, -1]))
        weight /= np.bincount(left, weight)[left.astype(int)]
        unit = weight[~left] @ sales[~left]
        expected = _poisson(rows[~left], sales[~left] / unit, weight[~left])
        usual = unit * expected.predict(rows)
        parts = weight * np.array([np.where(left, usual, sales - usual), left * sales])
        stayers, leavers = means = parts.sum(axis=1)
        errors = parts - np.outer(means, weight * left)
        influence = np.array([np.bincount(past.frame["number"], each, size) for each in errors])
        share = None
        if leavers:
            share = _poisson(rows[left], (sales / usual)[left], (weight * usual)[left])
        return cls(float(stayers), float(leavers), influence, expected, share)

    @property
    def ratio(self) -> float:
        return self.leavers / self.stayers

    def shares(self, rows: np.ndarray) -> np.ndarray:
        return np.zeros(len(rows)) if self.share is None else self.share.predict(rows)


@dataclass(frozen=True)
class LapseCost:
    """The sales that a lapse loses over one span after the day of a list."""

    later: Matched
    earlier: Matched | None
    """None if the log has no earlier span to compare, which leaves the plain comparison."""
    scale: float = 1.0
    ceiling: float = np.inf

    @classmethod
    def of(
        cls, later: Matched, earlier: Matched | None, rows: np.ndarray, weight: np.ndarray
    ) -> Self:
        """Scaled so that the leavers, whose covariates and weights these are, average the loss."""
        cost = cls(later, earlier)
        shape = cost(rows)
        ceiling = float(np.quantile(shape, TOP))
        mean = np.average(np.minimum(shape, ceiling), weights=weight)
        # Nobody loses more than their predicted sales.
        return replace(cost, scale=min(cost.lost / (mean or 1), 1), ceiling=ceiling)

    @property
    def ratio(self) -> float:
        """What leavers would have spent, as a share of what the matched stayers did."""
        return min(self.earlier.ratio, 1) if self.earlier else 1

    @property
    def lost(self) -> float:
        """On average over leavers."""
        return max(self.ratio * self.later.stayers - self.later.leavers, 0)

    @property
    def error(self) -> float:
        """The standard error of `lost`, by the delta method and clustered by customer."""
        influence = [self.ratio, -1] @ self.later.influence
        if earlier := self.earlier:
            influence += [-self.ratio, 1] @ earlier.influence * self.later.stayers / earlier.stayers
        return float(np.linalg.norm(influence))

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        """Each customer's loss, from their covariates."""
        before = np.minimum(self.earlier.shares(rows), 1) if self.earlier else 1
        share = np.maximum(before - self.later.shares(rows), 0)
        lost = self.later.stayers * self.later.expected.predict(rows) * share
        return self.scale * np.minimum(lost, self.ceiling)


def without_giants(past: Customers) -> Customers:
    spend = past.frame["recent_spend"].to_numpy()
    return past.take(spend <= _far(spend))


def _far(amounts: np.ndarray) -> float:
    return FAR * float(np.quantile(amounts, LARGE)) if len(amounts) else 0


def _poisson(rows: np.ndarray, amount: np.ndarray, weight: np.ndarray) -> PoissonRegressor:
    return PoissonRegressor(alpha=PENALTY, solver="newton-cholesky").fit(rows, amount, weight)
