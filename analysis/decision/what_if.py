"""The tables that the what-if panel of the HTML report puts prices on."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.decision.payoff import Payoff
from analysis.decision.points import list_lengths
from analysis.decision.policy import Policy
from analysis.decision.population import Population, Totals
from analysis.decision.sensitivity import RATES

RATE_MULTIPLES = (0.5, 0.75, 1.25, 1.5)
MOST_ROWS, MOST_ROWS_AT_OTHER_RATES = 1_200, 400


@dataclass(frozen=True)
class WhatIf:
    """A table for each rate of leaving, with a row for each length of list.

    `listed`, `contacts` and `leavers` are counts. `saved`, `cost` and `forgone` are money at a
    price of 1, net of the control group. `expected_saved`, `expected_cost` and `expected_forgone`
    are the same by today's risks alone: the policy's list is the one on which those earn most.
    With an offer, `kept` and `expected_kept` count those who get it, at a save rate of 1.
    """

    rate: float
    tables: dict[float, pd.DataFrame]


def what_if(policy: Policy, population: Population, prices: Payoff, rare_rate: float) -> WhatIf:
    if not prices.save_rate:  # a list by expected profit needs some, to be in any order
        population, prices = population.repriced("save_rate", 0, 1), replace(prices, save_rate=1.0)
    rate = population.rate
    others = [*(min(each * rate, RATES[1]) for each in RATE_MULTIPLES), rare_rate]
    tables = {
        each: _table(policy, population.at_rate(each), prices, MOST_ROWS_AT_OTHER_RATES)
        for each in others
    }
    tables[rate] = _table(policy, population, prices, MOST_ROWS)
    return WhatIf(rate, dict(sorted(tables.items())))


def _table(policy: Policy, population: Population, prices: Payoff, most: int) -> pd.DataFrame:
    unlimited = policy.unlimited
    listed = list_lengths(
        population, [each.plan(population).listed for each in (policy, unlimited)], most
    )
    forecast = unlimited.net(population.forecast(listed))
    expected = _at_a_price_of_one(population.expect(listed), prices)
    counts = {"listed": listed, "contacts": forecast.contacts, "leavers": forecast.leavers}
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
