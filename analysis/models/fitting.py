"""Fit the candidates to some customers, and score others."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from joblib import Parallel, delayed
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from analysis.customers.customers import Customers
from analysis.models.candidates import CANDIDATES
from analysis.models.preparation import Preparation
from analysis.models.threads import on_one_core

MOST_TRAINING_ROWS = 100_000
"""Beyond this a model learns from a random sample. Every customer is still scored."""
CELLS_PER_BATCH = 500_000
DIGITS = 10
"""Scores are rounded, so that a processor's last bits do not reach the outputs."""

Scores = dict[str, np.ndarray]


@dataclass(frozen=True)
class Fitted:
    names: tuple[str, ...]
    preparation: Preparation
    estimators: dict[str, BaseEstimator]

    @classmethod
    def to(cls, customers: Customers, names: Sequence[str], seed: int) -> Self:
        sample = customers.take(training_rows(customers.outcome))
        preparation = Preparation.fit(sample)
        rows = preparation(sample.features)
        estimators = {}
        for name in _members(names):
            build = CANDIDATES[name].build
            assert build is not None
            changes = CANDIDATES[name].on_orders if sample.is_from_orders else {}
            estimators[name] = _fit(build(rows, seed).set_params(**changes), rows, sample)
        return cls(tuple(names), preparation, estimators)

    def only(self, name: str) -> Self:
        estimators = {member: self.estimators[member] for member in _members([name])}
        return replace(self, names=(name,), estimators=estimators)

    def score(self, features: np.ndarray, jobs: int = -1) -> Scores:
        size = max(CELLS_PER_BATCH // max(features.shape[1], 1), 1)
        batches = [features[start : start + size] for start in range(0, len(features), size)]
        run = Parallel(jobs if len(batches) > 1 else 1, prefer="threads")
        scored = run(delayed(self._score_batch)(batch) for batch in batches)
        return {name: np.concatenate([each[name] for each in scored]) for name in self.names}

    def _score_batch(self, features: np.ndarray) -> Scores:
        rows = self.preparation(features)
        with on_one_core():
            own = {
                name: each.predict_proba(rows)[:, 1]
                if hasattr(each, "predict_proba")
                else each.decision_function(rows)
                for name, each in self.estimators.items()
            }
        return {
            name: np.mean([own[member] for member in _members([name])], axis=0).round(DIGITS)
            for name in self.names
        }


def _members(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(m for name in names for m in CANDIDATES[name].averages or [name]))


def training_rows(outcome: np.ndarray) -> np.ndarray:
    """The first rows, which are a random sample; with one of each outcome, however rare."""
    first = np.arange(min(len(outcome), MOST_TRAINING_ROWS))
    return np.union1d(first, [outcome.argmax(), outcome.argmin()])


def _fit(estimator: BaseEstimator, rows: np.ndarray, customers: Customers) -> BaseEstimator:
    step = f"{estimator.steps[-1][0]}__" if isinstance(estimator, Pipeline) else ""
    weight = None if (customers.weight == 1).all() else customers.weight
    with on_one_core():
        return estimator.fit(rows, customers.outcome, **{f"{step}sample_weight": weight})
