"""The history as the models scored it blind, and the choice among them."""

import logging
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.customers.split import Split
from analysis.decision.choice import Choice, choose
from analysis.decision.evaluation import Evaluation, Part, evaluate
from analysis.decision.policy import Policy
from analysis.inputs import Inputs
from analysis.models.fitting import Scores

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Comparison:
    customers: Customers
    """Those who were scored and not called, as the list counts them: one row for each person."""
    validation: Part
    test: Part
    everyone: Part
    models: dict[str, Evaluation]
    choice: Choice

    @classmethod
    def of(
        cls,
        history: Customers,
        scores: Scores,
        split: Split,
        policy: Policy,
        inputs: Inputs,
    ) -> Self:
        log.info("Comparing the models")
        is_evidence = split.is_scored & ~history.called
        rows = slice(None) if is_evidence.all() else is_evidence
        scored, is_test = history.take(rows), split.is_test[rows]
        validation, test, everyone = (
            Part.of(scored, each, inputs.stakes, inputs.base, inputs.settings.seed)
            for each in (~is_test, is_test, np.ones_like(is_test))
        )
        folds = [each.score[rows][~is_test] for each in split.rounds]
        tasks = (
            delayed(evaluate)(s[rows], validation, test, folds, policy) for s in scores.values()
        )
        models = dict(zip(scores, Parallel(-1, prefer="threads")(tasks), strict=True))
        return cls(scored, validation, test, everyone, models, choose(models, validation))

    @property
    def chosen(self) -> Evaluation:
        return self.models[self.choice.chosen]

    def with_save_rates(self, rates: np.ndarray) -> Self:
        """For the forecast. The models were compared at one rate for all."""
        validation, test, everyone = (
            replace(part, payoff=replace(part.payoff, save_rate=rates[part.rows]))
            for part in (self.validation, self.test, self.everyone)
        )
        return replace(self, validation=validation, test=test, everyone=everyone)

    def table(self) -> pd.DataFrame:
        """That of scores.csv."""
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
