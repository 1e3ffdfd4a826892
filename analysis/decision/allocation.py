"""Actions that compete for customers and for a budget, each made a list from the top of a ranking.

Once the knapsack has shared out the customers, each action has a population of its own, with its
customers first. Its forecast and its range are then those of any single action.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from analysis.decision.payoff import Payoff
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable, ScoredSample
from analysis.ranking.knapsack import Knapsack, Solution, surcharges

WHOLE = 1e-3
"""A count this close below a whole number is that number."""


def gains_and_spends(payoff: Payoff, risk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What is expected to be earned and spent, with a row for each action."""
    gain = np.array([each.gain(risk) for each in payoff.menu])
    spend = np.array([each.spend(1, risk, risk * each.save_rate) for each in payoff.menu])
    return gain, np.maximum(spend, 0)


@dataclass(frozen=True)
class Allocator:
    population: Population
    rooms: np.ndarray
    """The longest list that each action may have."""
    is_free: bool
    """Whether nothing may be spent."""

    def gains_and_spends(self, sample: ScoredSample) -> tuple[np.ndarray, np.ndarray]:
        """Of as many actions as the policy has."""
        return gains_and_spends(Payoff.of_all(sample.payoff.menu[: len(self.rooms)]), sample.risk)

    @cached_property
    def knapsack(self) -> Knapsack:
        sample = self.population.candidates.sample
        gain, spend = self.gains_and_spends(sample)
        is_open = (self.rooms[:, None] > 0) & ~(self.is_free & (spend > 0))
        return Knapsack(gain * is_open, spend, sample.weight)

    @property
    def cheapest(self) -> float:
        """The least mean spend of an action that may be used, and is not free."""
        means = self.knapsack.spend.sum(axis=1) / max(len(self.knapsack.weight), 1)
        return float(min(means[(self.rooms > 0) & (means > 0)], default=0))

    def within(self, budget: float) -> Allocation:
        """Today's customers are whole. The dearest count is rounded down first, so that cheaper
        actions can spend what that leaves."""
        limits = np.append(budget, self.rooms)
        found = self._solve(limits)
        for action in (
            np.argsort(-found.mean_spends, stable=True) if self.population.current else ()
        ):
            listed = found.listed[action]
            limits[action + 1] = whole = np.floor(listed + WHOLE)
            found = self._solve(limits, found) if listed - whole > WHOLE else found
        return found

    def _solve(self, limits: np.ndarray, first: Allocation | None = None) -> Allocation:
        solution = self.knapsack.solve(limits)
        return Allocation(self, solution, first.prices if first else solution.prices)


@dataclass(frozen=True)
class Allocation:
    source: Allocator
    solution: Solution
    prices: np.ndarray
    """The shadow prices before any count was rounded."""

    @cached_property
    def listed(self) -> np.ndarray:
        return self.solution.share @ self.source.knapsack.weight

    @cached_property
    def mean_spends(self) -> np.ndarray:
        """For each action: that of a customer who gets it, by their own risks."""
        knapsack = self.source.knapsack
        spent = (self.solution.share * knapsack.spend) @ knapsack.weight
        return spent / np.where(self.listed > 0, self.listed, 1)

    @property
    def lengths(self) -> np.ndarray:
        """`listed`, in whole customers if they are today's."""
        if self.source.population.current:
            return np.floor(self.listed + WHOLE)
        return np.where(self.listed > WHOLE, np.minimum(self.listed.round(6), self.source.rooms), 0)

    def threshold(self, action: int) -> float:
        """The least priority on its list. A blend may give a trace of it to many others."""
        sample, share = self.source.population.candidates.sample, self.solution.share[action]
        priority = sample.payoff.menu[action].priority(sample.risk)
        return float(priority[share >= share.max(initial=0) / 2].min(initial=np.inf))

    def surcharge(self, action: int) -> float:
        """The gain that one more customer must promise to get this action."""
        return float(self.prices[0] * self.mean_spends[action] + self.prices[action + 1])

    def population(self, action: int) -> Population:
        """In a past that only corrects the forecast, those come first to whom the same shadow
        prices give this action most clearly."""
        whole, share = self.source.population, self.solution.share[action]

        def order(table: GainsTable, alone: ScoredSample) -> ScoredSample:
            if table is not whole.candidates:
                return replace(alone, priority=self._advantages[action])
            ours, rest = np.flatnonzero(share > 0), np.flatnonzero(share < 1)
            split, shares = (
                alone.take(np.append(ours, rest)),
                np.append(share[ours], 1 - share[rest]),
            )
            is_ours = np.arange(len(shares)) < len(ours)
            return replace(split, weight=split.weight * shares, priority=1.0 * is_ours)

        return whole.of_action(action, order)

    @cached_property
    def _advantages(self) -> np.ndarray:
        """For each action and past customer: its net gain beyond that of the best other choice."""
        past = self.source.population.past.sample
        gain, spend = self.source.gains_and_spends(past)
        net = gain - surcharges(spend, self.prices)
        rivals = np.where(self.source.rooms[:, None] > 0, net, 0)
        others = (np.delete(rivals, n, axis=0).max(axis=0, initial=0) for n in range(len(net)))
        return net - np.array(list(others))
