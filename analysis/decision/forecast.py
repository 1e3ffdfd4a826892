"""What the decision is forecast to bring, beside the other operating points."""

import logging
from dataclasses import dataclass, replace
from typing import Any, Self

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
class ActionForecast:
    """One action's part of the plan."""

    point: OperatingPoint
    prices: Payoff
    """With its list's average for an amount that varies."""
    spend: float
    """What its contacts and its offers are expected to cost."""

    @classmethod
    def of(cls, population: Population, plan: Plan) -> Self:
        point = OperatingPoint.of_plan(population, plan)
        return cls(point, average_prices(population, plan.listed), plan.spend)

    def profit_at(self, save_rate: float) -> float:
        """What its list as it stands would earn at another save rate."""
        gain = replace(self.prices, save_rate=save_rate).gain(self.point.precision)
        return self.point.contacts * gain


@dataclass(frozen=True)
class Forecast:
    rate: float
    """The share who would leave if nobody acted."""
    actions: dict[str, ActionForecast]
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
        others = alternatives(policy, validation.past, targets)
        del others["recommended"]
        points = {"recommended": OperatingPoint.of_plan(population, decision.plan)}
        points |= operating_points(others, population)
        on_test = replace(population, past=test.past, draws=test.draws)
        payoff = decision.comparison.everyone.payoff
        by_rule, unlimited = (e.plan(population) for e in (policy, policy.unlimited))
        is_sound = by_rule.listed == decision.plan.listed
        return cls(
            rate=population.rate,
            actions={name: ActionForecast.of(*each) for name, each in decision.parts.items()},
            per_customer=payoff.per_customer,
            break_even=payoff.break_even,
            points=points,
            book=-float(population.forecast(population.base).profit),
            on_test=profit_range(on_test, policy.plan(on_test)),
            by_its_risks=sum(
                float(each.expect(part.listed).leavers) * part.share_contacted
                for each, part in decision.parts.values()
            ),
            curve=profit_curve(policy, population, [each.listed for each in points.values()]),
            uplift=decision.uplift,
            binds=is_sound
            and not policy.allocates
            and unlimited.totals.contacts > by_rule.totals.contacts,
            unprofitable=None if is_sound else by_rule.without_customers(),
        )

    @property
    def recommended(self) -> OperatingPoint:
        return self.points["recommended"]

    @property
    def first(self) -> ActionForecast:
        return next(iter(self.actions.values()))

    @property
    def prices(self) -> Payoff:
        return self.first.prices

    @property
    def value(self) -> float:
        """That of a customer who is kept, on average over the actions."""
        values, kept = zip(
            *((e.prices.value, e.point.kept) for e in self.actions.values()), strict=True
        )
        is_uniform = len(set(values)) == 1 or sum(kept) <= 0
        return float(values[0] if is_uniform else np.average(values, weights=kept))

    @property
    def controls(self) -> float:
        return self.recommended.listed - self.recommended.contacts

    @property
    def spend(self) -> float:
        """What the contacts and the offers are expected to cost."""
        return sum(each.spend for each in self.actions.values())

    @property
    def foreseen_save_rate(self) -> Estimate | None:
        point = self.recommended
        return anticipated_interval(
            point.contacts, self.controls, point.precision, float(self.prices.save_rate)
        )


def average_prices(population: Population, listed: float) -> Payoff:
    """The payoff with one number for each field: the average that the forecast uses.

    That is over the list, or over everyone if nobody is listed. A value is that of those who are
    kept, and a margin that of those who were no risk, so the plain sum gives the forecast.
    """
    payoff = population.candidates.sample.payoff.menu[0]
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
            return float(amount) * (population.optimism_correction if field == "save_rate" else 1)
        return float(
            total / count
            if count > 1e-9
            else np.mean(getattr(population.past.sample.payoff, field))
        )

    averages: dict[str, Any] = {field: average(field) for field in parts}
    return replace(payoff, **averages)
