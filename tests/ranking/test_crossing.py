import numpy as np
from pytest import approx
from scipy.special import ndtr

from analysis.ranking.crossing import find_crossings
from analysis.ranking.draws import Draws
from analysis.ranking.sweep import Ranking


def judge(left, **scores):
    draws = Draws.of(np.arange(len(left)), seed=0)
    rankings = {name: Ranking(score, left) for name, score in scores.items()}
    return find_crossings(
        {name: each.sweep.thinned() for name, each in rankings.items()},
        {name: each.resample(draws) for name, each in rankings.items()},
        left,
    )


def world(size, seed=0):
    random = np.random.default_rng(seed)
    return random.random(size) < 0.3, *random.standard_normal((2, size))


def test_a_true_crossing_is_found_where_it_is():
    # With leavers at N(1, 1) and at N(1, 2), both curves pass recall 1/2 at a cut of 1.
    left, first, second = world(40_000)
    (crossing,) = judge(left, even=left + first, wide=left + second * (1 + left)).found
    assert (crossing.early, crossing.late) == ("wide", "even")
    assert crossing.false_positive_rate == approx(ndtr(-1), abs=0.03)


def test_a_model_against_itself():
    left, noise, _ = world(2000)
    verdict = judge(left, one=left + noise, same=left + noise)
    assert (verdict.found, verdict.can_tell) == ((), True)


def test_a_model_that_is_better_everywhere_crosses_nothing():
    left, first, second = world(40_000)
    verdict = judge(left, good=2 * left + first, poor=left + second)
    assert (verdict.found, verdict.can_tell) == ((), True)


def test_equal_models_seldom_seem_to_cross_and_little_data_says_so():
    worlds = (world(600, seed) for seed in range(40))
    verdicts = [judge(left, a=left + first, b=left + second) for left, first, second in worlds]
    assert sum(bool(each.found) for each in verdicts) <= 2
    assert not any(each.can_tell for each in verdicts if not each.found)
