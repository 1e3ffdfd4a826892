"""The models' out-of-fold scores, calibrated and priced, and the choice among them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
lazy from joblib import Parallel, delayed

from analysis.customers.customers import Customers, Scored
from analysis.decision.choice import Choice, choose
from analysis.decision.evaluation import Evaluation, ModelMetrics, Part, evaluate
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.models.cross_prediction import OutOfFold
from analysis.models.fitting import MOST_TRAINING_ROWS
from analysis.ranking.calibration import RISK_DIGITS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evidence:
    """All that the documents may know of a comparison."""

    customers: int
    leavers: int
    """As read, before any weighting."""
    weighted_rate: float
    test: int
    training_limit: int | None
    """Set when the models learnt from a sample of this size."""
    metrics: dict[str, ModelMetrics]
    choice: Choice

    @property
    def outcome_rate(self) -> float:
        return self.leavers / self.customers

    @property
    def chosen(self) -> ModelMetrics:
        return self.metrics[self.choice.chosen]


@dataclass(frozen=True)
class Comparison:
    predicted: OutOfFold
    units: OutOfFold
    """The same, with a row for each unit that a list counts."""
    policy: Policy
    customers: Customers
    """The units that were scored and not treated. The three parts are masks over these."""
    validation: Part
    test: Part
    everyone: Part
    models: dict[str, Evaluation]
    choice: Choice

    @classmethod
    def of(
        cls,
        predicted: OutOfFold,
        payoff_of: Callable[[Customers], Payoff],
        policy: Policy,
        base: int,
    ) -> Self:
        """Only validation informs the choice. Money is for a campaign among `base` customers."""
        log.info("Comparing the models")
        units = predicted.per_unit()
        history, split, scores = units.history, units.split, units.scores
        is_evidence = split.is_scored & ~history.called
        rows = slice(None) if is_evidence.all() else is_evidence
        customers, is_test = history.take(rows), split.is_test[rows]
        validation, test, everyone = (
            Part.of(customers, each, payoff_of(customers), base, predicted.seed)
            for each in (~is_test, is_test, np.ones_like(is_test))
        )
        folds = [each.score[rows][~is_test] for each in split.rounds]
        tasks = (
            delayed(evaluate)(s[rows], validation, test, folds, policy) for s in scores.values()
        )
        models = dict(zip(scores, Parallel(-1, prefer="threads")(tasks), strict=True))
        choice = choose(models, validation)
        return cls(predicted, units, policy, customers, validation, test, everyone, models, choice)

    @property
    def chosen(self) -> Evaluation:
        return self.models[self.choice.chosen]

    @property
    def scored(self) -> Scored:
        """`customers`, as the chosen model scored them."""
        return Scored(self.customers, self.chosen.score, self.chosen.risk)

    @cached_property
    def populations(self) -> tuple[Population, Population]:
        """The validation part and the test part, as the chosen model ranks them."""
        risk = self.chosen.risk
        return self.validation.population(risk), self.test.population(risk)

    def both_arms(self, name: str) -> Scored:
        """All the rows of an experiment, with their risk of leaving untreated by one model."""
        score = self.units.scores[name]
        risk = self.models[name].calibration(score).round(RISK_DIGITS)
        return Scored(self.units.history, score, risk)

    def choosing(self, name: str) -> Self:
        return replace(self, choice=replace(self.choice, chosen=name))

    def priced(self, payoff: Payoff) -> Self:
        """With another payoff for `customers`. The models' metrics stay as they were compared."""
        validation, test, everyone = (
            replace(part, payoff=payoff.take(part.rows))
            for part in (self.validation, self.test, self.everyone)
        )
        return replace(self, validation=validation, test=test, everyone=everyone)

    def evidence(self) -> Evidence:
        customers, predicted = self.customers, self.predicted
        is_sampled = predicted.split.final.sum() > MOST_TRAINING_ROWS and customers.columns
        return Evidence(
            customers=len(customers),
            leavers=int(customers.outcome.sum()),
            weighted_rate=customers.rate,
            test=len(self.test.outcome),
            training_limit=MOST_TRAINING_ROWS if is_sampled else None,
            metrics={name: each.metrics for name, each in self.models.items()},
            choice=self.choice,
        )

    def table(self) -> pd.DataFrame:
        """The rows of scores.csv."""
        customers = self.customers
        columns = {
            **customers.frame.filter(["id", "person"]),
            "part": pd.array(["validation", "test"], dtype="str").take(self.test.rows.astype(int)),
            "outcome": customers.outcome.astype(np.int8),
            "weight": customers.weight,
            "value": self.everyone.payoff.value,
        }
        if customers.is_dated:
            codes, days = pd.factorize(customers.days("date"))
            columns["date"] = pd.array(days.astype("datetime64[D]").astype(str), "str").take(codes)
        for name, model in self.models.items():
            columns |= {name: model.score, f"{name}_risk": model.risk}
        return pd.DataFrame(columns, copy=False)
