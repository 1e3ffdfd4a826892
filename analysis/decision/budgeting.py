"""Where a budget or several actions shape the plan: each action alone, and other budgets."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.decision.decision import Decision
from analysis.decision.points import OperatingPoint
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.uncertainty import difference_range
from analysis.ranking.draws import Estimate

MORE = 1.25
STEPS = 24


@dataclass(frozen=True)
class Alternative:
    """Another plan, and what it earns beyond the recommended one."""

    contacts: float
    profit: float
    difference: Estimate
    spend: float

    @classmethod
    def of(cls, theirs: tuple[Population, Plan], ours: tuple[Population, Plan]) -> Self:
        plan = theirs[1]
        difference = difference_range(theirs, ours)
        return cls(plan.totals.contacts, plan.totals.profit, difference, plan.spend)

    @property
    def shortfall(self) -> Estimate:
        """What the recommended plan earns beyond this one."""
        return Estimate(-self.difference.value, -self.difference.high, -self.difference.low)


@dataclass(frozen=True)
class Budgeting:
    alone: dict[str, tuple[OperatingPoint, Alternative]]
    """Each action, if it had the whole budget to itself."""
    more: Alternative | None
    """With a quarter more. None if the budget does not bind."""
    per_unit: float
    """What that earns for each further unit of money that it spends."""
    curve: pd.DataFrame
    """For each budget: the plan's `spend` and `profit`, and under `contacts.NAME` each action's."""

    @classmethod
    def of(cls, decision: Decision) -> Self | None:
        policy, population = decision.policy, decision.population
        if not policy.allocates:
            return None
        ours, alone = (population, decision.plan), {}
        for number, name in enumerate(decision.parts):
            theirs = population, policy.only(number).recommend(population)
            alone[name] = OperatingPoint.of_plan(*theirs), Alternative.of(theirs, ours)
        free = replace(policy, budget=np.inf).recommend(population)
        more, per_unit = None, 0.0
        if free.spend > policy.budget:
            larger = replace(policy, budget=MORE * policy.budget).recommend(population)
            more = Alternative.of((population, larger), ours)
            extra = larger.spend - decision.plan.spend
            per_unit = more.difference.value / extra if extra > 0 else 0.0
        return cls(alone, more, per_unit, _curve(decision, free))

    @property
    def best_alone(self) -> tuple[str, tuple[OperatingPoint, Alternative]]:
        return max(self.alone.items(), key=lambda each: each[1][1].profit)


def _curve(decision: Decision, free: Plan) -> pd.DataFrame:
    """From no budget up to what the policy would spend with no limit, or three times the budget."""
    policy, (rough, factor) = decision.policy, decision.rough
    most = min(free.spend, 3 * policy.budget or np.inf)
    steps = np.linspace(0, 1, STEPS + 1) ** 1.5 * most
    budgets = {float(f"{each:.2g}") for each in steps} - {policy.budget}

    def row(population: Population, plan: Plan, factor: float = 1.0) -> dict[str, float]:
        parts = zip(decision.parts, plan.parts(population), strict=True)
        contacts = {f"contacts.{name}": part.totals.contacts for name, (_, part) in parts}
        return {"spend": plan.spend, "profit": plan.totals.profit * factor} | contacts

    rows = {
        each: row(rough, replace(policy, budget=each).recommend(rough), factor)
        for each in budgets
        if each < free.spend
    }
    if most == free.spend:
        rows[float(np.ceil(free.spend))] = row(decision.population, free)
    if policy.budget < np.inf:
        rows[policy.budget] = row(decision.population, decision.plan)
    return pd.DataFrame.from_dict(rows, orient="index").sort_index().rename_axis("budget")
