"""The policy, applied to today's customers with the chosen model."""

import logging
import operator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from analysis.checks.drift import Listing
from analysis.customers.customers import Customers, Scored
from analysis.decision.action import Action
from analysis.decision.comparison import Comparison
from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.decision.selection import select
from analysis.models.final import FinalModel
from analysis.models.values import Values
from analysis.ranking.draws import Estimate

MOST_ROWS_TO_TRY = 30_000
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
        (action, comparison), model = action.fitted(comparison), None
        if today:
            log.info("Ranking today's customers")
            name, calibration = comparison.choice.chosen, comparison.chosen.calibration
            model = FinalModel.fit(name, comparison.predicted, calibration, values.assign(today))
        scored = model.today if model else None
        population = _population(comparison, comparison.scored, scored, action, is_barred)
        policy, effects = comparison.policy, list(action.effects.values())
        scaled = [each.scaled(population, policy, n) for n, each in enumerate(effects)]
        if any(map(operator.is_not, scaled, effects, strict=True)):
            action = action.with_effects(scaled)
            population = _population(comparison, comparison.scored, scored, action, is_barred)
        comparison = comparison.priced(action.sample(comparison.scored).payoff)
        action, uplift = action.cross_fitted(population, comparison)
        population = action.doubted(population, values.loss.error if values.loss else 0.0)
        plan = policy.recommend(population)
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
        return self.policy.recommend(self.action.doubted(population)).totals.profit

    @property
    def policy(self) -> Policy:
        return self.comparison.policy

    @property
    def parts(self) -> dict[str, tuple[Population, Plan]]:
        """Each action's."""
        return dict(zip(self.action.effects, self.plan.parts(self.population), strict=True))

    @cached_property
    def rough(self) -> tuple[Population, float]:
        """A population for trying many plans, and the factor that brings its profit to the plan's.

        Sharing out customers takes many passes, so that is done on a sample of a large one.
        """
        if not self.policy.allocates:
            return self.population, 1.0
        thinned = self.population.thinned(MOST_ROWS_TO_TRY)
        profit = self.policy.recommend(thinned).totals.profit
        return thinned, self.plan.totals.profit / profit if profit and self.plan.listed else 1.0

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
        return self._listing(self.population, self.model.today, self.is_barred, period)

    def listing_among(self, others: Scored, period: str) -> Listing:
        """What the policy would do if these customers, scaled to a whole campaign, were today's."""
        sample = self.action.sample(others).scaled_to(self.population.base)
        nobody = np.zeros(len(others.risk), bool)
        return self._listing(self.population.with_today(sample), others, nobody, period)

    def _listing(
        self, population: Population, today: Scored, is_barred: np.ndarray, period: str
    ) -> Listing:
        """A customer whose action changes counts as a change of the list."""
        plan, payoff = self.policy.plan(population), self.action.sample(today).payoff
        rows = select((population, plan), today, payoff, is_barred, period)
        keys = [today.customers.key[each] ^ np.uint64(n) for n, each in enumerate(rows)]
        return Listing(np.concatenate(keys), plan.totals.profit)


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
