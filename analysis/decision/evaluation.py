"""One model's out-of-fold scores: calibrated on validation, and judged there and on the test."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from analysis.customers.customers import Customers
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.decision.uncertainty import forecast_errors
from analysis.ranking.calibration import RISK_DIGITS, Calibration
from analysis.ranking.draws import Draws, Estimate
from analysis.ranking.intervals import bootstrap_intervals, delong_interval
from analysis.ranking.sweep import Ranking, Sweep


@dataclass(frozen=True)
class Part:
    """Some rows of the history, with all that is the same whichever model scores them."""

    rows: np.ndarray
    outcome: np.ndarray
    weight: np.ndarray
    weight_error: np.ndarray | None
    payoff: Payoff
    draws: Draws
    period: np.ndarray | None
    person: np.ndarray | None
    """Both are None for a single snapshot."""

    @classmethod
    def of(cls, history: Customers, rows: np.ndarray, payoff: Payoff, base: int, seed: int) -> Self:
        """`rows` masks the history and its payoff. The weights are scaled to `base` customers."""
        weight, person = history.weight[rows], history.person[rows]
        error, period = history.frame.get("weight_error"), None
        if history.is_dated:
            period = history.period[rows] - history.days("known").max()
        return cls(
            rows,
            history.outcome[rows],
            weight * (base / weight.sum()),
            None if error is None else error.to_numpy()[rows],
            payoff.take(rows),
            Draws.of(person - person[0], seed),
            period,
            person if history.is_dated else None,
        )

    def sample(self, risk: np.ndarray) -> ScoredSample:
        """`risk`, like any score below, is for every row of the history."""
        return ScoredSample(
            risk[self.rows],
            self.payoff,
            self.weight,
            self.outcome,
            self.draws.block,
            self.weight_error,
            self.period,
        )

    def population(self, risk: np.ndarray) -> Population:
        return Population.of(self.sample(risk), self.draws)

    def ranking(self, score: np.ndarray) -> Ranking:
        return Ranking(score[self.rows], self.outcome, self.weight)


@dataclass(frozen=True)
class Metrics:
    auc: float
    average_precision: float
    profit: float
    """Of the study's policy, were that part the next campaign."""

    @classmethod
    def of(cls, sweep: Sweep, profit: float) -> Self:
        return cls(float(sweep.auc), float(sweep.average_precision), profit)


@dataclass(frozen=True)
class ModelMetrics:
    """All that the documents may know of a model. Intervals and the curve are of validation."""

    validation: Metrics
    test: Metrics
    auc: Estimate
    average_precision: Estimate
    fold_aucs: tuple[float, ...]
    curve: pd.DataFrame


@dataclass(frozen=True)
class Calibrated:
    """All that the choice of a model needs to know of it. The figures are of validation."""

    score: np.ndarray
    risk: np.ndarray
    calibration: Calibration
    profit: float
    profit_errors: np.ndarray
    log_loss: float

    @classmethod
    def of(cls, score: np.ndarray, validation: Part, policy: Policy) -> Self:
        weight = validation.weight / validation.weight.mean()
        calibration = Calibration.fit(score[validation.rows], validation.outcome, weight)
        risk = calibration(score).round(RISK_DIGITS)
        # Models are compared on the same periods, so the swing between those is no part of a gap.
        seen = replace(validation, period=None).population(risk)
        plan, own = policy.plan(seen), risk[validation.rows]
        chance = np.where(validation.outcome, own, 1 - own).clip(10.0**-RISK_DIGITS)
        log_loss = float(np.average(-np.log(chance), weights=weight))
        errors = forecast_errors(seen, plan)
        return cls(score, risk, calibration, plan.totals.profit, errors, log_loss)


@dataclass(frozen=True)
class Evaluation(Calibrated):
    """And all that the report shows of it."""

    metrics: ModelMetrics
    sweep: Sweep
    """On validation, thinned, and then the same for each resample."""
    sweep_resampled: Sweep


def evaluate(
    score: np.ndarray, validation: Part, test: Part, folds: list[np.ndarray], policy: Policy
) -> Evaluation:
    """`folds` are masks over the validation part."""
    ranking = validation.ranking(score)
    model = Calibrated.of(score, validation, policy)
    resampled, on_test = ranking.resample(validation.draws), test.population(model.risk)
    metrics = ModelMetrics(
        validation=Metrics.of(ranking.sweep, model.profit),
        test=Metrics.of(test.ranking(score).sweep, policy.plan(on_test).totals.profit),
        auc=delong_interval(ranking, validation.person),
        average_precision=bootstrap_intervals(ranking.sweep, resampled)[1],
        fold_aucs=_fold_aucs(score[validation.rows], validation, folds),
        curve=ranking.curve(),
    )
    return Evaluation(
        **vars(model), metrics=metrics, sweep=ranking.sweep.thinned(), sweep_resampled=resampled
    )


def _fold_aucs(score: np.ndarray, validation: Part, folds: list[np.ndarray]) -> tuple[float, ...]:
    """A fold that lacks an outcome has no AUC, and is left out."""
    outcome, weight = validation.outcome, validation.weight
    judged = (rows for rows in folds if outcome[rows].any() and not outcome[rows].all())
    return tuple(float(Ranking(score[r], outcome[r], weight[r]).sweep.auc) for r in judged)
