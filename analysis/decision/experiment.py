"""A randomised campaign: its two arms, their save rate, and its power to show more."""

from dataclasses import dataclass
from typing import Self

from scipy.special import ndtri

from analysis.customers.customers import SEGMENT, Customers
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.decision.uplift import BY_CHANCE
from analysis.ranking.draws import Estimate

POWER = 0.8
SMALLEST_DIFFERENCE = 0.02


@dataclass(frozen=True)
class Experiment:
    trial: Trial
    save_rate: Estimate
    tests: int
    """How many groupings are tested for a difference: risk, and each segment."""

    @classmethod
    def of(cls, history: Customers) -> Self:
        called, left = history.called, history.outcome
        counts = (called, called & left, ~called, ~called & left)
        trial = Trial("", *(int(each.sum()) for each in counts))
        save_rate = estimate_save_rate([trial])
        assert save_rate is not None  # reading has required leavers in the control group
        return cls(trial, save_rate, history.under(SEGMENT).shape[1] + 1)

    @property
    def difference(self) -> float:
        """The gap in save rate between two halves of the customers that is worth finding."""
        return round(max(self.save_rate.value / 2, SMALLEST_DIFFERENCE), 2)

    @property
    def controls_needed(self) -> int:
        """The size of each arm that gives a test for that gap a power of 80%."""
        trial, z = self.trial, ndtri(1 - BY_CHANCE / self.tests / 2) + ndtri(POWER)
        control = trial.controls_left / trial.controls
        called = max(trial.called_left, 0.5) / trial.called
        variance = (called / control) ** 2 * ((1 - called) / called + (1 - control) / control)
        return int(float(f"{4 * variance * (z / self.difference) ** 2:.2g}"))
