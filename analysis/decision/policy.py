"""The rule for whom to act on. Every count and sum of money in a study comes through it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from analysis.decision.allocation import Allocation, Allocator
from analysis.decision.population import Population, Totals
from analysis.settings import Settings

GROWTH = 1.5
"""Each further cut of the budget is this many times as bold, so that the search ends."""


@dataclass(frozen=True)
class Plan:
    """A policy's list, and what it is forecast to bring, net of the control group."""

    listed: float
    """Those who are acted on and the control group, together."""
    threshold: float
    """The priority from which customers are listed. Infinite means nobody, or several actions."""
    totals: Totals
    spend: float = 0.0
    shared_out: tuple[tuple[Population, Plan], ...] = ()
    """Where customers were shared out: each action's own population and plan."""
    surcharge: float | None = None
    """For such a part: the gain that one more customer must promise to get its action."""

    @property
    def controls(self) -> float:
        return self.listed - self.totals.contacts

    @property
    def share_contacted(self) -> float:
        return self.totals.contacts / (self.listed or 1)

    def parts(self, population: Population) -> tuple[tuple[Population, Plan], ...]:
        """For each action: a population, and the plan that lists its top."""
        return self.shared_out or ((population, self),)

    def without_customers(self) -> Plan:
        return replace(self, shared_out=())


@dataclass(frozen=True)
class Policy:
    """Give each customer the action that earns most, or none, within the budget and each capacity.

    With one action and money to spare, that is to list from the top of the ranking, down to a
    threshold. A share of each action's list is held back at random. The list is made longer to
    match, so that capacity is still used.

    >>> policy = Policy(capacity=600, control_share=0.1)
    >>> policy.room, float(policy.contacts(667)), float(policy.contacts(100))
    (667.0, 600.0, 90.0)
    """

    capacity: float = np.inf
    control_share: float = 0.0
    threshold: float | None = None
    """None stops where acting stops paying. Minus infinity fills capacity regardless. A threshold
    is for the first action alone, whatever it spends."""
    budget: float = np.inf
    others: tuple[float, ...] = ()
    """The capacity of each further action."""

    @classmethod
    def of(cls, settings: Settings) -> Policy:
        limits = [
            settings.economics.budget,
            *(e.prices.capacity for e in settings.actions.values()),
        ]
        budget, capacity, *others = (np.inf if each is None else each for each in limits)
        return cls(capacity, settings.control_share, None, budget, tuple(others))

    @property
    def capacities(self) -> tuple[float, ...]:
        return self.capacity, *self.others

    @property
    def allocates(self) -> bool:
        """Whether a ranking alone may not settle the list."""
        return self.threshold is None and (bool(self.others) or self.budget < np.inf)

    @property
    def unlimited(self) -> Policy:
        """The first action alone, with no ceiling and no budget."""
        return Policy(control_share=self.control_share)

    def of_action(self, action: int) -> Policy:
        """For a population of that action alone."""
        return replace(self, capacity=self.capacities[action], others=())

    def with_capacities(self, changed: Mapping[int, float]) -> Policy:
        first, *others = (changed.get(n, each) for n, each in enumerate(self.capacities))
        return replace(self, capacity=first, others=tuple(others))

    def only(self, action: int) -> Policy:
        """With every other action closed."""
        return self.with_capacities({n: 0 for n in range(len(self.capacities)) if n != action})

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
        return self.plan(population).listed if self.allocates else self._length(population)

    def plan(self, population: Population) -> Plan:
        if self.allocates and self.others:
            return self._shared_out(population)
        plan = self._from_the_top(population)
        if self.allocates and not self._affords(self._dearer_spend(population, plan)):
            return self._shared_out(population)
        return plan

    def recommend(self, population: Population) -> Plan:
        """The plan, without any action whose list is not forecast to earn anything.

        A model is judged by `plan`: on past outcomes, this would hide its losses by hindsight.
        """
        plan = self.plan(population)
        parts = enumerate(each for _, each in plan.parts(population))
        losing = {n: each.totals.profit for n, each in parts if each.listed}
        if self.threshold is None and losing and min(losing.values()) <= 0:
            return self.with_capacities({min(losing, key=losing.__getitem__): 0}).recommend(
                population
            )
        return plan

    def _length(self, population: Population) -> float:
        return min(round(population.candidates.count_from(self._floor(population)), 6), self.room)

    def _from_the_top(self, population: Population) -> Plan:
        floor, listed = self._floor(population), self._length(population)
        is_full = listed >= self.room or floor == -np.inf
        last = float(population.candidates.priority_at(listed))
        return self._priced(population, listed, max(floor, last) if is_full else floor)

    def _priced(self, population: Population, listed: float, threshold: float) -> Plan:
        net = self.net(population.forecast(listed))
        totals = Totals(*(round(float(each), 9) for each in vars(net).values()))
        return Plan(listed, threshold if listed else np.inf, totals, _spend(population, totals))

    def _affords(self, spend: float) -> bool:
        return spend <= self.budget * (1 + 1e-9)  # sums of cents are not exact

    def _dearer_spend(self, population: Population, plan: Plan) -> float:
        """By the forecast or by the list's own risks, whichever is dearer."""
        by_risks = _spend(population, self.net(population.expect(plan.listed)))
        return max(plan.spend, by_risks)

    def _shared_out(self, population: Population) -> Plan:
        """The knapsack's budget is cut for as long as rounding or the forecast would overspend."""
        policies = [self.of_action(n) for n in range(len(self.capacities))]
        allocator = Allocator(population, np.array([e.room for e in policies]), not self.budget)
        called = 1 - self.control_share
        # Whole controls may take up to half a customer more than their share.
        spare = allocator.cheapest / 2 if self.budget and self.control_share else 0
        allowed = (self.budget + spare) / called
        for attempt in count():
            found = allocator.within(allowed)
            contacts = [each.contacts(n) for each, n in zip(policies, found.lengths, strict=True)]
            if self._affords(spend := found.mean_spends @ contacts):
                plan = _combined(tuple(each._part(found, n) for n, each in enumerate(policies)))
                if self._affords(spend := plan.spend):
                    break
            used = min(allowed, found.mean_spends @ found.listed)
            allowed = used * (self.budget / spend) ** GROWTH**attempt
        return plan

    def _part(self, found: Allocation, action: int) -> tuple[Population, Plan]:
        population, listed = found.population(action), float(found.lengths[action])
        plan = self._priced(population, listed, found.threshold(action))
        return population, replace(plan, surcharge=found.surcharge(action))

    def _floor(self, population: Population) -> float:
        break_even = population.candidates.sample.payoff.break_even
        return break_even if self.threshold is None else self.threshold


def _spend(population: Population, totals: Totals) -> float:
    payoff = population.candidates.sample.payoff
    return float(totals.cost + payoff.offers(totals.contacts, totals.leavers, totals.kept))


def _combined(parts: tuple[tuple[Population, Plan], ...]) -> Plan:
    first, *others = plans = [plan for _, plan in parts]
    return Plan(
        sum(each.listed for each in plans),
        np.inf if others else first.threshold,
        sum((each.totals for each in others), first.totals),
        sum(each.spend for each in plans),
        parts,
    )
