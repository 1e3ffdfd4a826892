"""What a randomised history says of the calls: their save rate, and whom they persuade."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import ndtri

from analysis.campaign.persuasion import BY_CHANCE, GroupRates, Rows, sharpest
from analysis.campaign.save_rate import Trial, Z, estimate_save_rate
from analysis.customers.customers import SEGMENT, Customers
from analysis.decision.population import Population
from analysis.ranking.draws import Estimate

POWER = 0.8
SMALLEST_DIFFERENCE = 0.02


@dataclass(frozen=True)
class Experiment:
    trial: Trial
    save_rate: Estimate
    tests: int
    rates: GroupRates | None = None
    """Set if the save rate differs between groups."""
    gain: Estimate | None = None
    """What ranking with those rates earns beyond ranking with one, on rows that had no say."""

    @classmethod
    def of(cls, history: Customers) -> Self:
        called, left = history.called, history.outcome
        counts = (called, called & left, ~called, ~called & left)
        trial = Trial("", *(int(each.sum()) for each in counts))
        save_rate = estimate_save_rate([trial])
        assert save_rate is not None  # reading has required leavers in the control group
        return cls(trial, save_rate, history.under(SEGMENT).shape[1] + 1)

    def by_group(self, history: Customers, risk: np.ndarray) -> Self:
        """With a rate for each group, if they differ."""
        rates, differs = sharpest(rows_of(history, risk), history.called, history.outcome)
        return replace(self, rates=rates) if differs else self

    @property
    def difference(self) -> float:
        """The gap in save rate between two halves of the customers that is worth finding."""
        return round(max(self.save_rate.value / 2, SMALLEST_DIFFERENCE), 2)

    @property
    def controls_needed(self) -> int:
        """To find it four times in five, with as many called."""
        trial, z = self.trial, ndtri(1 - BY_CHANCE / self.tests / 2) + ndtri(POWER)
        control = trial.controls_left / trial.controls
        called = max(trial.called_left, 0.5) / trial.called
        variance = (called / control) ** 2 * ((1 - called) / called + (1 - control) / control)
        return int(float(f"{4 * variance * (z / self.difference) ** 2:.2g}"))

    def with_its_error(self, population: Population) -> Population:
        """For one rate."""
        rate = self.save_rate
        if rate.value <= 0:
            return population
        below, above = (abs(end / rate.value - 1) / Z for end in (rate.low, rate.high))
        return replace(population, value_error=(below, above))


def rows_of(customers: Customers, risk: np.ndarray) -> Rows:
    return Rows(risk, customers.under(SEGMENT))
