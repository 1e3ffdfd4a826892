"""What is done to those on the list: what it costs, what it is worth, and what it achieves."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from analysis.config.kinds import share_of_column
from analysis.customers.customers import MEASURED_VALUE, Customers, Scored
from analysis.decision.comparison import Comparison
from analysis.decision.effects import ByGroup, Certain, Effect, Measured
from analysis.decision.experiment import Experiment
from analysis.decision.payoff import Amount, Payoff
from analysis.decision.sample import ScoredSample
from analysis.decision.uplift import GroupRates
from analysis.settings import Settings


@dataclass(frozen=True)
class Action:
    name: str
    prices: Mapping[str, float | str | None]
    """Each field of the payoff but the save rate -> an amount, or the column that holds amounts.
    A value of None is one that the source measures."""
    effect: Effect

    @classmethod
    def of(cls, settings: Settings, history: Customers, carried: GroupRates | None) -> Self:
        """`carried` are the save rates by group that an earlier period ranked with."""
        prices = settings.stakes
        stated = prices.pop("save_rate", None)
        if not settings.rules.needs_control_group:
            effect: Effect = Certain(None)
        elif history.is_experiment:
            effect = Measured(stated, Experiment.of(history.units()))
        else:
            effect = ByGroup(stated, rates=carried) if carried else Effect(stated)
        return cls(settings.rules.action, prices, effect)

    def fitted(self, comparison: Comparison) -> tuple[Self, Comparison]:
        """The action with all that the history shows of its effect, and the history so priced."""
        effect, comparison = self.effect.fitted(comparison)
        action = replace(self, effect=effect)
        return action, comparison.priced(action.sample(comparison.scored).payoff)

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
