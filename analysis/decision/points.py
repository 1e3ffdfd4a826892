"""The operating points: the recommended policy, and the alternatives set beside it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.decision.sample import GainsTable
from analysis.decision.uncertainty import profit_range
from analysis.ranking.calibration import RISK_DIGITS
from analysis.ranking.confusion import Confusion
from analysis.ranking.draws import Estimate
from analysis.ranking.sweep import FEWEST_IN_A_STEP, Ranking
from analysis.settings import Targets

DEFAULT_RISK = 0.5


@dataclass(frozen=True)
class OperatingPoint:
    threshold: float
    """The least priority on the list. Infinite means nobody."""
    listed: float
    """The contacts and the control group together. All other figures are of the contacts."""
    kept: float
    confusion: Confusion
    profit: Estimate
    """With its 90% range for the next campaign."""

    @classmethod
    def of(cls, policy: Policy, population: Population) -> Self:
        return cls.of_plan(population, policy.recommend(population))

    @classmethod
    def of_plan(cls, population: Population, plan: Plan) -> Self:
        totals = plan.totals
        confusion = Confusion.of(totals.contacts, totals.leavers, population.base, population.rate)
        threshold = round_down(plan.threshold)
        return cls(
            threshold, plan.listed, plan.totals.kept, confusion, profit_range(population, plan)
        )

    @property
    def contacts(self) -> float:
        return self.confusion.contacts

    @property
    def leavers(self) -> float:
        return self.confusion.true_positive

    @property
    def recall(self) -> float:
        return self.confusion.tpr

    @property
    def false_positive_rate(self) -> float:
        return self.confusion.fpr

    @property
    def precision(self) -> float:
        return self.confusion.precision


def alternatives(policy: Policy, validation: GainsTable, targets: Targets) -> dict[str, Policy]:
    """The policy behind each operating point, by its key in summary.json.

    All but the first are of the first action alone. A target's threshold is chosen on validation,
    and allows for the control group.
    """
    seen, called = validation.sample, 1 - policy.control_share
    sweep = Ranking(seen.payoff.priority(seen.risk), seen.outcome, seen.weight).sweep
    unlimited, first = policy.unlimited, policy.of_action(0)
    thresholds = {"recall_target": sweep.cheapest_for(min(targets.recall / called, 1))}
    if targets.false_positive_rate is not None:
        thresholds["fpr_target"] = sweep.widest_within(targets.false_positive_rate / called)
    return {
        "recommended": policy,
        **({"alone": first} if first != policy else {}),
        **({"capacity": replace(first, threshold=-np.inf)} if policy.capacity < np.inf else {}),
        "best_profit": unlimited,
        **{
            name: replace(unlimited, threshold=round_down(each))
            for name, each in thresholds.items()
        },
        "default": replace(unlimited, threshold=DEFAULT_RISK),
    }


def operating_points(
    policies: dict[str, Policy], population: Population
) -> dict[str, OperatingPoint]:
    """`default` cuts by risk, as a classifier would. The rest cut by the list's own priority."""
    return {
        name: OperatingPoint.of(
            each, population.sorted_by_risk() if name == "default" else population
        )
        for name, each in policies.items()
    }


def profit_curve(policy: Policy, population: Population, marks: list[float]) -> pd.DataFrame:
    """The policy at each threshold, with no ceiling. `marks` are list lengths to pass through."""
    listed = list_lengths(population, marks, most=300)
    totals = policy.unlimited.net(population.forecast(listed))
    return pd.DataFrame(
        {
            "threshold": [
                float(f"{each:.4g}") for each in population.candidates.priority_at(listed)
            ],
            "listed": listed,
            "contacts": totals.contacts,
            "recall": totals.leavers / (population.base * population.rate),
            "saved": totals.saved,
            "share_of_stake": totals.saved / (population.forecast(listed).saved.max() or 1),
            "profit": totals.profit,
        }
    )


def list_lengths(population: Population, marks: list[float], most: int) -> np.ndarray:
    """Lengths from nobody to everyone, closest together at the top, and with `marks` among them."""
    size = population.candidates.size
    rows = min(len(each.sample.risk) for each in (population.past, population.candidates))
    least = FEWEST_IN_A_STEP * size / max(rows, 1)
    steps = np.maximum(np.diff(np.linspace(0, 1, most) ** 2 * size), least)
    grid = np.ceil(np.cumsum(steps))
    fixed = [0.0]
    for mark in [size, *marks]:
        if np.abs(np.subtract(fixed, mark)).min() >= least * (1 - 1e-9) and mark <= size:
            fixed.append(mark)
    is_apart = np.abs(grid[:, None] - fixed).min(axis=1) >= least
    return np.union1d(fixed, grid[is_apart & (grid < size)])


def round_down(threshold: float) -> float:
    """A threshold with few digits, which still takes in all whom it did.

    >>> round_down(1 / 6), round_down(0.5), round_down(np.inf)
    (0.166666, 0.5, inf)
    """
    return float(np.floor(np.round(threshold * 10**RISK_DIGITS, 6)) / 10**RISK_DIGITS)
