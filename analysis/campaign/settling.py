"""How many lists like today's it takes for the control groups to show that the promises hold."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
lazy from scipy.special import ndtri

from analysis.decision.decision import Decision
from analysis.decision.experiment import POWER
from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.save_rate import Trial, Z, risk_difference_margins
from analysis.ranking.draws import Estimate

HALF = 0.5


@dataclass(frozen=True)
class Settling:
    """The periods after which right promises are told from no effect, four times in five."""

    as_planned: int | None
    half_held_back: int | None
    """Each is None where that policy has no list or no control group."""

    @classmethod
    def of(cls, decision: Decision) -> Self | None:
        if not (decision.action.effect.needs_control_group and decision.plan.listed):
            return None
        halved = replace(decision.policy, control_share=HALF).recommend(decision.population)
        return cls(_periods(decision, decision.plan), _periods(decision, halved))


def _periods(decision: Decision, plan: Plan) -> int | None:
    """A power calculation for the total of so many lists, each measured to its horizon."""
    parts = [
        _effect_and_noise(decision, each, part)
        for each, part in plan.parts(decision.population)
        if min(part.totals.contacts, part.controls) >= 2 and part.totals.kept > 0
    ]
    if not parts:
        return None
    total, error = Estimate.total([each for each, _ in parts]), math.hypot(*(e for _, e in parts))
    effect, below, above = total.value, total.value - total.low, total.high - total.value
    # The total of n lists must clear its range: n * effect + lean = sqrt(n) * noise.
    noise, lean = (below + above) / 2 + ndtri(POWER) * error, (above - below) / 2
    root = (noise + math.sqrt(max(noise**2 - 4 * effect * lean, 0))) / (2 * effect)
    return max(math.ceil(root**2), 1)


def _effect_and_noise(
    decision: Decision, population: Population, plan: Plan
) -> tuple[Estimate, float]:
    """The margin of one action's list, as one period should measure it, and its standard error."""
    totals, sizes = plan.totals, np.array([plan.totals.contacts, plan.controls])
    gross = totals.saved + population.candidates.sample.payoff.offer * totals.kept
    is_alike = population.past.shares(population.depth(plan.listed)) > 0
    if spread := decision.values.spread(decision.comparison.scored.take(is_alike)):
        error = totals.contacts * spread * math.sqrt((1 / sizes).sum())
        return Estimate(gross, gross - Z * error, gross + Z * error), error
    # One value prices both groups, so only the shares who leave are in doubt.
    left = np.array([totals.leavers - totals.kept, totals.leavers]) / totals.contacts
    counts, worth = np.column_stack([sizes, left * sizes]).ravel(), gross / (left[1] - left[0])
    below, above = risk_difference_margins(Trial("", *counts))
    error = worth * math.sqrt((left * (1 - left) / sizes).sum())
    return Estimate(gross, gross - worth * below, gross + worth * above), error
