import numpy as np
import pytest
import statsmodels.api as sm

from analysis.ranking.ancova import adjusted_difference


def groups(called, controls, seed, effect=0.0):
    """Skewed spending, which what came before predicts in part."""
    random, count = np.random.default_rng(seed), called + controls
    size, is_called = random.lognormal(5, 0.8, count), np.arange(count) < called
    before, after = size * random.gamma(3, 1 / 3, (2, count))
    return after + effect * is_called, is_called, np.column_stack([before, random.random(count)])


def test_with_equal_groups_it_is_the_least_squares_of_statsmodels():
    outcome, is_called, known = groups(200, 200, seed=0, effect=20)
    fit = sm.OLS(outcome, sm.add_constant(np.column_stack([is_called, known]))).fit()
    ours = adjusted_difference(outcome, is_called, known)
    assert ours.value == pytest.approx(fit.params[1])
    assert [ours.low, ours.high] == pytest.approx(fit.conf_int(0.1)[1], abs=0.05)


@pytest.mark.parametrize(("called", "controls"), [(20, 3), (100, 11), (600, 400)])
def test_it_is_unbiased_and_holds_nine_times_in_ten_however_few_the_controls(called, controls):
    found = [adjusted_difference(*groups(called, controls, seed, 30)) for seed in range(1500)]
    values = np.array([each.value for each in found])
    assert abs(values.mean() - 30) < 3 * values.std() / np.sqrt(len(values))
    assert 0.87 <= np.mean([each.holds(30) for each in found]) <= 0.93


def test_one_control_shows_nothing():
    assert adjusted_difference(*groups(20, 1, seed=0)) is None
