"""Each customer's value, measured from the log: the margin that a lapse of theirs would lose."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from analysis.customers.customers import MEASURED_VALUE, Customers, Scored
from analysis.customers.split import has_enough
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.models.lapse_cost import Covariates, LapseCost, Matched, without_giants
from analysis.models.values import Loss, Values
from analysis.ranking.ancova import residual_spread
from analysis.sources.orders.habits import baseline, own_spend
from analysis.sources.orders.log import Log

MOST_WINDOWS = 12
NOISE_GROWTH = 0.75
"""The noise in sales grows with this power of the days: between that of independent days and that
of a lasting difference. It is used only where no scored snapshot has reached its horizon."""


@dataclass(frozen=True)
class Fit:
    day: int
    """No later order was read."""
    past: Customers
    covariates: Covariates
    cost: LapseCost


@dataclass(frozen=True)
class MeasuredValues(Values):
    log: Log
    history: Customers
    margin: float
    lapse_days: int
    horizon: int
    fit: Fit | None = None
    """None while too few lapses have been seen through. Every value is then nothing."""

    @property
    def is_known(self) -> bool:
        return self.fit is not None

    @property
    def loss(self) -> Loss | None:
        if self.fit is None:
            return None
        cost = self.fit.cost
        sales, lost = cost.later.leavers, cost.lost
        error = min(cost.error / lost, 1) if lost else 0
        return Loss(sales + lost, 1 - cost.ratio, sales, self.margin * lost, error, self.horizon)

    def assign(self, customers: Customers) -> Customers:
        """Nobody is worth more than the margin that they brought in over as long a span."""
        if self.fit is None:
            return customers.assign(**{MEASURED_VALUE: 0.0})
        own = own_spend(self.log, *self._places(customers), self.horizon, self.lapse_days)
        lost = self.fit.cost(self.fit.covariates(customers))
        cents = np.floor(100 * self.margin * np.minimum(lost, own) + 1e-6)
        return customers.assign(**{MEASURED_VALUE: cents / 100})

    def as_of(self, day: int) -> Self:
        """From the snapshots whose horizon had passed by that day.

        Both comparisons use the same rows. Where too few of those have an earlier span, later
        snapshots make that comparison.
        """
        history, now = self.history, self.log.calendar.tick(day)
        tick, has_earlier = self._places(history)[1], history.frame["earlier_spend"].notna()
        is_seen = tick + self.horizon <= now
        is_compared = has_earlier.to_numpy() & (tick + self.lapse_days <= now)
        if has_enough(history.outcome[is_seen & is_compared]):
            is_seen = is_compared = is_seen & is_compared
        past, compared = (
            without_giants(history.take(np.flatnonzero(each)[:MOST_TRAINING_ROWS]))
            for each in (is_seen, is_compared)
        )
        if not has_enough(past.outcome):
            return replace(self, fit=None)
        covariates, earlier = Covariates.fit(past), None
        if len(compared):
            sales = compared.frame["earlier_spend"].to_numpy(float)
            earlier = Matched.of(compared, covariates(compared), sales, len(self.log.key))
        cost = self._cost(past, covariates(past), earlier, self.horizon)
        return replace(self, fit=Fit(day, past, covariates, cost) if cost else None)

    def over(self, days: int) -> Values | None:
        if self.fit is None or days < self.lapse_days:
            return None
        values = replace(self, horizon=days).as_of(self.fit.day)
        return values if values.is_known else None

    def by_window(self, listed: Scored) -> dict[int, float]:
        """The loss is measured again up to the end of each window, for the list's customers."""
        if self.fit is None or not len(listed.risk):
            return {}
        fit, step = self.fit, self.lapse_days * -(-self.horizon // (self.lapse_days * MOST_WINDOWS))
        ends = sorted({self.lapse_days, *range(step, self.horizon, step), self.horizon})
        rows, theirs = fit.covariates(fit.past), fit.covariates(listed.customers)
        costs = [*(self._cost(fit.past, rows, fit.cost.earlier, e) for e in ends[:-1]), fit.cost]
        lost = np.array([listed.risk @ each(theirs) if each else 0 for each in costs])
        shares = np.maximum.accumulate(np.minimum(lost / lost[-1], 1)) if lost[-1] else 1
        return dict(zip(ends, np.broadcast_to(shares, len(ends)).tolist(), strict=True))

    def spread(self, past: Scored) -> float | None:
        who, tick = self._places(past.customers)
        days = min(self.horizon, self.log.last - int(tick.min()))
        seen = np.flatnonzero(tick + days <= self.log.last)[:MOST_TRAINING_ROWS]
        who, tick = who[seen], tick[seen]
        known = baseline(self.log, who, tick, self.lapse_days, past.risk[seen])
        spread = residual_spread(self.log.spend(who, tick, tick + days), known)
        return self.margin * spread * (self.horizon / days) ** NOISE_GROWTH

    def _cost(
        self, past: Customers, rows: np.ndarray, earlier: Matched | None, days: int
    ) -> LapseCost | None:
        who, tick = self._places(past)
        later = Matched.of(past, rows, self.log.spend(who, tick, tick + days), len(self.log.key))
        left = past.outcome
        return LapseCost.of(later, earlier, rows[left], past.weight[left]) if later else None

    def _places(self, customers: Customers) -> tuple[np.ndarray, np.ndarray]:
        """Each row's customer and day, as the log numbers them."""
        tick = self.log.calendar.tick(customers.days("date"))
        return customers.frame["number"].to_numpy(np.int64), tick
