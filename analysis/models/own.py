"""The analyst's own scikit-learn classifiers, which `estimators` names."""

import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

import numpy as np
from sklearn.base import clone
from sklearn.utils.validation import has_fit_parameter

from analysis.config.value_types import Factory
from analysis.errors import InputError
from analysis.models.fitting import Estimator, Model, predict
from analysis.settings import Settings

REMEDY = "Give a scikit-learn classifier that scores arrays of numbers. See docs/python.md."


class Own:
    """A fresh copy of one, seeded unless it has a seed."""

    def __init__(self, name: str, estimator: Estimator, matrix: np.ndarray, seed: int) -> None:
        unset = [key for key, each in estimator.get_params().items() if each is None]
        seeds = {key: seed for key in unset if key.endswith("random_state")}
        self.name, self.estimator = name, clone(estimator).set_params(**seeds)

    def fit(self, matrix: np.ndarray, outcome: np.ndarray, sample_weight: Any) -> Self:
        """One that takes no weights learns without them. Its calibration still has them."""
        key = None if sample_weight is None else _weight_parameter(self.estimator)
        with _blamed_on(self.name):
            self.estimator.fit(
                matrix.copy(), outcome.astype(int), **({key: sample_weight} if key else {})
            )
        return self

    def decision_function(self, matrix: np.ndarray) -> np.ndarray:
        with _blamed_on(self.name):
            return np.asarray_chkfinite(predict(self.estimator, matrix.copy()), dtype=float)


def own_models(settings: Settings) -> list[Model]:
    found = own_estimators(settings).items()
    return [Model(name, {name: partial(Own, name, each)}) for name, each in found]


def own_estimators(settings: Settings) -> dict[str, Estimator]:
    found = {}
    for name, given in (settings.estimators or {}).items():
        with _blamed_on(name):
            found[name] = clone(_made_by(given) if isinstance(given, Factory) else given)
            if not any(hasattr(found[name], e) for e in ("predict_proba", "decision_function")):
                raise TypeError("it has neither predict_proba nor decision_function")
    return found


def _made_by(factory: Factory) -> Estimator:
    """The file may import others beside it. Those are read afresh each time, and leave no cache."""
    folder, before = factory.file.resolve().parent, set(sys.modules)
    with patch.multiple(sys, path=[*sys.path, str(folder)], dont_write_bytecode=True):
        try:
            if not callable(make := runpy.run_path(str(factory.file)).get(factory.function)):
                raise NameError(f"{factory.file} has no function {factory.function}")
            return make()
        finally:
            for name in {each.stem for each in folder.glob("*.py")} - before:
                sys.modules.pop(name, None)


def _weight_parameter(estimator: Estimator) -> str | None:
    """The keyword by which weights reach the learner, inside any pipeline or grid search."""
    if hasattr(estimator, "steps"):
        step, last = estimator.steps[-1]
        return (key := _weight_parameter(last)) and f"{step}__{key}"
    if has_fit_parameter(estimator, "sample_weight"):
        return "sample_weight"
    return _weight_parameter(estimator.estimator) if hasattr(estimator, "refit") else None


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the analyst's code may raise anything
        *_, (frame, line) = traceback.walk_tb(error.__traceback__)
        file = frame.f_code.co_filename
        place = "" if file == __file__ else f" ({Path(file).name}, line {line})"
        raise InputError(
            f"estimators.{name}", f"{type(error).__name__}: {error}{place}", REMEDY
        ) from error
