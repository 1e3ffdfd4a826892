"""What share of leavers a call keeps, measured against the control group.

Customers count by the group that they were assigned to, whether or not the call got through.
The save rate is 1 less the ratio of the two groups' leaving rates. For one period its interval
is Koopman's (1984) score interval. Periods are pooled as strata with Mantel-Haenszel weights, so
that a change in the control share or in the season cannot bias the ratio.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import brentq
lazy from scipy.special import ndtri

from analysis.ranking.draws import LEVEL, Estimate
from analysis.ranking.intervals import wilson

WIDEST_LOG_RATIO = 12.0
Z = float(ndtri((1 + LEVEL) / 2))


@dataclass(frozen=True)
class Trial:
    """One period's counts, for one action."""

    period: str
    called: float
    called_left: float
    controls: float
    controls_left: float
    action: str = ""


def z_for(tests: int) -> float:
    """The quantile at which so many intervals all hold nine times in ten, by Bonferroni."""
    return Z if tests == 1 else float(ndtri(1 - (1 - LEVEL) / 2 / tests))


def estimate_save_rate(trials: Sequence[Trial], tests: int = 1) -> Estimate | None:
    """The save rate with its 90% interval, or None if no control has been seen to leave."""
    counts = [(t.called, t.called_left, t.controls, t.controls_left) for t in trials]
    n1, x1, n0, x0 = np.reshape([each for each in counts if each[0] and each[2]], (-1, 4)).T
    if not x0.sum():
        return None
    weight = n1 * n0 / (n1 + n0)

    def score(log_ratio: float) -> float:
        ratio = np.exp(log_ratio)
        # The likeliest leaving rates, given this ratio, solve a quadratic.
        a, b, c = (n1 + n0) * ratio, (n1 + x0) * ratio + x1 + n0, x1 + x0
        p0 = 2 * c / (b + np.sqrt(np.maximum(b * b - 4 * a * c, 0)))
        p1 = ratio * p0
        variance = (weight**2 * (p1 * (1 - p1) / n1 + ratio**2 * p0 * (1 - p0) / n0)).sum()
        return (weight * (x1 / n1 - ratio * x0 / n0)).sum() / np.sqrt(max(variance, 1e-300))

    def rate_where(z: float) -> float:
        if score(-WIDEST_LOG_RATIO) <= z:
            return 1.0
        return 1 - float(
            np.exp(brentq(lambda x: score(x) - z, -WIDEST_LOG_RATIO, WIDEST_LOG_RATIO))
        )

    ratio = (weight * x1 / n1).sum() / (weight * x0 / n0).sum()
    return Estimate(1 - float(ratio), rate_where(-z_for(tests)), rate_where(z_for(tests)))


def anticipated_interval(
    calls: float, controls: float, precision: float, save_rate: float
) -> Estimate | None:
    """How a true save rate is likely to read from one period's groups."""
    reached, controls_left = calls * precision, controls * precision
    if min(reached * (1 - save_rate), controls_left) < 1:
        return None
    left = reached * (1 - save_rate)
    error = np.sqrt(1 / left - 1 / calls + 1 / controls_left - 1 / controls)
    low, high = 1 - (1 - save_rate) * np.exp([Z * error, -Z * error])
    return Estimate(save_rate, float(low), float(high))


def risk_difference_margins(trial: Trial, level: float = LEVEL) -> tuple[float, float]:
    """How far below and above its estimate the share kept may lie, by Newcombe (1998)."""
    control = wilson(trial.controls_left, trial.controls, level)
    called = wilson(trial.called_left, trial.called, level)
    below = np.hypot(control.value - control.low, called.high - called.value)
    return float(below), float(np.hypot(control.high - control.value, called.value - called.low))
