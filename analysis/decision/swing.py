"""The swing: a random effect of the period, by which the next may differ from the past ones.

In each past period, the top of the ranking left more or less than its risks said. Those errors,
on the scale of log odds, are luck plus a swing. A swing may be one period's own, or last for months
as a season does. Its size and its length are estimated from the errors, with a prior for when they
are few. So the draws have heavy tails, like Student's t, and lean toward a season in progress.
"""

import numpy as np
lazy from scipy.special import expit, logit

from analysis.decision.policy import Plan
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.ranking.draws import RESAMPLES

PRIOR_MEDIAN, PRIOR_LOG_SD = 0.2, 0.8
"""The prior of the size is lognormal: its median, and the standard deviation of its logarithm."""
SIZES = np.geomspace(0.02, 2, 30)
LENGTHS = np.array([1, 60, 180])
"""Length scales in days, over which the correlation falls to 1/e. Their prior is uniform."""
INTERCEPT_SD = 3.0
"""How far the errors' mean may be from zero: in effect, anywhere."""
FEWEST = 2000
"""Of each period, at least this many are looked at. In a short list, luck would hide the swing."""


def swing(population: Population, plan: Plan) -> np.ndarray:
    """What the next period adds to the plan's profit: a figure for each resample."""
    past = population.past
    if past.sample.period is None:
        return np.zeros(RESAMPLES)
    enough = min(FEWEST * len(np.unique(past.sample.period)) / len(past.sample.risk), 1) * past.size
    seen = past.top(max(population.depth(plan.listed), enough))
    chance, mean, spread = _next_error(np.unique(np.asarray(seen.period)), *past_errors(seen))
    random = np.random.default_rng([population.draws.seed, 2])
    which = np.searchsorted(chance.cumsum()[:-1], random.random(RESAMPLES))
    shift = mean[which] + spread[which] * random.standard_normal(RESAMPLES)

    top = population.candidates.top(plan.listed)
    best, worst = (
        (top.weight * top.payoff.gain(each)).sum() * plan.totals.contacts / plan.listed
        for each in (1, 0)
    )
    share = np.clip((plan.totals.profit - worst) / ((best - worst) or 1), 1e-9, 1 - 1e-9)
    return (best - worst) * (expit(logit(share) + shift) - share)


def past_errors(top: ScoredSample) -> tuple[np.ndarray, np.ndarray]:
    """For each period: the log odds of what left over what should have, and luck's variance.

    Customers count by what is at stake.
    """
    stake = top.weight * np.maximum(top.payoff.gain(1) - top.payoff.gain(0), 1e-9)
    period = np.unique(np.asarray(top.period), return_inverse=True)[1]
    share = stake / np.bincount(period, stake)[period]
    risk = np.clip(top.risk, 1e-6, 1 - 1e-6)
    expected, observed = (np.bincount(period, share * each) for each in (risk, top.outcome))
    # One customer's worth of what was expected keeps a period in which nobody left finite.
    one = np.bincount(period, share**2)
    smoothed = (observed + one * expected) / (1 + one)
    variance = np.bincount(period, share**2 * risk * (1 - risk))
    return logit(smoothed) - logit(expected), variance / (expected * (1 - expected)) ** 2


def _next_error(days: np.ndarray, errors: np.ndarray, luck: np.ndarray) -> tuple[np.ndarray, ...]:
    """For each size and length: its chance, and the mean and spread of the error on day 0.

    This is Gaussian process regression. The forecast has the errors' mean in it already, and the
    resamples have that mean's luck, so both are taken out.
    """
    count, days = len(errors), np.concatenate([days, [0]])
    kernel = np.exp(-np.abs(days[:, None] - days) / LENGTHS[:, None, None])
    covariance = (SIZES[:, None, None, None] ** 2 * kernel).reshape(-1, count + 1, count + 1)
    covariance += INTERCEPT_SD**2
    seen, ahead = covariance[:, :-1, :-1] + np.diag(luck), covariance[:, :-1, -1]
    inverse = np.linalg.inv(seen)
    misfit = inverse @ errors @ errors + np.linalg.slogdet(seen)[1]
    misfit += np.repeat((np.log(SIZES / PRIOR_MEDIAN) / PRIOR_LOG_SD) ** 2, len(LENGTHS))
    chance, weights = np.exp((misfit.min() - misfit) / 2), np.matvec(inverse, ahead)
    variance = covariance[:, -1, -1] - np.vecdot(weights, ahead) - luck.mean() / count
    return chance / chance.sum(), weights @ errors - errors.mean(), np.sqrt(np.maximum(variance, 0))
