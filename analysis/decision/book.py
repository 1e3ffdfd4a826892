"""Past customers with their risks, standing in for the customers of the next campaign."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from analysis.decision.payoff import Payoff
from analysis.ranking.calibration import multiply_odds, odds_ratio
from analysis.ranking.draws import Draws
from analysis.ranking.sweep import Ranking, Sweep, Tally


@dataclass(frozen=True)
class Book:
    """Weights are scaled to `base` customers, so every tally is already per campaign."""

    risk: np.ndarray
    outcome: np.ndarray
    weight: np.ndarray
    payoff: Payoff
    base: int
    draws: Draws
    doubt: np.ndarray | float = 0.0
    """The relative error that a leaver's weight has from being corrected for our own calls."""
    by_risk: bool = False
    """Sort by risk even where values differ, as the usual recipe does."""

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(
            self.risk if self.by_risk else self.payoff.priority(self.risk),
            self.outcome,
            self.weight * (self.base / self.weight.sum()),
            self.payoff.gain(self.outcome.astype(float)),
        )

    @property
    def sweep(self) -> Sweep:
        return self.ranking.sweep

    @cached_property
    def resampled(self) -> Sweep:
        return self.ranking.resample(self.draws, self.payoff.break_even)

    @cached_property
    def sorted_by_risk(self) -> Self:
        return replace(self, by_risk=self.payoff.per_customer)

    @property
    def rate(self) -> float:
        return float(np.average(self.outcome, weights=self.weight))

    def follow_rule(self, capacity: float) -> Tally:
        """Act from the top of the list, down to break-even, within capacity."""
        return self.sweep.cut(self.payoff.break_even, capacity)

    def follow_rule_resampled(self, capacity: float) -> Tally:
        return self.resampled.cut(self.payoff.break_even, capacity)

    def with_odds_times(self, factor: float) -> Self:
        """The same customers and outcomes, with every risk overstated or understated."""
        return replace(self, risk=multiply_odds(self.risk, factor))

    def at_rate(self, rate: float, calibrated_at: float) -> Self:
        """These customers if `rate` of them left: reweighted, so that no leaver is dropped."""
        weight = self.weight * np.where(self.outcome, odds_ratio(self.rate, rate), 1)
        return replace(self.with_odds_times(odds_ratio(calibrated_at, rate)), weight=weight)
