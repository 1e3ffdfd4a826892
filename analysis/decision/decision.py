"""The policy, applied to today's customers with the chosen model."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.checks.drift import Listing
from analysis.customers.customers import Customers, Scored
from analysis.customers.split import rehash
from analysis.decision.action import Action
from analysis.decision.comparison import Comparison
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable
from analysis.models.final import FinalModel
from analysis.models.values import Values
from analysis.ranking.draws import Estimate

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Decision:
    comparison: Comparison
    action: Action
    values: Values
    model: FinalModel | None
    """None if there is no file of today's customers. The past then stands in for them."""
    is_barred: np.ndarray
    population: Population
    plan: Plan
    uplift: Estimate | None
    """What ranking with a save rate for each group earns beyond ranking with one for all."""

    @classmethod
    def of(
        cls,
        comparison: Comparison,
        action: Action,
        values: Values,
        today: Customers | None,
        is_barred: np.ndarray,
    ) -> Self:
        """`is_barred` marks those of today's units who may not be listed."""
        effect, comparison = action.effect.fitted(comparison)
        action, model = replace(action, effect=effect), None
        if today:
            log.info("Ranking today's customers")
            name, calibration = comparison.choice.chosen, comparison.chosen.calibration
            model = FinalModel.fit(name, comparison.predicted, calibration, values.assign(today))
        scored = model.today if model else None
        population = _population(comparison, comparison.scored, scored, action, is_barred)
        if (effect := effect.scaled(population, comparison.policy)) is not action.effect:
            action = replace(action, effect=effect)
            population = _population(comparison, comparison.scored, scored, action, is_barred)
        comparison = comparison.priced(action.sample(comparison.scored).payoff)
        payoff = action.payoff(comparison.units.history)
        effect, uplift = effect.cross_fitted(population, comparison, payoff)
        error = values.loss.error if values.loss else 0.0
        population = effect.adjusted(replace(population, relative_error=(error, error)))
        plan, action = comparison.policy.recommend(population), replace(action, effect=effect)
        return cls(comparison, action, values, model, is_barred, population, plan, uplift)

    def profit_with(self, values: Values) -> float:
        """What the policy would earn if the same customers had these values."""

        def valued(scored: Scored) -> Scored:
            return replace(scored, customers=values.assign(scored.customers))

        past, today = (
            valued(self.comparison.scored),
            valued(self.model.today) if self.model else None,
        )
        population = _population(self.comparison, past, today, self.action, self.is_barred)
        return self.policy.recommend(self.action.effect.adjusted(population)).totals.profit

    @property
    def policy(self) -> Policy:
        return self.comparison.policy

    def risks(self) -> pd.DataFrame | None:
        """A row for each of today's units, barred or not, with the riskiest first."""
        if self.model is None:
            return None
        today = self.model.today
        columns = {"risk": today.risk, "value": self.action.payoff(today.customers).value}
        table = pd.DataFrame({"id": today.customers.ids, **columns})
        table = table.join(today.customers.frame.filter(["person"]))
        return table.sort_values("risk", ascending=False, kind="stable", ignore_index=True)

    def listing(self, period: str) -> Listing:
        """The rule's list, even where its forecast is a loss."""
        assert self.model is not None
        plan = self.policy.plan(self.population)
        today, most = self.model.today, round(plan.listed)
        rows = best_first(today, self.action.sample(today).payoff, self.is_barred, most, period)
        return Listing(today.customers.key[rows], plan.totals.profit)

    def listing_among(self, others: Scored, period: str) -> Listing:
        """What the policy would do if these customers, scaled to a whole campaign, were today's."""
        base, count = self.population.base, len(others.risk)
        sample = self.action.sample(others).scaled_to(base)
        plan = self.policy.plan(replace(self.population, current=GainsTable(sample), barred=None))
        most = round(plan.listed * count / base)
        rows = best_first(others, sample.payoff, np.zeros(count, bool), most, period)
        return Listing(others.customers.key[rows], plan.totals.profit)


def _population(
    comparison: Comparison,
    past: Scored,
    today: Scored | None,
    action: Action,
    is_barred: np.ndarray,
) -> Population:
    population = replace(comparison.everyone, payoff=action.sample(past).payoff).population(
        past.risk
    )
    return population.with_today(action.sample(today), is_barred) if today else population


def best_first(
    today: Scored, payoff: Payoff, is_barred: np.ndarray, most: int, period: str
) -> np.ndarray:
    """The rows of the `most` best customers who may be listed and are worth it, best first."""
    priority = payoff.priority(today.risk)
    paying = np.flatnonzero((priority >= payoff.break_even) & ~is_barred)
    if 0 < most < len(paying):
        paying = paying[priority[paying] >= np.partition(priority[paying], -most)[-most]]
    # Each period has its own lotteries, so that the same people do not always lose a tie.
    lot = rehash(today.customers.key[paying], "tie", period)
    return paying[np.lexsort((lot, -today.score[paying], -priority[paying]))][:most]
