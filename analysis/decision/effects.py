"""What an action achieves, and how well that is known: certain, stated, measured or by group."""

from dataclasses import dataclass, field, replace

import numpy as np

from analysis.customers.customers import Scored
from analysis.decision.comparison import Comparison
from analysis.decision.cross_fitting import CrossFittedUplift
from analysis.decision.experiment import Experiment
from analysis.decision.payoff import Amount, Payoff
from analysis.decision.population import Population
from analysis.decision.save_rate import Trial, Z, estimate_save_rate, risk_difference_margins
from analysis.decision.uplift import Covariates, GroupRates, most_significant_grouping
from analysis.ranking.draws import Estimate

NEARLY_ALL = 0.95


@dataclass(frozen=True)
class Observed:
    """What the outcomes of one issued list show."""

    save_rate: Estimate
    precision: float
    """The share of those acted on who would otherwise have left."""
    half_widths: tuple[float, float]
    """How far below and above its estimate the share who were kept may lie."""


@dataclass(frozen=True)
class Effect:
    """One save rate for all, which the analyst has stated. The subclasses know more."""

    stated: float | None
    experiment: Experiment | None = None
    rates: GroupRates | None = None

    needs_control_group = True

    @property
    def common_rate(self) -> float:
        """The one rate for all at which models are compared, and past periods are replayed."""
        if self.stated is not None:
            return self.stated
        return max(self.experiment.save_rate.value, 0.0) if self.experiment else 1.0

    @property
    def check_of_stated(self) -> Estimate | None:
        """The experiment's measure of the very thing that was stated, if there are both."""
        return self.experiment.save_rate if self.experiment and self.stated is not None else None

    def fitted(self, comparison: Comparison) -> tuple[Effect, Comparison]:
        """The effect once customers' risks are known, and the choice of model that suits it."""
        return self, comparison

    def save_rates(self, scored: Scored) -> Amount:
        return self.common_rate

    def adjusted(
        self, population: Population, comparison: Comparison, payoff: Payoff
    ) -> tuple[Population, Estimate | None]:
        """The population with the effect's error and bias, and any gain from ranking by it.

        `payoff` is that of all the comparison's units, at the common rate.
        """
        return population, None

    def observed(self, trial: Trial, listed: int) -> Observed | None:
        """From a list's own two groups. A pooled rate would credit it with earlier successes."""
        if (rate := estimate_save_rate([trial])) is None:
            return None
        return Observed(rate, trial.controls_left / trial.controls, risk_difference_margins(trial))


class Certain(Effect):
    """The action always works, as declining a loan always prevents its default."""

    needs_control_group = False

    def observed(self, trial: Trial, listed: int) -> Observed | None:
        """Outcomes exist only if the list was tried on paper. A few exceptions are no sample."""
        if not trial.called or trial.called < NEARLY_ALL * listed:
            return None
        return Observed(Estimate(1.0, 1.0, 1.0), trial.called_left / trial.called, (0.0, 0.0))


class Measured(Effect):
    """One save rate for all, from a history that is a randomised experiment."""

    def fitted(self, comparison: Comparison) -> tuple[Effect, Comparison]:
        """Test whether the rate differs between groups.

        If it differs by risk, the list need not come from the top of the ranking. What then counts
        is how well a model ranks everyone, so the best AUC is chosen.
        """
        rows = comparison.both_arms(comparison.choice.best_auc)
        called, left = rows.customers.called, rows.customers.outcome
        rates, differs = most_significant_grouping(Covariates.of(rows), called, left)
        if not differs:
            return self, comparison
        if rates.grouping.by is None:
            comparison = comparison.choosing(comparison.choice.best_auc)
        return ByGroup(self.stated, self.experiment, rates=rates).fitted(comparison)

    def adjusted(
        self, population: Population, comparison: Comparison, payoff: Payoff
    ) -> tuple[Population, Estimate | None]:
        assert self.experiment is not None
        rate = self.experiment.save_rate
        if self.stated is not None or rate.value <= 0:
            return population, None
        below, above = (abs(end / rate.value - 1) / Z for end in (rate.low, rate.high))
        return replace(population, relative_error=(below, above)), None


@dataclass(frozen=True)
class ByGroup(Effect):
    """A save rate for each group, from this study's experiment or from an earlier period's."""

    rates: GroupRates = field(kw_only=True)
    scale: float = 1.0
    """The factor by which a stated rate has moved them all."""

    @property
    def check_of_stated(self) -> Estimate | None:
        """A stated rate is of those whom calls help, so it cannot be held against everyone's."""
        return super().check_of_stated if (self.rates.table["shrunk"] > 0).all() else None

    def fitted(self, comparison: Comparison) -> tuple[Effect, Comparison]:
        rows = Covariates.of(comparison.scored)
        scale = 1.0 if self.stated is None else self.rates.scale_to(self.stated, rows)
        return replace(self, rates=self.rates.times(scale), scale=scale), comparison

    def save_rates(self, scored: Scored) -> Amount:
        return self.rates(Covariates.of(scored))

    def adjusted(
        self, population: Population, comparison: Comparison, payoff: Payoff
    ) -> tuple[Population, Estimate | None]:
        if self.experiment is None:
            return population, None
        policy, candidates = comparison.policy, population.candidates
        listed = policy.length(population)
        rows = comparison.both_arms(comparison.choice.chosen)
        uplift = CrossFittedUplift.of(rows, payoff, listed / (candidates.size or 1))
        contacts = float(policy.contacts(listed))
        gain = uplift.gain(self.experiment.save_rate.value, self.scale, contacts)
        if self.stated is not None:  # a stated rate is taken as given
            return population, gain
        ratio, error = uplift.optimism_correction(self.rates)
        ratio = min(ratio, 1 / max(float(np.max(candidates.sample.payoff.save_rate)), 1e-9))
        return replace(population, optimism_correction=ratio, relative_error=(error, error)), gain
