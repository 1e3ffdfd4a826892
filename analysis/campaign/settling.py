"""How many lists like today's it takes for the control groups to show that the promises hold."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from analysis.decision.decision import Decision
from analysis.decision.experiment import POWER
from analysis.decision.policy import Policy
from analysis.decision.save_rate import Trial, Z, risk_difference_margins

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
        policies = decision.policy, replace(decision.policy, control_share=HALF)
        return cls(*(_periods(decision, each) for each in policies))


def _periods(decision: Decision, policy: Policy) -> int | None:
    """A power calculation for the total of so many lists, each measured to its horizon."""
    population, comparison = decision.population, decision.comparison
    plan = policy.recommend(population)
    totals = plan.totals
    if min(totals.contacts, plan.controls) < 2 or totals.kept <= 0:
        return None
    sample = comparison.everyone.sample(comparison.chosen.risk)
    is_alike = population.past.share_in_top(sample, population.depth(plan.listed)) > 0
    sizes = np.array([totals.contacts, plan.controls])
    if spread := decision.values.spread(comparison.scored.take(is_alike)):
        effect = (totals.saved + sample.payoff.offer * totals.kept) / totals.contacts
        error = spread * math.sqrt((1 / sizes).sum())
        below = above = Z * error
    else:  # one value prices both groups, so only the shares who leave are in doubt
        left = np.array([totals.leavers - totals.kept, totals.leavers]) / totals.contacts
        effect, error = left[1] - left[0], math.sqrt((left * (1 - left) / sizes).sum())
        counts = np.column_stack([sizes, left * sizes]).ravel()
        below, above = risk_difference_margins(Trial("", *counts))
    # The total of n lists must clear its range: n * effect + lean = sqrt(n) * noise.
    noise, lean = (below + above) / 2 + ndtri(POWER) * error, (above - below) / 2
    root = (noise + math.sqrt(max(noise**2 - 4 * effect * lean, 0))) / (2 * effect)
    return max(math.ceil(root**2), 1)
