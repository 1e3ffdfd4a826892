"""The same model, customers and policy under other conditions."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.decision.budgeting import Alternative, Budgeting
from analysis.decision.decision import Decision
from analysis.decision.forecast import Forecast
from analysis.decision.points import (
    DEFAULT_RISK,
    OperatingPoint,
    alternatives,
    operating_points,
    round_down,
)
from analysis.decision.policy import Plan, Policy
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.decision.sensitivity import sensitivity
from analysis.decision.what_if import WhatIf
from analysis.ranking.confusion import Confusion
from analysis.ranking.sweep import Ranking
from analysis.settings import Settings, Targets

EXAGGERATION = 3
RELIABILITY_GROUPS = 10
FEWEST_IN_A_GROUP = 20


@dataclass(frozen=True)
class Alternatives:
    twice_the_capacity: Alternative
    no_control_group: Alternative
    sorted_by_risk: Alternative | None
    """As many contacts, by risk alone. None if that is the same list."""
    risk_cut_off: float | None
    """Where amounts differ, and yet the list is that by risk alone: its least risk."""


@dataclass(frozen=True)
class Rare:
    """If the outcome were rare. The curve and its measures are of validation, reweighted."""

    rate: float
    curve: pd.DataFrame
    auc: float
    average_precision: float
    points: dict[str, OperatingPoint]
    same_recall: tuple[Confusion, Confusion]
    """The cut that meets the recall target: as things are, and at the rare rate."""


@dataclass(frozen=True)
class AucLimits:
    """What changes while the AUC does not. The plans have no ceiling."""

    dearer: Plan
    overstated: Plan
    reliability: pd.DataFrame
    """For groups of test customers: `risk`, `overstated` and the share that left, `observed`."""
    yes_no: Confusion
    """On validation, at a risk of a half."""


@dataclass(frozen=True)
class Scenarios:
    sensitivity: pd.DataFrame
    cut_offs: pd.DataFrame
    alternatives: Alternatives
    auc_limits: AucLimits
    rare: Rare
    what_if: WhatIf | None
    """None where there is a budget to move in its place."""
    budgeting: Budgeting | None

    @classmethod
    def of(cls, decision: Decision, forecast: Forecast, settings: Settings) -> Self:
        policy, population = decision.policy, decision.population
        validation, test = decision.comparison.populations
        budgeting = Budgeting.of(decision)
        return cls(
            sensitivity(decision, forecast, settings),
            cut_offs(policy, population),
            compare(decision),
            auc_limits(policy, population, validation.past.sample, test),
            rare(policy, population, validation, settings.targets),
            None if budgeting else WhatIf.of(decision, forecast.prices, settings.targets.rare_rate),
            budgeting,
        )


def compare(decision: Decision) -> Alternatives:
    policy, population = decision.policy, decision.population
    ours, by_risk = (population, policy.plan(population)), population.sorted_by_risk()

    def beside(other: Policy, customers: Population = population) -> Alternative:
        is_ours = other == policy and customers is population
        return Alternative.of(ours if is_ours else (customers, other.plan(customers)), ours)

    as_many = replace(policy, capacity=decision.plan.totals.contacts, threshold=-np.inf)
    is_comparable = by_risk is not population and as_many.capacity and not policy.allocates
    expected = (e.expect(decision.plan.listed).profit for e in (population, by_risk))
    is_same = bool(is_comparable) and math.isclose(*expected, rel_tol=1e-9)
    return Alternatives(
        beside(replace(policy, capacity=2 * policy.capacity)),
        beside(replace(policy, control_share=0.0)),
        beside(as_many, by_risk) if is_comparable and not is_same else None,
        float(by_risk.candidates.priority_at(decision.plan.listed)) if is_same else None,
    )


def rare(policy: Policy, population: Population, validation: Population, targets: Targets) -> Rare:
    """Reweight to the rare rate, shift every risk to it, and decide again."""
    rate = targets.rare_rate
    seen = validation.at_rate(rate)
    policies = alternatives(policy, seen.past, targets)
    points = operating_points(policies, population.at_rate(rate))
    # The weights follow the outcomes, so only validation may say where capacity cuts.
    for name in (each for each in ("recommended", "capacity") if each in points):
        if not points[name].listed:
            continue
        points[name] = replace(
            points[name], threshold=round_down(policies[name].plan(seen).threshold)
        )
    now, then = (_by_risk(each.past.sample) for each in (validation, seen))
    step = int(np.argmax(now.sweep.thresholds == now.sweep.cheapest_for(targets.recall)))
    tpr, fpr = now.sweep.recall[step], now.sweep.false_positive_rate[step]
    same_recall = tuple(Confusion.at(tpr, fpr, each) for each in (validation.rate, rate))
    sweep = then.sweep
    return Rare(
        rate,
        then.curve(),
        float(sweep.auc),
        float(sweep.average_precision),
        points,
        (same_recall[0], same_recall[1]),
    )


def auc_limits(
    policy: Policy, population: Population, validation: ScoredSample, test: Population
) -> AucLimits:
    unlimited, dearer = policy.unlimited, population
    for field in ("cost", "margin"):
        amount = getattr(population.past.sample.payoff, field)
        now = 1.0 if np.ndim(amount) else amount
        dearer = dearer.repriced(field, now, EXAGGERATION * now) if now else dearer
    outcome, is_flagged = np.asarray(validation.outcome), validation.risk >= DEFAULT_RISK
    tpr, fpr = (
        np.average(is_flagged[s], weights=validation.weight[s]) for s in (outcome, ~outcome)
    )
    return AucLimits(
        dearer=unlimited.plan(dearer),
        overstated=unlimited.plan(population.overstated(EXAGGERATION)),
        reliability=_reliability(test.sorted_by_risk()),
        yes_no=Confusion.at(tpr, fpr, float(np.average(outcome, weights=validation.weight))),
    )


def cut_offs(policy: Policy, population: Population) -> pd.DataFrame:
    """The policy at each tenth of risk, with no ceiling."""
    by_risk, rows = population.sorted_by_risk(), {}
    for risk in (tenth / 10 for tenth in range(1, 10)):
        totals = replace(policy.unlimited, threshold=risk).plan(by_risk).totals
        cut = Confusion.of(totals.contacts, totals.leavers, population.base, population.rate)
        rows[risk] = (cut.contacts, cut.tpr, cut.fpr, cut.precision, cut.accuracy, totals.profit)
    columns = ["contacts", "recall", "false_positive_rate", "precision", "accuracy", "profit"]
    return pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("risk")


def _by_risk(sample: ScoredSample) -> Ranking:
    return Ranking(sample.risk, sample.outcome, sample.weight)


def _reliability(test: Population) -> pd.DataFrame:
    table, overstated = test.past, test.overstated(EXAGGERATION).past
    groups = max(min(RELIABILITY_GROUPS, len(table.sample.risk) // FEWEST_IN_A_GROUP), 1)
    edges = np.linspace(0, table.size, groups + 1)
    totals = {
        "risk": table.total(edges, times="risk"),
        "overstated": overstated.total(edges, times="risk"),
        "observed": table.total(edges, times="outcome"),
    }
    return pd.DataFrame({name: np.diff(each) / np.diff(edges) for name, each in totals.items()})
