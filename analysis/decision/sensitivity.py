"""Which assumption moves the profit most, and at what value each changes the decision."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
lazy from scipy.optimize import brentq

from analysis.decision.decision import Decision
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population

type Rows = dict[str, dict[str, float]]
MOVES = {"lower": 0.75, "higher": 1.25}
RATE, HORIZON = "outcome_rate", "horizon_days"
RATE_FIELDS = ("save_rate", "take_up")
RATES = (1e-5, 0.99)
HIGHEST_MULTIPLE = 1e4
NUDGE = 1e-3
MOST_ROWS = 100_000
"""A tipping value is shown to two digits, so a sample this large is enough to find it."""


def sensitivity(decision: Decision, prices: Payoff, fields: Mapping[str, str]) -> pd.DataFrame:
    """A row for each assumption, the one that moves the profit most first.

    `fields` gives the payoff's field for each key of `economics`. The columns are:

    - `now`: the assumption's value.
    - `lower`, `higher`: the profit with it a quarter lower or higher, and the list drawn up again.
    - `edge`: its value when the last customer listed stops paying, or the first starts to.
    - `zero`: its value when a list of this length earns nothing.
    """
    policy, population = decision.policy, decision.population
    now = {key: getattr(prices, field) for key, field in fields.items()} | {RATE: population.rate}
    plan, sample = policy.recommend(population), population.thinned(MOST_ROWS)
    fixed = replace(policy, capacity=plan.totals.contacts, threshold=-np.inf)

    def moved(customers: Population, key: str, value: float) -> Population:
        if key == RATE:
            return customers.at_rate(min(value, RATES[1]))
        return customers.repriced(fields[key], now[key], value)

    def last_gain(customers: Population) -> float:
        table = customers.candidates
        last = float(table.priority_at(max(plan.listed, 1)))
        return last if table.sample.payoff.per_customer else table.sample.payoff.gain(last)

    def tipping(key: str, measure: Callable[[Population], float]) -> float:
        highest = 1.0 if fields.get(key) in RATE_FIELDS else HIGHEST_MULTIPLE * (now[key] or 1)
        low, high = RATES if key == RATE else (0.0, highest)
        return _root(lambda value: measure(moved(sample, key, value)), low, now[key], high)

    def first_paying(key: str) -> float:
        """Where nobody is listed: the value from which the rule lists some, at a profit."""

        def profit(customers: Population) -> float:
            return policy.recommend(customers).totals.profit or -1

        edge = tipping(key, last_gain)
        nearby = (moved(sample, key, edge * each) for each in (1 - NUDGE, 1 + NUDGE))
        if edge > 0 and not policy.length(population) and max(map(profit, nearby)) > 0:
            return edge
        return tipping(key, profit)

    def edge(key: str) -> float:
        if not (population.candidates.size and policy.capacity):
            return np.nan
        return tipping(key, last_gain) if plan.listed else first_paying(key)

    rows = {
        key: {
            "now": value,
            **{
                name: policy.recommend(moved(population, key, value * each)).totals.profit
                for name, each in MOVES.items()
            },
            "edge": edge(key),
            "zero": tipping(key, lambda each: fixed.plan(each).totals.profit)
            if plan.listed
            else np.nan,
        }
        for key, value in now.items()
    }
    rows |= _capacity(policy, population) | _horizon(decision)
    frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis("assumption")
    spread = (frame["higher"] - frame["lower"]).abs().round(6)
    return frame.iloc[np.argsort(-spread.to_numpy(), kind="stable")]


def _capacity(policy: Policy, population: Population) -> Rows:
    if policy.capacity == np.inf:
        return {}
    moved = {n: replace(policy, capacity=round(policy.capacity * e)) for n, e in MOVES.items()}
    profits = {name: each.recommend(population).totals.profit for name, each in moved.items()}
    return {"capacity": {"now": policy.capacity} | profits}


def _horizon(decision: Decision) -> Rows:
    """The values are measured again. A horizon that the log cannot measure gives NaN."""
    if (loss := decision.values.loss) is None:
        return {}
    moved = {n: decision.values.over(round(loss.horizon * e)) for n, e in MOVES.items()}
    profits = {n: decision.profit_with(each) if each else np.nan for n, each in moved.items()}
    return {HORIZON: {"now": loss.horizon} | profits}


def _root(measure: Callable[[float], float], low: float, now: float, high: float) -> float:
    """The value, on either side of `now`, at which a measure is zero. NaN if there is none."""
    sign = np.sign(measure(now))
    for end in (low, high):
        if np.sign(measure(end)) != sign:
            return float(brentq(measure, *sorted((now, end)), xtol=1e-9, rtol=1e-4))
    return np.nan
