"""Had the study been run in each past period: what it would have promised, and what happened.

Nothing that was learnt after a period's first day enters its promise. Nobody was called then, so
the result is priced at the save rate and the values of the promise. The range leaves out the doubt
in those too, or it would hold more often than it deserves.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
lazy from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.split import has_enough, held_out
from analysis.decision.choice import pick
from analysis.decision.decision import Decision
from analysis.decision.evaluation import Calibrated, Part
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.uncertainty import profit_range
from analysis.files.dates import to_date
from analysis.ranking.calibration import RISK_DIGITS
from analysis.ranking.sweep import Ranking

MOST_ROWS = 200_000
"""A past promise rests on a random sample of at most this many earlier rows."""
COLUMNS = (
    *("customers", "outcome_rate", "model", "auc", "contacts"),
    *("promised_leavers", "leavers", "promised_profit", "profit_low", "profit_high"),
    *("profit", "recency_rule_profit"),
)


@dataclass(frozen=True)
class Backtest:
    """A rolling-origin evaluation of the whole study: the choice, the values and the policy."""

    decision: Decision
    default_model: str
    """Used until there is a tested period to choose by."""
    baseline: str | None = None
    """A score in days, whose plain ranking is priced beside each list."""

    def run(self, sizes: Mapping[int, int]) -> pd.DataFrame:
        """A row for each period. `sizes` gives its customers, if the history is a sample."""
        days = np.unique(self.decision.comparison.units.history.period).tolist()
        tasks = (delayed(self._period)(day, sizes.get(day)) for day in days)
        rows = Parallel(-1, prefer="threads")(tasks)
        frame = pd.DataFrame(rows, pd.Index(map(to_date, days), name="date"), list(COLUMNS))
        return frame.astype(dict.fromkeys(COLUMNS, float) | {"customers": int, "model": "str"})

    def _period(self, day: int, size: int | None) -> dict[str, object]:
        units, policy = self.decision.comparison.units, self.decision.policy
        history, scores, is_scored = units.history, units.scores, units.split.is_scored
        rows = np.flatnonzero(history.period == day)
        now, size = history.take(rows), size or len(rows)
        found: dict[str, object] = {"customers": size, "outcome_rate": now.rate}
        if not is_scored[rows[0]]:
            return found

        known = np.flatnonzero(is_scored & (history.days("known") <= day))[:MOST_ROWS]
        past, name = history.take(known), self.default_model
        if (is_test := held_out(past)) is not None:
            values = self.decision.values.as_of(day)
            past, now = values.assign(past), values.assign(now)
            validation = self._part(past, size, ~is_test)
            models = {
                name: Calibrated.of(s[known], validation, policy) for name, s in scores.items()
            }
            name, _ = pick(models)
            if values.is_known:
                risk = models[name].calibration(scores[name][rows]).round(RISK_DIGITS)
                evidence = self._part(past, size).population(models[name].risk)
                found |= self._promise(evidence, self._part(now, size), risk, rows)
        if has_enough(now.outcome, 1):
            found["auc"] = Ranking(scores[name][rows], now.outcome, now.weight).sweep.auc
        return found | {"model": name}

    def _part(self, customers: Customers, size: int, rows: np.ndarray | None = None) -> Part:
        rows = np.ones(len(customers), bool) if rows is None else rows
        payoff = self.decision.action.payoff(customers)
        return Part.of(customers, rows, payoff, size, self.decision.comparison.units.seed)

    def _promise(
        self, evidence: Population, actual: Part, risk: np.ndarray, rows: np.ndarray
    ) -> dict[str, float]:
        """The forecast from the evidence for one period's customers, and what became of them."""
        policy = self.decision.policy
        population = evidence.with_today(replace(actual.sample(risk), outcome=None))
        plan = policy.recommend(population)
        sure = tuple((each.with_sure_saves(), part) for each, part in plan.parts(population))
        promised = profit_range(population, replace(plan, shared_out=sure))
        sample, parts = actual.sample(risk), plan.parts(population)
        acted = [e.candidates.shares(part.listed) * part.share_contacted for e, part in parts]
        gains = [each.gain(actual.outcome) for each in sample.payoff.menu]
        found = {
            "contacts": plan.totals.contacts,
            "promised_leavers": plan.totals.leavers,
            "leavers": (np.array(acted) * sample.weight * actual.outcome).sum(),
            "promised_profit": promised.value,
            "profit_low": promised.low,
            "profit_high": promised.high,
            "profit": (np.array(acted) * sample.weight * gains).sum(),
        }
        if self.baseline:
            away = self.decision.comparison.units.scores[self.baseline][rows] + 1
            by_rule = actual.population(away / (away.max() + 1)).sorted_by_risk()
            found["recency_rule_profit"] = _by_rule(by_rule, [part for _, part in parts], gains)
        return found


def _by_rule(ranked: Population, plans: list[Plan], gains: list[np.ndarray]) -> float:
    """As many contacts of each action, with the dearest to those who have been away longest."""
    table, weight = ranked.candidates, np.zeros(len(gains[0]))
    weight[table.sample.place] = table.sample.weight
    profit = depth = 0.0
    for number in np.argsort([-each.spend / (each.totals.contacts or 1) for each in plans]):
        start, depth = depth, depth + plans[number].listed
        acted = (table.shares(depth) - table.shares(start)) * plans[number].share_contacted
        profit += (acted * weight * gains[number]).sum()
    return profit
