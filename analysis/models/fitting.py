"""A model, and several of them fitted to the same training rows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
lazy from joblib import Parallel, delayed

from analysis.customers.customers import Customers
from analysis.models.preparation import Preparation
from analysis.models.threads import on_one_core

MOST_TRAINING_ROWS = 100_000
"""Beyond this a model learns from a random sample. Every customer is still scored."""
CELLS_PER_BATCH = 500_000
DIGITS = 10
"""Scores are rounded, so that a processor's last bits do not reach the outputs."""

Scores = dict[str, np.ndarray]
Estimator = Any
"""A scikit-learn classifier. That library is slow to import, and reading a file needs none."""
Build = Callable[[np.ndarray, int], Estimator]
"""From the design matrix of the training rows and the seed, an estimator that is not yet fitted."""


@dataclass(frozen=True)
class Model:
    """Anything that ranks customers: an estimator, an average of several, or a ready-made score."""

    name: str
    members: Mapping[str, Build] = field(default_factory=dict)
    """The estimators whose scores it averages. Models that share a member share its fit. With no
    member, the score is the customers' supplied column of that name."""


@dataclass(frozen=True)
class Fitted:
    models: tuple[Model, ...]
    preparation: Preparation
    estimators: dict[str, Estimator]

    @classmethod
    def to(
        cls, history: Customers, is_training: np.ndarray, models: Sequence[Model], seed: int
    ) -> Self:
        """Fit every member of these models to the masked rows."""
        sample = history.take(_subsample(np.flatnonzero(is_training), history.outcome))
        preparation = Preparation.fit(sample)
        matrix = preparation(sample.features)
        members = {name: build for each in models for name, build in each.members.items()}
        fits = {name: _fit(build(matrix, seed), matrix, sample) for name, build in members.items()}
        return cls(tuple(models), preparation, fits)

    def only(self, name: str) -> Self:
        (model,) = (each for each in self.models if each.name == name)
        estimators = {member: self.estimators[member] for member in model.members}
        return replace(self, models=(model,), estimators=estimators)

    def score(self, features: np.ndarray, jobs: int = -1) -> Scores:
        """Each model's probability or, if it gives none, its decision function."""
        size = max(CELLS_PER_BATCH // max(features.shape[1], 1), 1)
        batches = [features[start : start + size] for start in range(0, len(features), size)]
        run = Parallel(jobs if len(batches) > 1 else 1, prefer="threads")
        scored = run(delayed(self._score_batch)(batch) for batch in batches)
        return {m.name: np.concatenate([each[m.name] for each in scored]) for m in self.models}

    def _score_batch(self, features: np.ndarray) -> Scores:
        matrix = self.preparation(features)
        with on_one_core():
            own = {name: predict(each, matrix) for name, each in self.estimators.items()}
        return {
            model.name: np.mean([own[member] for member in model.members], axis=0).round(DIGITS)
            for model in self.models
        }


def _subsample(rows: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    """The first rows, which are a random sample, and one of each outcome, however rare."""
    return np.union1d(
        rows[:MOST_TRAINING_ROWS], rows[[outcome[rows].argmax(), outcome[rows].argmin()]]
    )


def _fit(estimator: Estimator, matrix: np.ndarray, customers: Customers) -> Estimator:
    step = f"{estimator.steps[-1][0]}__" if hasattr(estimator, "steps") else ""
    weight = None if (customers.weight == 1).all() else customers.weight
    with on_one_core():
        return estimator.fit(matrix, customers.outcome, **{f"{step}sample_weight": weight})


def predict(estimator: Estimator, matrix: np.ndarray) -> np.ndarray:
    if hasattr(estimator, "predict_proba"):
        return estimator.predict_proba(matrix)[:, 1]
    return estimator.decision_function(matrix)
