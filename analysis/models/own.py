"""The analyst's own scikit-learn classifiers, which `estimators` names."""

import runpy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils.validation import has_fit_parameter

from analysis.config.value_types import Factory
from analysis.errors import InputError
from analysis.models.fitting import Estimator, Model, predict
from analysis.settings import Settings


class Own:
    """A fresh copy of one, seeded unless it has a seed. Its faults are the analyst's to mend."""

    def __init__(self, name: str, estimator: Estimator, matrix: np.ndarray, seed: int) -> None:
        unset = [key for key, each in estimator.get_params().items() if each is None]
        seeds = {key: seed for key in unset if key.endswith("random_state")}
        self.name, self.estimator = name, clone(estimator).set_params(**seeds)

    def fit(self, matrix: np.ndarray, outcome: np.ndarray, sample_weight: Any) -> Self:
        """One that takes no weights learns without them. Its calibration still has them."""
        step, last = getattr(self.estimator, "steps", [("", self.estimator)])[-1]
        is_weighted = sample_weight is not None and has_fit_parameter(last, "sample_weight")
        weights = (
            {f"{step}__sample_weight".removeprefix("__"): sample_weight} if is_weighted else {}
        )
        with _blamed_on(self.name):
            self.estimator.fit(matrix.copy(), outcome.astype(int), **weights)
        return self

    def decision_function(self, matrix: np.ndarray) -> np.ndarray:
        with _blamed_on(self.name):
            return np.asarray_chkfinite(predict(self.estimator, matrix.copy()), dtype=float)


def own_models(settings: Settings) -> Iterator[Model]:
    for name, given in (settings.estimators or {}).items():
        with _blamed_on(name):
            if isinstance(given, Factory):
                if not callable(make := runpy.run_path(str(given.file)).get(given.function)):
                    raise NameError(f"{given.file} has no function {given.function}")
                given = make()
            if not (hasattr(given, "__sklearn_tags__") and is_classifier(clone(given))):
                raise TypeError(f"it is a {type(given).__name__}, and no classifier")
        yield Model(name, {name: partial(Own, name, given)})


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the analyst's code may raise anything
        remedy = "Give a scikit-learn classifier that scores arrays of numbers. See docs/python.md."
        raise InputError(
            f"estimators.{name}", f"{type(error).__name__}: {error}", remedy
        ) from error
