"""Scores on any scale -> risks, in the same order."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.special import expit, logit, ndtri, xlogy

FLATTEST = 1e-3
"""The least slope. A useless or backwards score gets all but equal risks, in its own order."""
PENALTY = 0.1
"""Just enough to keep the slope finite when a score separates the outcomes."""
SUREST = 15.0
"""Log odds past which risks rise more slowly, so that they never all round to 1."""
MOST_ROWS = 200_000
MOST_STEPS, LONGEST_STEP = 200, 2.0
DIGITS = 8
"""Fitted figures are rounded, so that a processor's last bits do not reach the outputs."""

RISK_DIGITS = 6
"""Risks are rounded to this many decimals, so that no output depends on the processor."""

EQUATED = 2 / 3
"""In simulation, either reading alone gave a less steady forecast than this blend."""


@dataclass(frozen=True)
class Scale:
    """A strictly rising map of scores: through the knots, and logarithmic beyond them."""

    knots: np.ndarray
    heights: np.ndarray

    def __call__(self, score: np.ndarray) -> np.ndarray:
        beyond = score - np.clip(score, self.knots[0], self.knots[-1])
        span = self.knots[-1] - self.knots[0] or 1.0
        return np.interp(score, self.knots, self.heights) + np.arcsinh(4 * beyond / span)


def _scales(score: np.ndarray) -> list[Scale]:
    """The score as it stands, by its rank and, if it could be a probability, as log odds."""
    levels = np.linspace(0.002, 0.998, 60)
    knots, tie = np.unique(np.quantile(score, levels), return_inverse=True)
    scales = [Scale(knots, ndtri(np.bincount(tie, levels) / np.bincount(tie)))]
    if len(knots) > 1:
        scales.append(Scale(knots[[0, -1]], np.array([-2.0, 2.0])))
    if score.min() >= 0 and score.max() <= 1:
        log_odds = np.linspace(-7, 7, 141)
        scales.append(Scale(expit(log_odds), log_odds))
    return scales


@dataclass(frozen=True)
class Calibration:
    """Platt's (1999) sigmoid, on whichever scale of the score it fits best."""

    scale: Scale
    slope: float
    intercept: float

    @classmethod
    def fit(cls, score: np.ndarray, outcome: np.ndarray, weight: np.ndarray) -> Self:
        score, outcome, weight = score[:MOST_ROWS], outcome[:MOST_ROWS], weight[:MOST_ROWS]
        fits = [cls._on(scale, score, outcome, weight) for scale in _scales(score)]
        return min(fits, key=lambda fit: round(log_loss(fit(score), outcome, weight), DIGITS))

    @classmethod
    def _on(cls, scale: Scale, score: np.ndarray, outcome: np.ndarray, weight: np.ndarray) -> Self:
        height = scale(score)
        slope, intercept = _sigmoid(height, outcome, weight)
        if slope < FLATTEST:
            slope = FLATTEST
            intercept = logit(np.average(outcome, weights=weight)) - slope * height.mean()
        return cls(scale, round(float(slope), DIGITS), round(float(intercept), DIGITS))

    def __call__(self, score: np.ndarray) -> np.ndarray:
        log_odds = self.slope * self.scale(score) + self.intercept
        within = np.clip(log_odds, -SUREST, SUREST)
        return expit(within + np.arcsinh(log_odds - within))


def _sigmoid(height: np.ndarray, outcome: np.ndarray, weight: np.ndarray) -> np.ndarray:
    """The slope and intercept of a logistic regression on one column, by Newton's method.

    A backtest fits hundreds, and scikit-learn's checks would take longer than the fits.
    """
    rows, penalty = np.stack([height, np.ones(len(height))]), np.array([PENALTY, 0])
    fit = np.array([0, logit(np.average(outcome, weights=weight))])
    for _ in range(MOST_STEPS):
        risk = expit(fit @ rows)
        slopes = rows @ (weight * (outcome - risk)) - penalty * fit
        step = np.linalg.solve(
            (rows * (weight * risk * (1 - risk))) @ rows.T + np.diag(penalty), slopes
        )
        # A long step may overshoot, where one outcome is rare.
        fit += step / max(
            np.abs(step @ rows).max() / (LONGEST_STEP + np.abs(fit @ rows).max() / 2), 1
        )
        if np.abs(step).max() < 1e-7:
            break
    return fit


def log_loss(risk: np.ndarray, outcome: np.ndarray, weight: np.ndarray) -> float:
    return float(-np.average(xlogy(outcome, risk) + xlogy(~outcome, 1 - risk), weights=weight))


def odds_ratio(rate: float, new_rate: float) -> float:
    return new_rate / (1 - new_rate) * (1 - rate) / rate


def multiply_odds[Risk: (float, np.ndarray)](risk: Risk, factor: float) -> Risk:
    """Move a risk to a population with another rate of leaving.

    >>> round(multiply_odds(0.5, odds_ratio(0.20, 0.02)) * 53, 9)
    4.0
    """
    return risk * factor / (risk * factor + 1 - risk)


@dataclass(frozen=True)
class RefitCalibration:
    """Risks for the scores of a model that was refitted after its calibration.

    A refit's scores are spread a little differently from those that were calibrated. Part of that
    is real, since it learnt from more, and part is chance. So a risk is a blend of two readings:
    the score calibrated as it stands, and the risk that the earlier models give to the same place
    in the ranking of the same customers (equipercentile equating).
    """

    calibration: Calibration
    scores: np.ndarray
    risks: np.ndarray

    @classmethod
    def fit(cls, calibration: Calibration, refit: np.ndarray, earlier: np.ndarray) -> Self:
        """`refit` and `earlier` are the two kinds of score, for the same customers."""
        scores, counts = np.unique(refit, return_counts=True)
        totals = np.add.reduceat(calibration(np.sort(earlier)), counts.cumsum() - counts)
        return cls(calibration, scores, totals / counts)

    def __call__(self, score: np.ndarray) -> np.ndarray:
        equated = np.interp(score, self.scores, self.risks)
        return EQUATED * equated + (1 - EQUATED) * self.calibration(score)
