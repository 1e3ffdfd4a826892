"""The models' out-of-fold scores, calibrated and priced, and the choice among them."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.customers.customers import Customers, Scored
from analysis.decision.choice import Choice, choose
from analysis.decision.evaluation import Evaluation, Part, evaluate
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.models.cross_prediction import OutOfFold
from analysis.ranking.calibration import RISK_DIGITS

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    predicted: OutOfFold
    """With a row for each unit that a list counts."""
    customers: Customers
    """Those of them who were scored and not treated. The three parts are masks over these."""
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
        seed: int,
    ) -> Self:
        """Only validation informs the choice. Money is for a campaign among `base` customers."""
        log.info("Comparing the models")
        predicted = predicted.per_unit()
        history, split, scores = predicted.history, predicted.split, predicted.scores
        is_evidence = split.is_scored & ~history.called
        rows = slice(None) if is_evidence.all() else is_evidence
        customers, is_test = history.take(rows), split.is_test[rows]
        validation, test, everyone = (
            Part.of(customers, each, payoff_of(customers), base, seed)
            for each in (~is_test, is_test, np.ones_like(is_test))
        )
        folds = [each.score[rows][~is_test] for each in split.rounds]
        tasks = (
            delayed(evaluate)(s[rows], validation, test, folds, policy) for s in scores.values()
        )
        models = dict(zip(scores, Parallel(-1, prefer="threads")(tasks), strict=True))
        choice = choose(models, validation)
        return cls(predicted, customers, validation, test, everyone, models, choice)

    @property
    def chosen(self) -> Evaluation:
        return self.models[self.choice.chosen]

    @property
    def scored(self) -> Scored:
        """`customers`, as the chosen model scored them."""
        return Scored(self.customers, self.chosen.score, self.chosen.risk)

    def both_arms(self, name: str) -> Scored:
        """All the rows of an experiment, with their risk of leaving untreated by one model."""
        score = self.predicted.scores[name]
        risk = self.models[name].calibration(score).round(RISK_DIGITS)
        return Scored(self.predicted.history, score, risk)

    def choosing(self, name: str) -> Self:
        return replace(self, choice=replace(self.choice, chosen=name))

    def priced(self, payoff: Payoff) -> Self:
        """With another payoff for `customers`. The models' metrics stay as they were compared."""
        validation, test, everyone = (
            replace(part, payoff=payoff.take(part.rows))
            for part in (self.validation, self.test, self.everyone)
        )
        return replace(self, validation=validation, test=test, everyone=everyone)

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
