"""The knapsack, against SciPy's HiGHS."""

import numpy as np
import pytest
from pytest import approx
from scipy import sparse
from scipy.optimize import linprog

from analysis.ranking.knapsack import Knapsack


def highs(gain, spend, weight, limits):
    actions, count = gain.shape
    limited = np.vstack([spend.reshape(1, -1), np.repeat(np.eye(actions), count, axis=1)])
    rows = [sparse.hstack([sparse.eye_array(count)] * actions), limited[np.isfinite(limits)]]
    most = np.append(weight, limits[np.isfinite(limits)])
    return linprog(-gain.ravel(), sparse.vstack(rows), most)


def problem(seed):
    """Some have few distinct customers, twin actions, or an action that is free."""
    random = np.random.default_rng(seed)
    actions, count = random.integers(1, 7), random.choice([1, 8, 400])
    risk = random.choice(random.beta(1, 4, random.choice([3, 400])), count)
    value = random.lognormal(4, random.choice([0, 1]), count)
    rate, cost, offer = (
        random.choice(each, (actions, 1)) for each in ([0.03, 0.1, 0.3], [0, 0.05, 2], [0, 0, 5])
    )
    spend = cost + offer * (risk * rate + 0.3 * (1 - risk))
    sizes = count * np.append(random.lognormal(-1, 2), random.random(actions) ** 2 + 1e-3)
    limits = np.where(random.random(actions + 1) < 0.6, sizes, np.inf)
    return risk * rate * value - spend, spend, random.choice([1, 0.5], count), limits


@pytest.mark.parametrize("first", range(0, 300, 100))
def test_it_gains_as_much_as_highs_and_keeps_every_limit(first):
    for seed in range(first, first + 100):
        gain, spend, weight, limits = problem(seed)
        knapsack = Knapsack(gain, spend, weight)
        for each in (limits, limits / 2, np.floor(limits / 2)):
            taken = knapsack.solve(each).share * weight
            assert (taken * gain).sum() == approx(
                -highs(gain, spend, weight, each).fun, rel=1e-5, abs=1e-8
            )
            assert (
                np.append((taken * spend).sum(), taken.sum(axis=1)) <= each * (1 + 1e-7) + 1e-9
            ).all()
            assert (taken.sum(axis=0) <= weight * (1 + 1e-7)).all() and taken.min() >= 0
