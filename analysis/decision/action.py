"""What is done to those on the list: what it costs, what it is worth, and what it achieves."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from analysis.config.kinds import share_of_column
from analysis.customers.customers import MEASURED_VALUE, Customers, Scored
from analysis.decision.effects import Certain, Effect, Measure, Measured
from analysis.decision.experiment import Experiment
from analysis.decision.payoff import Amount, Payoff
from analysis.decision.sample import ScoredSample
from analysis.settings import Settings


@dataclass(frozen=True)
class Action:
    name: str
    prices: Mapping[str, float | str | None]
    """Each field of the payoff but the save rate -> an amount, or the column that holds amounts.
    A value of None is one that the source measures."""
    effect: Effect

    @classmethod
    def of(cls, settings: Settings, history: Customers, carried: Effect | None) -> Self:
        """`carried` is what an earlier period's experiment measured."""
        prices = settings.stakes
        stated = prices.pop("save_rate", None)
        if not settings.rules.needs_control_group:
            effect: Effect = Certain(None)
        elif history.is_experiment:
            experiment = Experiment.of(history.units())
            effect = Measured(stated, experiment, Measure.of(experiment.save_rate))
        else:
            effect = replace(carried, stated=stated) if carried else Effect(stated)
        return cls(settings.rules.action, prices, effect)

    def price(self, field: str, customers: Customers) -> Amount:
        price = self.prices.get(field, 0.0)
        if price is None:
            return customers.frame[MEASURED_VALUE].to_numpy()
        if not isinstance(price, str):
            return price
        share, column = share_of_column(price)
        return customers.supplied[column] if share == 1 else share * customers.supplied[column]

    def payoff(self, customers: Customers) -> Payoff:
        """At one save rate for all."""
        amounts: dict[str, Any] = {field: self.price(field, customers) for field in self.prices}
        return Payoff(save_rate=self.effect.common_rate, **amounts)

    def sample(self, scored: Scored) -> ScoredSample:
        """Customers with their risks and their payoffs, each at their own save rate."""
        payoff = replace(self.payoff(scored.customers), save_rate=self.effect.save_rates(scored))
        return ScoredSample(scored.risk, payoff, scored.customers.weight)
