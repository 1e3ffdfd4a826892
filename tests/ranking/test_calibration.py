import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from scipy.stats import rankdata
from sklearn.linear_model import LogisticRegression

from analysis.ranking.calibration import Calibration, multiply_odds, odds_ratio

SCALES = {
    "probability": expit,
    "log odds": lambda x: x,
    "points": lambda x: 600 + 40 * x,
    "long tail": lambda x: np.exp(2 * x),
}


def world(size=20_000):
    random = np.random.default_rng(0)
    log_odds = random.normal(-1.7, 1.3, size)
    return log_odds, random.random(size) < expit(log_odds), np.ones(size)


@pytest.mark.parametrize("scale", SCALES)
def test_recovers_the_true_risk_from_any_scale(scale):
    log_odds, left, weight = world()
    score = SCALES[scale](log_odds)
    assert np.abs(Calibration.fit(score, left, weight)(score) - expit(log_odds)).mean() < 0.01


@pytest.mark.parametrize(
    "distort",
    [*SCALES.values(), np.negative, np.round, lambda x: np.append(x[2:], [1e12, 1e13])],
)
def test_calibration_keeps_the_ranking(distort):
    log_odds, left, weight = world(2000)
    score = distort(log_odds)
    risk = Calibration.fit(score, left, weight)(score)
    assert np.array_equal(rankdata(risk), rankdata(score))


def test_a_useless_score_gives_everyone_the_base_rate():
    log_odds, left, weight = world(2000)
    for score in (-log_odds, np.full(2000, 3.0)):
        assert Calibration.fit(score, left, weight)(score) == approx(left.mean(), abs=0.002)


def test_rare_churn_moves_each_risk():
    assert multiply_odds(0.5, odds_ratio(0.20, 0.02)) == approx(4 / 53)


@pytest.mark.parametrize(
    ("rate", "skill"), [(0.5, 1), (0.002, 3), (0.002, 30), (0.99, 5), (0.3, 99)]
)
def test_the_sigmoid_is_that_of_scikit_learn(rate, skill):
    random = np.random.default_rng(0)
    left, weight = random.random(5000) < rate, random.uniform(0.5, 2, 5000)
    score = skill * left + random.standard_t(3, 5000)
    fit = Calibration.fit(score, left, weight)
    theirs = LogisticRegression(alpha=0.1, solver="newton-cholesky", tol=1e-10)
    theirs.fit(fit.scale(score)[:, None], left, weight)
    assert (fit.slope, fit.intercept) == pytest.approx(
        (theirs.coef_[0, 0], theirs.intercept_[0]), 1e-5
    )
