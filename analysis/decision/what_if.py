"""The tables that the what-if panel of the HTML report puts prices on."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.decision.decision import Decision
from analysis.decision.payoff import Payoff
from analysis.decision.points import list_lengths
from analysis.decision.policy import Policy
from analysis.decision.population import Population, Totals
from analysis.decision.sensitivity import RATES

RATE_MULTIPLES = (0.5, 0.75, 1.25, 1.5)
VALUE_MULTIPLES = (1 / 3, 0.75, 1.25, 3, 100)
"""The further orders of the list are those that these values would give. Moving any other price
reorders the list much as moving the value the other way does."""
MOST_ROWS, MOST_ROWS_OF_OTHERS = 1_200, 400


@dataclass(frozen=True)
class WhatIf:
    """For each rate of leaving, a table for each order of the list, with a row for each length.

    `listed`, `contacts` and `leavers` are counts. `saved`, `cost` and `forgone` are money at a
    price of 1, net of the control group. `expected_saved`, `expected_cost` and `expected_forgone`
    are the same by today's risks alone: the policy's list is the one on which those earn most.
    With an offer, `kept` and `expected_kept` count those who get it, at a save rate of 1.
    `correction` is that for optimism, which applies for as long as no save rate is stated.
    """

    rate: float
    prices: Payoff
    """The study's own, with the save rate before that correction."""
    highest_save_rate: float
    """Beyond it, some group's rate would pass 100%."""
    tables: dict[float, list[pd.DataFrame]]

    @classmethod
    def of(cls, decision: Decision, prices: Payoff, rare_rate: float) -> Self:
        """`prices` are the forecast's averages."""
        policy, population = decision.policy.of_action(0), decision.population
        fitted = prices.save_rate / population.correction(decision.plan.listed or population.base)
        prices = own = replace(prices, save_rate=decision.action.effect.stated or float(fitted))
        if not prices.save_rate:  # a list by expected profit needs some, to be in any order
            population = population.repriced("save_rate", 0, 1)
            prices = replace(prices, save_rate=1.0)
        rate = population.rate
        others = [*(min(each * rate, RATES[1]) for each in RATE_MULTIPLES), rare_rate]
        tables = {
            each: [_table(policy, population.at_rate(each), prices, MOST_ROWS_OF_OTHERS)]
            for each in others
        }
        tables[rate] = [_table(policy, population, prices, MOST_ROWS)]
        for value in (each * prices.value for each in VALUE_MULTIPLES if _reorders(population)):
            moved = population.repriced("value", float(prices.value), float(value))
            tables[rate].append(
                _table(policy, moved, replace(prices, value=value), MOST_ROWS_OF_OTHERS)
            )
        best = np.max(population.past.sample.payoff.save_rate)
        highest = min(float(prices.save_rate / best), 1.0) if best > 0 else 1.0
        return cls(rate, own, highest, dict(sorted(tables.items())))


def _reorders(population: Population) -> bool:
    """With nothing to pay but one cost for all, the order is that of risk times value."""
    payoff = population.past.sample.payoff
    return payoff.per_customer and bool(
        payoff.offer or np.any(payoff.margin) or np.ndim(payoff.cost)
    )


def _table(policy: Policy, population: Population, prices: Payoff, most: int) -> pd.DataFrame:
    unlimited = policy.unlimited
    listed = list_lengths(
        population, [each.plan(population).listed for each in (policy, unlimited)], most
    )
    uncorrected = replace(population, optimism_correction=1.0, correction_by_depth=None)
    forecast = unlimited.net(uncorrected.forecast(listed))
    expected = _at_a_price_of_one(population.expect(listed), prices)
    counts = {"listed": listed, "contacts": forecast.contacts, "leavers": forecast.leavers}
    if np.any((correction := population.correction(listed)) != 1):
        counts["correction"] = correction
    named = {f"expected_{name}": each for name, each in expected.items()}
    return pd.DataFrame(counts | _at_a_price_of_one(forecast, prices) | named)


def _at_a_price_of_one(totals: Totals, prices: Payoff) -> dict[str, np.ndarray]:
    """Where a price is zero, every customer counts alike."""
    kept = totals.kept / prices.save_rate
    gross = (totals.saved + prices.offer * totals.kept) / prices.save_rate
    return {
        "saved": gross / prices.value if prices.value else kept,
        "cost": totals.cost / prices.cost if prices.cost else totals.contacts,
        "forgone": totals.forgone / prices.waste
        if prices.waste
        else totals.contacts - totals.leavers,
    } | ({"kept": kept} if prices.offer else {})
