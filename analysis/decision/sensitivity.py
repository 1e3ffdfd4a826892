"""Which assumption moves the profit most, and at what value each changes the decision."""

from collections.abc import Callable, Iterable, Sized
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd
lazy from scipy.optimize import brentq

from analysis.config.economics import SHARED
from analysis.decision.decision import Decision
from analysis.decision.forecast import Forecast
from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.settings import Settings

type Rows = dict[str, dict[str, float]]
MOVES = {"lower": 0.75, "higher": 1.25}
RATE, HORIZON, BUDGET = "outcome_rate", "horizon_days", "budget"
RATE_FIELDS = ("save_rate", "take_up")
RATES = (1e-5, 0.99)
HIGHEST_MULTIPLE = 1e4
NUDGE = 1e-3
MOST_ROWS = 100_000
"""A tipping value is shown to two digits, so a sample this large is enough to find it."""


class Lever(NamedTuple):
    field: str
    action: int
    now: float

    @property
    def highest(self) -> float:
        """A share cannot pass the whole."""
        return RATES[1] if self.field == RATE else 1.0 if self.field in RATE_FIELDS else np.inf

    def moved(self, customers: Population, value: float) -> Population:
        if self.field == RATE:
            return customers.at_rate(min(value, self.highest))
        return customers.repriced(self.field, self.now, value, self.action)


def sensitivity(decision: Decision, forecast: Forecast, settings: Settings) -> pd.DataFrame:
    """A row for each assumption, by its key, with the one that moves the profit most first.

    Among several actions, the key of one's own starts with its name and a dot. The columns are:

    - `now`: the assumption's value.
    - `lower`, `higher`: the profit with it a quarter lower or higher, and the list drawn up again.
    - `higher_at`: the value behind `higher`, which is less than a quarter higher for a large share.
    - `edge`: its value when the last customer listed stops paying, or the first starts to.
    - `zero`: its value when a list of this length earns nothing.
    """
    policy, (population, factor) = decision.policy, decision.rough
    levers = _levers(forecast, settings) | {RATE: Lever(RATE, 0, decision.population.rate)}
    tipping = None if policy.others else Tipping.of(decision)

    def row(now: float, plans: Iterable[Plan]) -> dict[str, float]:
        moved = {name: e.totals.profit * factor for name, e in zip(MOVES, plans, strict=True)}
        return {"now": now, **moved, "edge": np.nan, "zero": np.nan}

    rows = {}
    for key, lever in levers.items():
        values = [min(lever.now * each, lever.highest) for each in MOVES.values()]
        moved = [lever.moved(population, each) for each in values]
        rows[key] = row(lever.now, map(policy.recommend, moved)) | {"higher_at": values[-1]}
        if tipping:
            rows[key] |= {"edge": tipping.edge(lever), "zero": tipping.zero(lever)}
    for key, (now, change) in _limits(policy, list(forecast.actions)).items():
        if now < np.inf:
            rows[key] = row(now, [change(now * e).recommend(population) for e in MOVES.values()])
    frame = pd.DataFrame.from_dict(rows | _horizon(decision), orient="index")
    frame["higher_at"] = frame["higher_at"].fillna(frame["now"] * MOVES["higher"])
    spread = (frame["higher"] - frame["lower"]).abs().round(6)
    return frame.iloc[np.argsort(-spread.to_numpy(), kind="stable")].rename_axis("assumption")


def _key(key: str, action: str, actions: Sized) -> str:
    return f"{action}.{key}" if len(actions) > 1 else key


def _levers(forecast: Forecast, settings: Settings) -> dict[str, Lever]:
    found = {}
    for number, (name, alone) in enumerate(settings.actions.items()):
        for key, field in alone.levers.items():
            now = getattr(forecast.actions[name].prices, field)
            if field in SHARED:
                found[key] = Lever(field, 0, forecast.value if field == "value" else now)
            else:
                found[_key(key, name, settings.actions)] = Lever(field, number, now)
    return found


def _limits(policy: Policy, names: list[str]) -> dict[str, tuple[float, Callable[[float], Policy]]]:
    """Each capacity and the budget, with the policy at another value of it."""

    def capacity(action: int) -> Callable[[float], Policy]:
        return lambda value: policy.with_capacities({action: round(value)})

    found = {
        _key("capacity", name, names): (policy.capacities[n], capacity(n))
        for n, name in enumerate(names)
    }
    return found | {BUDGET: (policy.budget, lambda value: replace(policy, budget=value))}


@dataclass(frozen=True)
class Tipping:
    """The values at which one action's list changes. They are sought on a sample."""

    policy: Policy
    plan: Plan
    population: Population
    sample: Population

    @classmethod
    def of(cls, decision: Decision) -> Self:
        policy, population = replace(decision.policy, budget=np.inf), decision.population
        return cls(policy, decision.plan, population, population.thinned(MOST_ROWS))

    def edge(self, lever: Lever) -> float:
        if not (self.population.candidates.size and self.policy.capacity):
            return np.nan
        return self._root(lever, self._last_gain) if self.plan.listed else self._first_paying(lever)

    def zero(self, lever: Lever) -> float:
        fixed = replace(self.policy, capacity=self.plan.totals.contacts, threshold=-np.inf)
        if not self.plan.listed:
            return np.nan
        return self._root(lever, lambda each: fixed.plan(each).totals.profit)

    def _last_gain(self, customers: Population) -> float:
        table = customers.candidates
        last = float(table.priority_at(max(self.plan.listed, 1)))
        return last if table.sample.payoff.per_customer else table.sample.payoff.gain(last)

    def _first_paying(self, lever: Lever) -> float:
        """Where nobody is listed: the value from which the rule lists some, at a profit."""

        def profit(customers: Population) -> float:
            return self.policy.recommend(customers).totals.profit or -1

        edge = self._root(lever, self._last_gain)
        nearby = (lever.moved(self.sample, edge * each) for each in (1 - NUDGE, 1 + NUDGE))
        if edge > 0 and not self.policy.length(self.population) and max(map(profit, nearby)) > 0:
            return edge
        return self._root(lever, profit)

    def _root(self, lever: Lever, measure: Callable[[Population], float]) -> float:
        highest = 1.0 if lever.field in RATE_FIELDS else HIGHEST_MULTIPLE * (lever.now or 1)
        low, high = RATES if lever.field == RATE else (0.0, highest)
        return _root(lambda value: measure(lever.moved(self.sample, value)), low, lever.now, high)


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
