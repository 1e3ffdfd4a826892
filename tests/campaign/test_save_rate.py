import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import minimize_scalar
from scipy.stats import binom
from statsmodels.stats.proportion import confint_proportions_2indep

from analysis.decision.save_rate import (
    Trial,
    anticipated_interval,
    estimate_save_rate,
    risk_difference_margins,
)
from tests.studies import public


def test_each_end_is_where_koopmans_chi_square_reaches_its_limit():
    n1, x1, n0, x0 = 600, 350, 60, 51
    estimate = estimate_save_rate([Trial("", n1, x1, n0, x0)])
    assert estimate.value == approx(1 - (350 / 600) / (51 / 60))
    for ratio in (1 - estimate.low, 1 - estimate.high):
        p0 = minimize_scalar(
            lambda p, r=ratio: -binom.logpmf(x1, n1, r * p) - binom.logpmf(x0, n0, p),
            bounds=(0.01, 0.9999),
            options={"xatol": 1e-10},
        ).x
        groups = ((x1, n1, ratio * p0), (x0, n0, p0))
        assert sum((x - n * p) ** 2 / (n * p * (1 - p)) for x, n, p in groups) == approx(
            2.70554, abs=1e-3
        )


@pytest.mark.parametrize("truth", [0, 0.15, 0.30])
def test_the_interval_covers_the_truth(truth):
    random = np.random.default_rng(0)
    groups = zip(
        random.binomial(600, 0.85 * (1 - truth), 1500), random.binomial(67, 0.85, 1500), strict=True
    )
    held = [estimate_save_rate([Trial("", 600, a, 67, b)]).holds(truth) for a, b in groups]
    assert 0.87 <= np.mean(held) <= 0.93


def test_pooling_is_not_fooled_by_periods_that_differ():
    trials = [Trial("", 900, 648, 100, 90), Trial("", 500, 80, 500, 100), Trial("", 600, 1, 0, 0)]
    assert estimate_save_rate(trials).value == approx(0.2)


def test_extreme_counts():
    assert estimate_save_rate([Trial("", 600, 300, 0, 0)]) is None
    assert estimate_save_rate([Trial("", 600, 300, 5, 0)]) is None
    nobody, everybody = (estimate_save_rate([Trial("", 50, x, 5, 5)]) for x in (0, 50))
    assert nobody.low < nobody.value == nobody.high == 1
    assert everybody.low < everybody.value == 0 < everybody.high


def test_what_sixty_controls_can_measure():
    reading = anticipated_interval(600, 60, precision=0.85, save_rate=0.3)
    assert (reading.low, reading.high) == approx((0.22, 0.37), abs=0.01)


def test_a_real_experiment():
    customers = pd.read_csv(public("hillstrom.csv"))
    left = (customers["visit"] == 0).groupby(customers["segment"]).agg(["size", "sum"])
    estimate = estimate_save_rate([Trial("", *left.loc["Mens E-Mail"], *left.loc["No E-Mail"])])
    assert estimate.value == approx(0.0857, abs=5e-5)


@pytest.mark.parametrize(("n1", "x1", "n0", "x0"), [(600, 350, 60, 51), (16, 1, 5000, 900)])
def test_the_intervals_are_those_of_statsmodels(n1, x1, n0, x0):
    trial = Trial("", n1, x1, n0, x0)
    ratio = confint_proportions_2indep(x1, n1, x0, n0, "score", "ratio", 0.1, correction=False)
    rate = estimate_save_rate([trial])
    assert (1 - rate.high, 1 - rate.low) == approx(ratio, rel=1e-4)
    low, high = confint_proportions_2indep(x0, n0, x1, n1, "newcomb", "diff", 0.1)
    kept = x0 / n0 - x1 / n1
    assert risk_difference_margins(trial) == approx((kept - low, high - kept))
