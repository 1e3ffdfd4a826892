"""How many lists like today's it takes for the control groups to show that the promises hold."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from analysis.decision.decision import Decision
from analysis.decision.experiment import POWER
from analysis.decision.policy import Policy
from analysis.decision.save_rate import Z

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
    if spread := decision.values.spread(comparison.scored.take(is_alike)):
        effect = totals.saved + sample.payoff.offer * totals.kept
        variances = np.full(2, spread**2)
    else:  # one value prices both groups, so only the shares who leave are in doubt
        effect = totals.kept
        left = np.array([totals.leavers - totals.kept, totals.leavers]) / totals.contacts
        variances = left * (1 - left)
    variance = totals.contacts**2 * (variances / [totals.contacts, plan.controls]).sum()
    return max(math.ceil((Z + ndtri(POWER)) ** 2 * variance / effect**2), 1)
