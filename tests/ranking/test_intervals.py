import numpy as np
import pandas as pd
from pytest import approx
from scipy.special import ndtr
from sklearn.metrics import average_precision_score, roc_auc_score

from analysis.ranking.draws import Draws
from analysis.ranking.intervals import bootstrap_intervals, delong_interval, delong_test
from analysis.ranking.sweep import Ranking
from tests.studies import public


def binormal(size, seed):
    random = np.random.default_rng(seed)
    left = random.random(size) < 0.2
    return left + random.standard_normal(size), left


def test_delong_against_proc():
    """The reference values are from R's pROC 1.19.1."""
    patients = pd.read_csv(public("asah.csv"))
    poor = (patients["outcome"] == "Poor").to_numpy()
    s100b, wfns = (Ranking(patients[name].to_numpy(), poor) for name in ("s100b", "wfns"))
    interval, paired = delong_interval(s100b), delong_test(s100b, wfns)
    assert (interval.value, wfns.sweep.auc) == approx((0.7313686, 0.8236789), abs=1e-7)
    assert (interval.low, interval.high) == approx((0.6301, 0.8326), abs=5e-5)
    assert (paired.z, paired.p) == approx((-2.209, 0.02718), rel=2e-4)


def test_delong_against_the_table_of_all_pairs():
    score, left = binormal(200, 0)
    score = score.round(1)
    won = (np.sign(score[left][:, None] - score[~left]) + 1) / 2
    variance = sum(won.mean(axis).var(ddof=1) / won.shape[1 - axis] for axis in (0, 1))
    interval = delong_interval(Ranking(score, left))
    assert interval.high - interval.value == approx(1.959964 * np.sqrt(variance))


def test_delong_covers_the_true_auc():
    held = [
        delong_interval(Ranking(*binormal(600, seed))).holds(ndtr(0.5**0.5)) for seed in range(400)
    ]
    assert 0.92 <= np.mean(held) <= 0.98


def test_a_model_against_itself():
    ranking = Ranking(*binormal(100, 0))
    paired = delong_test(ranking, ranking)
    assert (paired.difference, paired.p) == (0, 1)


def test_blocks_and_landmarks_give_the_plain_bootstraps_interval():
    score, left = binormal(4000, 1)
    ranking, random = Ranking(score, left), np.random.default_rng(2)
    quick = bootstrap_intervals(ranking.sweep, ranking.resample(Draws.of(np.arange(4000), 0)))
    resamples = random.integers(0, 4000, (400, 4000))
    for interval, measure in zip(quick, (roc_auc_score, average_precision_score), strict=True):
        low, high = np.quantile([measure(left[r], score[r]) for r in resamples], [0.025, 0.975])
        assert interval.value == approx(measure(left, score))
        assert (interval.low, interval.high) == approx((low, high), abs=0.15 * (high - low))
