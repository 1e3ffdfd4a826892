"""What the decision is forecast to bring, beside the other operating points."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.decision.decision import Decision
from analysis.decision.payoff import Payoff
from analysis.decision.points import OperatingPoint, alternatives, operating_points, profit_curve
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.save_rate import anticipated_interval
from analysis.decision.uncertainty import profit_range
from analysis.ranking.draws import Estimate
from analysis.settings import Targets

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Forecast:
    rate: float
    """The share who would leave if nobody acted."""
    prices: Payoff
    """With the list's average for an amount that varies."""
    per_customer: bool
    break_even: float
    points: dict[str, OperatingPoint]
    book: float
    """For lending: the result of approving everyone, which is minus that of declining everyone."""
    on_test: Estimate
    """The profit if the test part alone were the evidence: the independent check."""
    by_its_risks: float
    """The leavers among those acted on, by their risks alone and before the past corrects that."""
    curve: pd.DataFrame
    """Profit against threshold."""
    uplift: Estimate | None
    binds: bool
    """Whether more customers would pay than capacity allows."""
    unprofitable: Plan | None
    """The list that the risks alone would give, where its forecast rules it out."""

    @classmethod
    def of(cls, decision: Decision, targets: Targets) -> Self:
        log.info("Forecasting the profit")
        policy, population = decision.policy, decision.population
        validation, test = decision.comparison.populations
        points = operating_points(alternatives(policy, validation.past, targets), population)
        on_test = replace(population, past=test.past, draws=test.draws)
        payoff = decision.comparison.everyone.payoff
        by_rule, unlimited = (
            e.plan(population) for e in (policy, replace(policy, capacity=np.inf))
        )
        is_sound = by_rule.listed == decision.plan.listed
        return cls(
            rate=population.rate,
            prices=average_prices(population, decision.plan.listed),
            per_customer=payoff.per_customer,
            break_even=payoff.break_even,
            points=points,
            book=-float(population.forecast(population.base).profit),
            on_test=profit_range(on_test, policy.plan(on_test)),
            by_its_risks=float(policy.net(population.expect(decision.plan.listed)).leavers),
            curve=profit_curve(policy, population, [each.listed for each in points.values()]),
            uplift=decision.uplift,
            binds=is_sound and unlimited.totals.contacts > by_rule.totals.contacts,
            unprofitable=None if is_sound else by_rule,
        )

    @property
    def recommended(self) -> OperatingPoint:
        return self.points["recommended"]

    @property
    def controls(self) -> float:
        return self.recommended.listed - self.recommended.contacts

    @property
    def spend(self) -> float:
        """What the contacts and the offers are expected to cost."""
        point = self.recommended
        return self.prices.spend(point.contacts, point.leavers, point.kept)

    @property
    def foreseen_save_rate(self) -> Estimate | None:
        point = self.recommended
        return anticipated_interval(
            point.contacts, self.controls, point.precision, float(self.prices.save_rate)
        )

    def profit_at(self, save_rate: float) -> float:
        """What the list as it stands would earn at another save rate."""
        point = self.recommended
        return point.contacts * replace(self.prices, save_rate=save_rate).gain(point.precision)


def average_prices(population: Population, listed: float) -> Payoff:
    """The payoff with one number for each field: the average that the forecast uses.

    That is over the list, or over everyone if nobody is listed. A value is that of those who are
    kept, and a margin that of those who were no risk, so the plain sum gives the forecast.
    """
    payoff = population.candidates.sample.payoff
    totals = population.forecast(listed or population.candidates.size)
    parts = {
        "value": (totals.saved + payoff.offer * totals.kept, totals.kept),
        "save_rate": (totals.kept, totals.leavers),
        "cost": (totals.cost, totals.contacts),
        "margin": (totals.forgone, totals.contacts - totals.leavers),
    }

    def average(field: str) -> float:
        amount, (total, count) = getattr(payoff, field), parts[field]
        if not np.ndim(amount):
            return float(amount)
        return float(
            total / count
            if count > 1e-9
            else np.mean(getattr(population.past.sample.payoff, field))
        )

    return replace(payoff, **{field: average(field) for field in parts})
