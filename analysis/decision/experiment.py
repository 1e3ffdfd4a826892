"""One arm of a randomised campaign: its save rate, and its power to show more."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.special import ndtri

from analysis.customers.customers import SEGMENT, Customers
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.decision.uplift import BY_CHANCE
from analysis.errors import InputError
from analysis.ranking.draws import Estimate

POWER = 0.8
SMALLEST_DIFFERENCE = 0.02


@dataclass(frozen=True)
class Experiment:
    trial: Trial
    save_rate: Estimate
    tests: int
    """How many groupings are tested for a difference: risk and each segment, in every arm."""
    arm: int = 1
    arms: int = 1
    """How many share the control group. The save rate's interval allows for them all."""

    @classmethod
    def of(cls, history: Customers, arm: int, arms: int) -> Self:
        called, held, left = history.arm == arm, ~history.called, history.outcome
        n1, x1, n0, x0 = (int(each.sum()) for each in (called, called & left, held, held & left))
        trial = Trial("", n1, x1, n0, x0)
        if (save_rate := estimate_save_rate([trial], arms)) is None:
            raise InputError("data.experiment", "an arm has no outcomes", "Take that arm out.")
        return cls(trial, save_rate, (history.under(SEGMENT).shape[1] + 1) * arms, arm, arms)

    def rows(self, customers: Customers) -> np.ndarray:
        """Those of this arm, and of the control group."""
        return np.isin(customers.arm, [0, self.arm])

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
