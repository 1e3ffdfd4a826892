"""What is done to those on the list: what it costs, what it is worth, and what it achieves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from analysis.config.kinds import share_of_column
from analysis.customers.customers import MEASURED_VALUE, Customers, Scored
from analysis.decision.comparison import Comparison
from analysis.decision.cross_fitted_mix import cross_fitted_mix
from analysis.decision.effects import Certain, Effect, Measure, Measured
from analysis.decision.experiment import Experiment
from analysis.decision.payoff import Amount, Payoff
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.ranking.draws import Estimate
from analysis.settings import Settings


@dataclass(frozen=True)
class Action:
    name: str
    prices: Mapping[str, float | str | None]
    """Each field of the payoff but the save rate -> an amount, or the column that holds amounts.
    A value of None is one that the source measures."""
    effect: Effect
    others: tuple[Action, ...] = ()
    """The study's further actions. Their payoffs travel with this one's."""

    @classmethod
    def of(cls, settings: Settings, history: Customers, carried: Mapping[str, Effect]) -> Self:
        """`carried` is what an earlier period's experiment measured of each action."""
        arms, found = settings.arms, []
        for name, alone in settings.actions.items():
            prices = alone.stakes
            stated = prices.pop("save_rate", None)
            if not settings.rules.needs_control_group:
                effect: Effect = Certain(None)
            elif name in arms:
                experiment = Experiment.of(history.units(), arms.index(name) + 1, len(arms))
                effect = Measured(stated, experiment, Measure.of(experiment.save_rate))
            else:
                effect = replace(carried.get(name, Effect(None)), stated=stated)
            found.append(cls(name, prices, effect))
        return replace(found[0], others=tuple(found[1:]))

    @property
    def menu(self) -> tuple[Action, ...]:
        return replace(self, others=()), *self.others

    @property
    def effects(self) -> dict[str, Effect]:
        return {each.name: each.effect for each in self.menu}

    def with_effects(self, effects: Iterable[Effect]) -> Action:
        first, *others = (replace(a, effect=e) for a, e in zip(self.menu, effects, strict=True))
        return replace(first, others=tuple(others))

    def fitted(self, comparison: Comparison) -> tuple[Action, Comparison]:
        """With each effect once customers' risks are known, and the model that suits them."""
        effects = []
        for each in self.menu:
            effect, comparison = each.effect.fitted(comparison)
            effects.append(effect)
        return self.with_effects(effects), comparison

    def cross_fitted(
        self, population: Population, comparison: Comparison
    ) -> tuple[Action, Estimate | None]:
        """With the bias and the error of the plan, and any gain from ranking by group."""
        if not self.others:
            payoff = self.payoff(comparison.units.history)
            effect, uplift = self.effect.cross_fitted(population, comparison, payoff)
            return self.with_effects([effect]), uplift
        effects = list(self.effects.values())
        if any(each.experiment and each.is_measured for each in effects):
            rows, size = comparison.both_arms(comparison.choice.chosen), population.candidates.size
            payoff = self.sample(rows).payoff
            effects = cross_fitted_mix(effects, rows, payoff, comparison.policy, size or 1)
        return self.with_effects(effects), None

    def doubted(self, population: Population, of_values: float = 0.0) -> Population:
        """The population with each measure's bias and error, and its values' relative error."""
        (error, correction), *others = (each.effect.doubt(of_values) for each in self.menu)
        return replace(
            population,
            relative_error=error,
            optimism_correction=correction,
            correction_by_depth=self.effect.correction_by_depth,
            doubts=tuple(others),
        )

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
        others = tuple(each.payoff(customers) for each in self.others)
        return Payoff(save_rate=self.effect.common_rate, others=others, **amounts)

    def sample(self, scored: Scored) -> ScoredSample:
        """Customers with their risks and their payoffs, each at their own save rate."""
        payoff = Payoff.of_all(
            replace(each.payoff(scored.customers), save_rate=each.effect.save_rates(scored))
            for each in self.menu
        )
        return ScoredSample(scored.risk, payoff, scored.customers.weight)
