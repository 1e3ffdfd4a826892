"""Page one, by the levels of each segment."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from analysis.campaign.profile import FEWEST_CUSTOMERS
from analysis.customers.customers import SEGMENT, Customers
from analysis.customers.segments import pool, regrouped
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.ranking.draws import LEVEL
from analysis.ranking.intervals import wilson

MOST_LEVELS = 25
BY_CHANCE = 0.05


@dataclass(frozen=True)
class Acted:
    """Some customers, and the share of each that the policy acts on."""

    customers: Customers
    sample: ScoredSample
    share: np.ndarray

    @classmethod
    def in_the_past(
        cls, customers: Customers, sample: ScoredSample, population: Population, plan: Plan
    ) -> Acted:
        """The same top share of the past as the list is of its candidates."""
        table, priority = population.past, sample.payoff.priority(sample.risk)
        depth = plan.listed * table.size / (population.candidates.size or 1)
        is_above, is_last = (
            test(priority, table.priority_at(depth)) for test in (np.greater, np.equal)
        )
        rest = (depth - sample.weight[is_above].sum()) / (sample.weight[is_last].sum() or 1)
        return cls(
            customers,
            sample,
            (is_above + is_last * rest) * plan.totals.contacts / (plan.listed or 1),
        )


def breakdown(
    now: Acted, past: Acted, plan: Plan, with_fairness: bool
) -> tuple[dict[str, pd.DataFrame], frozenset[tuple[str, str]]]:
    """A table for each segment, and each segment and column whose levels differ beyond chance.

    `now` is today's customers, or else the past once more.
    """
    sample, payoff = now.sample, now.sample.payoff
    leaves = sample.risk if sample.outcome is None else sample.outcome
    acted = sample.weight * now.share
    # Each part of the profit is scaled to page one's, which the past has corrected.
    parts = (
        (acted * leaves * payoff.saving, plan.totals.saved),
        (-acted * payoff.cost, -plan.totals.cost),
        (-acted * (1 - leaves) * payoff.waste, -plan.totals.forgone),
    )
    profit = sum(each * total / (each.sum() or 1) for each, total in parts)
    amounts = pd.DataFrame(
        {"customers": sample.weight, "contacts": acted, "profit": profit, "rows": 1}
    )
    left, weight = np.asarray(past.sample.outcome), past.sample.weight
    seen = pd.DataFrame({"all": weight, "left": weight * left, "rows": 1})
    seen = seen.assign(good=~left, good_acted=past.share * ~left)

    tables, gaps, person = {}, set(), past.customers.person
    for name, levels in now.customers.under(SEGMENT).items():
        people = (
            levels[np.diff(now.customers.person, prepend=-1) > 0]
            if now.customers.is_dated
            else levels
        )
        groups = pool(people.value_counts(sort=False), FEWEST_CUSTOMERS, MOST_LEVELS)
        levels, theirs = (
            regrouped(e, *groups) for e in (levels, past.customers.frame[f"{SEGMENT}{name}"])
        )
        table = amounts.groupby(levels.array, observed=True).sum()
        then = seen.groupby(theirs.array, observed=False).sum().reindex(table.index)
        rate = (then["left"] / then["all"]).where(then["rows"] >= FEWEST_CUSTOMERS)
        table.insert(1, "outcome_rate", rate)
        codes = theirs.cat.codes.to_numpy()
        is_shown = theirs.isin(rate.dropna().index).to_numpy()
        if chance_of_gap(codes, left, weight * is_shown, person) < BY_CHANCE:
            gaps.add((str(name), "outcome_rate"))
        if with_fairness:
            share = table["contacts"] / table["customers"]
            table = table.join(_shares("decline_rate", share * table["rows"], table["rows"]))
            table = table.join(_shares("good_declined", then["good_acted"], then["good"]))
            is_shown = theirs.isin(table["good_declined"].dropna().index).to_numpy()
            if chance_of_gap(codes, past.share, 1.0 * (is_shown & ~left), person) < BY_CHANCE:
                gaps.add((str(name), "good_declined"))
        tables[str(name)] = (
            table.drop(columns="rows").set_axis(table.index.astype(str)).rename_axis("level")
        )
    return tables, frozenset(gaps)


def chance_of_gap(
    level: np.ndarray, share: np.ndarray, weight: np.ndarray, person: np.ndarray
) -> float:
    """The chance of levels so unlike, if all had one rate. A row of no weight is left out.

    This is Pearson's chi-squared test on effective sample sizes (Rao and Scott 1992). Each level
    has a design effect of its own, for weights and for people who have several rows.
    """
    rows = pd.DataFrame({"level": level, "person": person, "weight": weight, "sum": weight * share})
    rows = rows.assign(squares=rows["sum"] * share)[weight > 0]
    levels, people = (rows.groupby(by).sum() for by in ("level", ["level", "person"]))
    if len(levels) < 2:
        return 1.0
    size, mean = levels["weight"], levels["sum"] / levels["weight"]
    spread = levels["squares"] / size - mean**2
    residual = people["sum"] - people["weight"].mul(mean, level="level")
    variance, kish = (
        (each**2).groupby("level").sum() / size**2 for each in (residual, people["weight"])
    )
    # Where all of a level's people are alike, no design effect shows. Each then counts once.
    effective = (spread / variance).where(variance > 1e-12, 1 / kish)
    between = (mean - np.average(mean, weights=effective)) ** 2
    total = np.average(spread + between, weights=effective)
    statistic = (effective * between).sum() / total if total > 1e-12 else 0
    return float(chdtrc(len(levels) - 1, statistic))


def _shares(name: str, counts: pd.Series, totals: pd.Series) -> pd.DataFrame:
    rows = [
        vars(wilson(count, total, LEVEL)).values() if total >= FEWEST_CUSTOMERS else [np.nan] * 3
        for count, total in zip(counts, totals, strict=True)
    ]
    return pd.DataFrame(map(list, rows), counts.index, [name, f"{name}_low", f"{name}_high"])
