"""Who is on the list: what marks them, and page one by the levels of each segment."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from analysis.campaign.call_list import CallList
from analysis.campaign.standouts import Standouts
from analysis.campaign.traits import FEWEST_CUSTOMERS, Trait, easiest_to_keep, traits
from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.segments import in_order, pool, regrouped
from analysis.decision.decision import Decision
from analysis.decision.policy import Plan
from analysis.decision.sample import ScoredSample
from analysis.decision.uplift import Covariates
from analysis.files.spelling import fold_name
from analysis.ranking.draws import LEVEL
from analysis.ranking.intervals import wilson

MOST_LEVELS = 25


@dataclass(frozen=True)
class Selection:
    """Some customers, and the share of each that the policy acts on."""

    customers: Customers
    sample: ScoredSample
    shares: np.ndarray
    """A row for each action."""

    @classmethod
    def in_the_past(cls, decision: Decision) -> Selection:
        """The same top share of the past as each list is of its candidates."""
        comparison = decision.comparison
        customers, sample = comparison.customers, comparison.everyone.sample(comparison.chosen.risk)
        shares = [
            e.past.shares(plan.listed * e.past.size / (e.candidates.size or 1))
            * plan.share_contacted
            for e, plan in decision.parts.values()
        ]
        return cls(customers, sample, np.array(shares))

    @property
    def share(self) -> np.ndarray:
        return self.shares.sum(axis=0)


@dataclass(frozen=True)
class Profile:
    traits: tuple[Trait, ...]
    is_by_rule: bool
    """Whether the first trait is that of the groups whom an experiment found easiest to keep."""
    segments: dict[str, pd.DataFrame]
    standouts: dict[str, dict[str, Standouts]]
    """For each segment, and each rate in its table."""

    @classmethod
    def of(cls, decision: Decision, call_list: CallList | None) -> Self:
        """With no list, the past stands in. A decline is also tested for fairness."""
        now = past = Selection.in_the_past(decision)
        is_listed = past.share > 0
        if decision.model and call_list:
            today = decision.model.today
            everyone = np.arange(len(today.risk))
            is_listed = np.isin(everyone, call_list.listed)
            is_contacted = np.array([np.isin(everyone, each) for each in call_list.contacted])
            now = Selection(today.customers, decision.action.sample(today), is_contacted)
        with_fairness = not decision.action.effect.needs_control_group
        tables, standouts, plans = {}, {}, [plan for _, plan in decision.parts.values()]
        for name in now.customers.under(SEGMENT):
            tables[name], standouts[name] = _segment(name, now, past, plans, with_fairness)
        found, rule = traits(now.customers, is_listed), None
        if (rates := decision.action.effect.rates) and not decision.action.others:
            rows = Covariates(now.sample.risk, now.customers.under(SEGMENT))
            rule = easiest_to_keep(rates, rows, now.sample.weight, is_listed)
        if rule:
            found = rule, *(e for e in found if fold_name(e.column) != fold_name(rule.column))
        return cls(found, rule is not None, tables, standouts)


def _amounts(now: Selection, plans: list[Plan]) -> pd.DataFrame:
    """Each customer's part of the campaign."""
    sample, profit = now.sample, 0
    leaves = sample.risk if sample.outcome is None else sample.outcome
    for payoff, share, plan in zip(sample.payoff.menu, now.shares, plans, strict=True):
        acted = sample.weight * share
        # Each part of the profit is scaled to page one's, which the past has corrected.
        parts = (
            (acted * leaves * payoff.saving, plan.totals.saved),
            (-acted * payoff.cost, -plan.totals.cost),
            (-acted * (1 - leaves) * payoff.waste, -plan.totals.forgone),
        )
        profit += sum(each * total / (each.sum() or 1) for each, total in parts)
    contacts = sample.weight * now.share
    return pd.DataFrame(
        {"customers": sample.weight, "contacts": contacts, "profit": profit, "rows": 1}
    )


def _segment(
    name: str, now: Selection, past: Selection, plans: list[Plan], with_fairness: bool
) -> tuple[pd.DataFrame, dict[str, Standouts]]:
    """A segment's table, and what stands out in each of its rates."""
    levels, theirs = (each.customers.frame[SEGMENT + name] for each in (now, past))
    people = (
        levels[np.diff(now.customers.person, prepend=-1) > 0] if now.customers.is_dated else levels
    )
    groups = pool(people.value_counts(sort=False), FEWEST_CUSTOMERS, MOST_LEVELS)
    levels, theirs = regrouped(levels, *groups), regrouped(theirs, *groups)
    table = _amounts(now, plans).groupby(levels.array, observed=True).sum()

    left, weight = past.customers.outcome, past.sample.weight
    seen = pd.DataFrame({"all": weight, "left": weight * left, "rows": 1})
    seen = seen.assign(good=~left, good_acted=past.share * ~left)
    then = seen.groupby(theirs.array, observed=False).sum().reindex(table.index)
    rate = (then["left"] / then["all"]).where(then["rows"] >= FEWEST_CUSTOMERS)
    table.insert(1, "outcome_rate", rate)
    tests: dict[str, tuple[np.ndarray, np.ndarray]] = {"outcome_rate": (left, weight)}
    if with_fairness:
        share = table["contacts"] / table["customers"]
        table = table.join(_shares("decline_rate", share * table["rows"], table["rows"]))
        table = table.join(_shares("good_declined", then["good_acted"], then["good"]))
        tests["good_declined"] = past.share, 1.0 * ~left

    found = {"contacts": Standouts.of(levels, now.share, now.sample.weight, now.customers.person)}
    for column, (each, counts) in tests.items():
        is_shown = theirs.isin(table[column].dropna().index).to_numpy()
        found[column] = Standouts.of(theirs, each, counts * is_shown, past.customers.person)
    shown = table.drop(columns="rows").set_axis(table.index.astype(str)).rename_axis("level")
    return shown.loc[in_order(shown["contacts"])], found


def _shares(name: str, counts: pd.Series, totals: pd.Series) -> pd.DataFrame:
    rows = [
        vars(wilson(count, total, LEVEL)).values() if total >= FEWEST_CUSTOMERS else [np.nan] * 3
        for count, total in zip(counts, totals, strict=True)
    ]
    return pd.DataFrame(map(list, rows), counts.index, [name, f"{name}_low", f"{name}_high"])
