"""The rule for whom to act on. Every count and sum of money in a study comes through it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from analysis.decision.population import Population, Totals
from analysis.settings import Settings


@dataclass(frozen=True)
class Plan:
    """A policy's list, and what it is forecast to bring, net of the control group."""

    listed: float
    """Those who are acted on and the control group, together."""
    threshold: float
    """The priority from which customers are listed. Infinite means nobody."""
    totals: Totals

    @property
    def controls(self) -> float:
        return self.listed - self.totals.contacts


@dataclass(frozen=True)
class Policy:
    """List from the top of the ranking, down to a threshold and within capacity.

    A share of the list is held back at random. The list is made longer to match, so that capacity
    is still used.

    >>> policy = Policy(capacity=600, control_share=0.1)
    >>> policy.room, float(policy.contacts(667)), float(policy.contacts(100))
    (667.0, 600.0, 90.0)
    """

    capacity: float = np.inf
    control_share: float = 0.0
    threshold: float | None = None
    """None stops where acting stops paying. Minus infinity fills capacity regardless."""

    @classmethod
    def of(cls, settings: Settings) -> Policy:
        capacity = settings.economics.capacity
        return cls(np.inf if capacity is None else capacity, settings.control_share)

    @property
    def room(self) -> float:
        """The longest list whose contacts fit capacity."""
        return float(np.floor(self.capacity / (1 - self.control_share) + 0.5))

    def contacts(self, listed: Any) -> Any:
        """How many of a list are acted on."""
        controls = np.floor(listed * self.control_share + 0.5)
        return np.where(
            listed >= self.room, self.capacity, np.clip(listed - controls, 0, self.capacity)
        )

    def net(self, totals: Totals) -> Totals:
        """A whole list's totals, less the control group's share of them."""
        listed = totals.contacts
        return totals * (self.contacts(listed) / np.where(listed > 0, listed, 1))

    def length(self, population: Population) -> float:
        """How many are listed, the control group among them."""
        return min(round(population.candidates.count_from(self._floor(population)), 6), self.room)

    def plan(self, population: Population) -> Plan:
        table = population.candidates
        floor = self._floor(population)
        listed = self.length(population)
        is_full = listed >= self.room or floor == -np.inf
        threshold = max(floor, float(table.priority_at(listed))) if is_full else floor
        threshold = threshold if listed else np.inf
        totals = self.net(population.forecast(listed))
        return Plan(
            listed, threshold, Totals(*(round(float(each), 9) for each in vars(totals).values()))
        )

    def recommend(self, population: Population) -> Plan:
        """The plan, or a list of nobody if the rule's own list is not forecast to earn anything.

        A model is judged by `plan`: on past outcomes, this would hide its losses by hindsight.
        """
        plan = self.plan(population)
        if self.threshold is None and plan.listed and plan.totals.profit <= 0:
            return replace(self, threshold=np.inf).plan(population)
        return plan

    def _floor(self, population: Population) -> float:
        break_even = population.candidates.sample.payoff.break_even
        return break_even if self.threshold is None else self.threshold
