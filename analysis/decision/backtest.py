"""Had the study been run in each past period: what it would have promised, and what happened.

Nothing that was learnt after a period's first day enters its promise. Nobody was called then, so
the result is priced at the save rate and the values of the promise. The range leaves out the doubt
in those too, or it would hold more often than it deserves.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.periods import has_enough, held_out, to_date
from analysis.decision.choice import pick
from analysis.decision.evaluation import Calibrated, Part
from analysis.decision.forecast import profit_range
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.models.lapse_cost import LapseCost, valued
from analysis.ranking.calibration import RISK_DIGITS
from analysis.ranking.sweep import Ranking
from analysis.settings import RECENCY

MOST_ROWS = 200_000
"""A past promise rests on a random sample of at most this many earlier rows."""
COLUMNS = (
    *("customers", "outcome_rate", "model", "auc", "contacts"),
    *("promised_leavers", "leavers", "promised_profit", "profit_low", "profit_high"),
    *("profit", "recency_rule_profit"),
)


@dataclass(frozen=True)
class Backtest:
    history: Customers
    scores: Mapping[str, np.ndarray]
    is_scored: np.ndarray
    policy: Policy
    payoff_of: Callable[[Customers], Payoff]
    seed: int
    default_model: str
    """Used until there is a tested period to choose by."""
    measure: Callable[[int], LapseCost | None] | None
    """What a lapse was known to cost on a day. None if the values are given."""

    def run(self, sizes: Mapping[int, int]) -> pd.DataFrame:
        """A row for each period. `sizes` gives its customers, if the history is a sample."""
        days = np.unique(self.history.period).tolist()
        tasks = (delayed(self._period)(day, sizes.get(day)) for day in days)
        rows = Parallel(-1, prefer="threads")(tasks)
        frame = pd.DataFrame(rows, pd.Index(map(to_date, days), name="date"), list(COLUMNS))
        return frame.astype(dict.fromkeys(COLUMNS, float) | {"customers": int, "model": "str"})

    def _period(self, day: int, size: int | None) -> dict[str, object]:
        rows = np.flatnonzero(self.history.period == day)
        now = self.history.take(rows)
        size = size or len(now)
        found: dict[str, object] = {"customers": size, "outcome_rate": now.rate}
        if not self.is_scored[rows[0]]:
            return found

        known = np.flatnonzero(self.is_scored & (self.history.days("known") <= day))[:MOST_ROWS]
        past, name = self.history.take(known), self.default_model
        if (is_test := held_out(past)) is not None:
            cost = self.measure(day) if self.measure else None
            if self.measure:
                past, now = valued(past, cost), valued(now, cost)
            validation = Part.of(past, ~is_test, self.payoff_of(past), size, self.seed)
            models = {
                name: Calibrated.of(s[known], validation.ranking(s[known]), validation, self.policy)
                for name, s in self.scores.items()
            }
            name, _ = pick(models)
            if cost or not self.measure:
                evidence, actual = (
                    Part.of(each, np.ones(len(each), bool), self.payoff_of(each), size, self.seed)
                    for each in (past, now)
                )
                risk = models[name].calibration(self.scores[name][rows]).round(RISK_DIGITS)
                today = replace(actual.sample(risk), outcome=None)
                population = evidence.population(models[name].risk).with_today(today)
                found |= self._promise(population, actual, risk, rows)
        if has_enough(now.outcome, 1):
            found["auc"] = Ranking(self.scores[name][rows], now.outcome, now.weight).sweep.auc
        return found | {"model": name}

    def _promise(
        self, population: Population, actual: Part, risk: np.ndarray, rows: np.ndarray
    ) -> dict[str, float]:
        plan = self.policy.plan(population)
        promised = profit_range(population.with_sure_saves(), plan)
        delivered = self.policy.net(actual.population(risk).forecast(plan.listed))
        found = {
            "contacts": plan.totals.contacts,
            "promised_leavers": plan.totals.leavers,
            "leavers": delivered.leavers,
            "promised_profit": promised.value,
            "profit_low": promised.low,
            "profit_high": promised.high,
            "profit": delivered.profit,
        }
        if RECENCY in self.scores:  # as many calls, to those who have been away longest
            away = self.scores[RECENCY][rows] + 1
            by_rule = actual.population(away / (away.max() + 1)).sorted_by_risk()
            found["recency_rule_profit"] = self.policy.net(by_rule.forecast(plan.listed)).profit
        return found
