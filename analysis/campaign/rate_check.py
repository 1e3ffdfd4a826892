"""One action's save rate as it is assumed, held against what has been measured."""

import math
from dataclasses import dataclass
from typing import Self

from analysis.campaign.follow_up import FollowUp
from analysis.decision.effects import Effect
from analysis.decision.forecast import ActionForecast
from analysis.decision.save_rate import Z, z_for
from analysis.ranking.draws import Estimate


@dataclass(frozen=True)
class RateCheck:
    pooled: Estimate | None
    """That of the lists' control groups."""
    assumed: float
    effect: Effect
    forecast: ActionForecast
    tests: int
    """How many actions are checked."""

    @classmethod
    def of(
        cls, name: str, effect: Effect, forecast: ActionForecast, last: FollowUp | None, tests: int
    ) -> Self:
        pooled = last.save_rates.get(name) if last else None
        assumed = float(forecast.prices.save_rate) if effect.stated is None else effect.stated
        if last and pooled and effect.stated is None and name in last.actions:
            assumed = last.actions[name].promised_save_rate  # today's list may be of other groups
        return cls(pooled, assumed, effect, forecast, tests)

    @property
    def measured(self) -> Estimate | None:
        """By the control groups or, against a stated rate, by the experiment."""
        return self.pooled or self.effect.check_of_stated

    @property
    def is_rejected(self) -> bool:
        """Whether the two differ by more than their errors. A stated rate has none."""
        if (measured := self.measured) is None:
            return False
        below, above = (Z * self.assumed * each for each in self.effect.doubt(0)[0])
        # An experiment's interval has allowed for the number of its arms already.
        gap = (measured.value - self.assumed) * (Z / z_for(self.tests) if self.pooled else 1)
        if gap > 0:
            return gap > math.hypot(measured.value - measured.low, above)
        return -gap > math.hypot(measured.high - measured.value, below)

    def profit_at(self, save_rate: float) -> float:
        """Today's list is taken to miss its own rate by the same factor."""
        factor = float(self.forecast.prices.save_rate) / (self.assumed or math.inf) or 1
        return self.forecast.profit_at(save_rate * factor)

    @property
    def profit_at_best(self) -> float:
        """At the top of the measured interval, or as forecast if there is none."""
        return (
            self.profit_at(self.measured.high)
            if self.measured
            else self.forecast.point.profit.value
        )
