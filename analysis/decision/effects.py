"""What an action achieves, and how well that is known: certain, stated, measured or by group."""

from dataclasses import dataclass, field, replace

import numpy as np

from analysis.customers.customers import Scored
from analysis.decision.comparison import Comparison
from analysis.decision.cross_fitting import CrossFittedUplift
from analysis.decision.experiment import Experiment
from analysis.decision.payoff import Amount, Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Curve, Population
from analysis.decision.save_rate import Trial, Z, risk_difference_margins
from analysis.decision.uplift import Covariates, GroupRates, most_significant_grouping
from analysis.ranking.draws import LEVEL, Estimate
from analysis.ranking.intervals import wilson

NEARLY_ALL = 0.95


@dataclass(frozen=True)
class Observed:
    """What the outcomes of one issued list show."""

    precision: Estimate
    """The share of those acted on who would otherwise have left."""
    kept: Estimate
    """The share of those acted on who were kept."""


@dataclass(frozen=True)
class Measure:
    """What an experiment showed of the save rate. Later periods carry it on."""

    overall: float
    error: tuple[float, float]
    """The relative standard error of a list's rate, below and above."""
    optimism_correction: float = 1.0
    by_depth: Curve | None = field(default=None, compare=False)
    """The correction of a list of any other length. It is not carried on."""

    @classmethod
    def of(cls, rate: Estimate) -> Measure:
        if rate.value <= 0:
            return cls(0.0, (0.0, 0.0))
        below, above = (abs(end / rate.value - 1) / Z for end in (rate.low, rate.high))
        return cls(rate.value, (below, above))


@dataclass(frozen=True)
class Effect:
    """One save rate for all: the stated one or, failing that, the one that was measured.

    A stated rate is always that of the list: the share of its leavers that calls keep.
    """

    stated: float | None
    experiment: Experiment | None = None
    measure: Measure | None = None
    rates: GroupRates | None = None

    needs_control_group = True

    @property
    def common_rate(self) -> float:
        """The one rate for all at which models are compared, and past periods are replayed."""
        if self.stated is not None:
            return self.stated
        return self.measure.overall if self.measure else 1.0

    @property
    def check_of_stated(self) -> Estimate | None:
        """The experiment's measure of the very thing that was stated, if there are both."""
        return self.experiment.save_rate if self.experiment and self.stated is not None else None

    def fitted(self, comparison: Comparison) -> tuple[Effect, Comparison]:
        """The effect once customers' risks are known, and the choice of model that suits it."""
        return self, comparison

    def save_rates(self, scored: Scored) -> Amount:
        return self.common_rate

    def scaled(self, population: Population, policy: Policy, action: int) -> Effect:
        """The effect at which that action's list, were it the only one, has the stated rate."""
        return self

    def cross_fitted(
        self, population: Population, comparison: Comparison, payoff: Payoff
    ) -> tuple[Effect, Estimate | None]:
        """The effect with the bias and the error of its list, and any gain from ranking by it.

        `payoff` is that of all the comparison's units, at the common rate.
        """
        return self, None

    @property
    def is_measured(self) -> bool:
        return self.measure is not None and self.stated is None

    @property
    def correction_by_depth(self) -> Curve | None:
        return self.measure.by_depth if self.measure and self.is_measured else None

    def doubt(self, of_values: float) -> tuple[tuple[float, float], float]:
        """A list's relative error with that of its values, and its correction for optimism.

        A stated rate is taken as given.
        """
        if self.measure is None or self.stated is not None:
            return (of_values, of_values), 1.0
        below, above = np.hypot(of_values, self.measure.error)
        return (below, above), self.measure.optimism_correction

    def observed(self, trial: Trial, listed: int) -> Observed | None:
        """From a list's own two groups. A pooled rate would credit it with earlier successes."""
        if not (trial.called and trial.controls):
            return None
        precision = wilson(trial.controls_left, trial.controls, LEVEL)
        kept = precision.value - trial.called_left / trial.called
        below, above = risk_difference_margins(trial)
        return Observed(precision, Estimate(kept, kept - below, kept + above))


class Certain(Effect):
    """The action always works, as declining a loan always prevents its default."""

    needs_control_group = False

    def observed(self, trial: Trial, listed: int) -> Observed | None:
        """Outcomes exist only if the list was tried on paper. A few exceptions are no sample."""
        if not trial.called or trial.called < NEARLY_ALL * listed:
            return None
        precision = wilson(trial.called_left, trial.called, LEVEL)
        return Observed(precision, Estimate(*[precision.value] * 3))


class Measured(Effect):
    """One save rate for all, from a history that is a randomised experiment."""

    def fitted(self, comparison: Comparison) -> tuple[Effect, Comparison]:
        """Test whether the rate differs between groups.

        If it differs by risk, the list need not come from the top of the ranking. What then counts
        is how well a model ranks everyone, so the best AUC is chosen.
        """
        assert self.experiment is not None
        rows, arms = comparison.both_arms(comparison.choice.best_auc), self.experiment.arms
        rows = rows.take(np.flatnonzero(self.experiment.rows(rows.customers)))
        called, left = rows.customers.called, rows.customers.outcome
        rates, differs = most_significant_grouping(Covariates.of(rows), called, left, arms)
        if not differs:
            return self, comparison
        if rates.grouping.by is None:
            comparison = comparison.choosing(comparison.choice.best_auc)
        return ByGroup(self.stated, self.experiment, self.measure, rates=rates), comparison


@dataclass(frozen=True)
class ByGroup(Effect):
    """A save rate for each group, from this study's experiment or from an earlier period's."""

    rates: GroupRates = field(kw_only=True)
    list_rate: float = 0.0
    """Where a rate is stated: that of the list which the measured rates would give."""

    @property
    def scale(self) -> float:
        """The factor by which a stated rate has moved them all."""
        return self.stated / self.list_rate if self.stated is not None and self.list_rate else 1.0

    @property
    def check_of_stated(self) -> Estimate | None:
        if not (self.experiment and self.measure and self.list_rate):
            return None
        rate, (below, above) = self.list_rate * self.measure.optimism_correction, self.measure.error
        return Estimate(
            min(rate, 1), min(rate * (1 - Z * below), 1), min(rate * (1 + Z * above), 1)
        )

    def save_rates(self, scored: Scored) -> Amount:
        return self.rates(Covariates.of(scored))

    def scaled(self, population: Population, policy: Policy, action: int) -> Effect:
        """The rates are scaled once, on the list that is drawn at the measured ones.

        If no call pays at those, the list is of all whom calls help, within capacity.
        """
        if self.stated is None:
            return self
        population, policy = population.of_action(action), policy.of_action(action)
        sample = population.candidates.sample
        helped = min(sample.weight @ np.greater(sample.payoff.save_rate, 0), policy.room)
        totals = population.forecast(policy.length(population) or helped)
        rate = max(float(totals.kept / (totals.leavers or 1)), 0)
        scaled = replace(self, list_rate=rate)
        return replace(scaled, rates=self.rates.times(scaled.scale))

    def cross_fitted(
        self, population: Population, comparison: Comparison, payoff: Payoff
    ) -> tuple[Effect, Estimate | None]:
        if self.experiment is None:
            return self, None
        policy, overall = comparison.policy, self.experiment.save_rate.value
        listed, rows = policy.length(population), comparison.both_arms(comparison.choice.chosen)
        share = listed / (population.candidates.size or 1)
        uplift = CrossFittedUplift.of(rows, payoff, share)
        ratio, error = uplift.optimism_correction(self.rates.times(1))
        depths, ratios = uplift.optimism_by_depth(share)
        most = 1 / max(float(self.rates.table["shrunk"].max()), 1e-9)
        by_depth = depths, np.minimum(ratios, most)
        measure = Measure(max(overall, 0), (error, error), min(ratio, most), by_depth)
        gain = uplift.gain(overall, self.scale, float(policy.contacts(listed)))
        return replace(self, measure=measure), gain
