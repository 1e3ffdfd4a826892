"""The chosen model, refitted on the whole history to score today's customers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.special import logit

from analysis.customers.customers import Customers, Scored
from analysis.models.cross_prediction import OutOfFold
from analysis.models.fitting import Fitted
from analysis.ranking.calibration import RISK_DIGITS, Calibration, RefitCalibration

MOST_ROWS = 200_000


@dataclass(frozen=True)
class FinalModel:
    name: str
    fitted: Fitted | None
    """None for a ready-made score."""
    calibration: Calibration
    """That of the out-of-fold scores."""
    to_risk: Callable[[np.ndarray], np.ndarray]
    today: Scored
    risk_by_folds: np.ndarray
    """The risks that a sample of today's customers get from the models that scored the history."""

    @classmethod
    def fit(
        cls, name: str, predicted: OutOfFold, calibration: Calibration, today: Customers
    ) -> Self:
        """Refit, and quantile-map its scores to the fold models'. A split by time needs no map."""
        model, split, fitted = predicted.models[name], predicted.split, None
        if model.members:
            fitted = Fitted.to(predicted.history, split.final, [model], predicted.seed)
        raw = _raw_score(name, fitted, today)
        sample = today.take(slice(MOST_ROWS))  # random, since rows are in hash order
        refit = by_folds = sample.per_unit(raw[: len(sample)])
        to_risk: Callable[[np.ndarray], np.ndarray] = calibration
        if fitted and not split.is_rolling:
            by_folds = sample.per_unit(predicted.score_by_folds(name, sample))
            to_risk = RefitCalibration.fit(calibration, refit, by_folds)
        risk_by_folds = calibration(by_folds).round(RISK_DIGITS)
        return cls(name, fitted, calibration, to_risk, _scored(today, raw, to_risk), risk_by_folds)

    def score(self, rows: Customers) -> Scored:
        return _scored(rows, _raw_score(self.name, self.fitted, rows), self.to_risk)

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        assert self.fitted is not None
        return logit(self.calibration(self.fitted.score(features)[self.name]))


def _raw_score(name: str, fitted: Fitted | None, rows: Customers) -> np.ndarray:
    return fitted.score(rows.features)[name] if fitted else rows.supplied[name]


def _scored(
    rows: Customers, raw: np.ndarray, to_risk: Callable[[np.ndarray], np.ndarray]
) -> Scored:
    score = rows.per_unit(raw)
    return Scored(rows.units(raw), score, to_risk(score).round(RISK_DIGITS))
