import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

from analysis.ranking.confusion import Confusion
from analysis.ranking.draws import Draws
from analysis.ranking.example import ten_customers
from analysis.ranking.sweep import Ranking


def sweep(left, score):
    left = np.array(left, dtype=bool)
    return Ranking(np.array(score), left).sweep


def random_case(seed):
    """Coarse scores, so that ties are common."""
    random = np.random.default_rng(seed)
    size = random.integers(4, 80)
    left = np.append(random.random(size - 2) < random.uniform(0.05, 0.9), [True, False])
    return random.integers(0, random.integers(1, 40), size) / 7, left, random.uniform(0.1, 3, size)


def test_ten_customers():
    example = ten_customers()
    curve = example.sweep
    assert curve.auc == approx(20 / 24)
    assert curve.average_precision == approx(93 / 112)
    points = list(zip(curve.false_positive_rate, curve.recall, strict=True))
    assert (len(points), points[0], points[-1]) == (11, (0, 0), (1, 1))
    assert (example.pairs_won, example.pairs) == ((6, 6, 5, 3), 24)


def test_six_customers():
    curve = sweep([1, 0, 1, 1, 0, 0], [0.93, 0.78, 0.66, 0.47, 0.22, 0.11])
    assert curve.auc == approx(7 / 9)
    for threshold, right in {0.9: (0, 1 / 3), 0.6: (1 / 3, 2 / 3), 0.3: (1 / 3, 1)}.items():
        step = (curve.thresholds >= threshold).sum() - 1
        assert (curve.false_positive_rate[step], curve.recall[step]) == approx(right)


def test_thousand_loans():
    m = Confusion.of(contacts=170, reached=80, customers=1000, rate=0.1)
    assert m == Confusion(80, 20, 90, 810)
    assert (m.tpr, m.fnr, m.fpr, m.tnr, m.precision) == approx((0.8, 0.2, 0.1, 0.9, 8 / 17))
    assert (m.accuracy, m.accuracy_of_doing_nothing) == approx((0.89, 0.90))


@pytest.mark.parametrize(
    ("left", "score", "auc"),
    [
        pytest.param([1, 0, 1, 0], [0.8, 0.8, 0.4, 0.1], 5 / 8, id="ties get half credit"),
        pytest.param([0, 1], [0.3000000001, 0.3000000002], 1, id="scores that only look tied"),
        pytest.param([1, 1, 0, 1, 0, 0], [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], 1 / 9, id="backwards"),
    ],
)
def test_auc_by_hand(left, score, auc):
    assert sweep(left, score).auc == approx(auc)


def test_one_score_for_everyone():
    curve = sweep([1] + [0] * 9, [0.1] * 10)
    assert (curve.auc, curve.average_precision) == approx((1 / 2, 1 / 10))


def test_nobody_left():
    with pytest.raises(ValueError, match="both outcomes are needed"):
        sweep([0, 0, 0], [0.2, 0.5, 0.7])


def test_no_resample_lacks_an_outcome():
    ranking = Ranking(np.arange(30.0), np.arange(30) == 20)
    resampled = ranking.resample(Draws.of(np.arange(30), seed=0))
    assert np.isfinite([resampled.auc, resampled.average_precision]).all()


def test_cheapest_way_to_a_recall_target():
    curve = sweep([1] * 5 + [0] * 5, [0.95, 0.9, 0.85, 0.8, 0.75, 0.5, 0.4, 0.3, 0.2, 0.1])
    assert curve.cheapest_for(0.80) == 0.8


def test_a_tolerated_false_positive_rate_buys_no_useless_contacts():
    curve = sweep([1, 0, 1, 0, 0, 1], [6, 5, 4, 3, 2, 1])
    assert curve.widest_within(2 / 3) == 4


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_scikit_learn_and_with_counting_pairs(seed):
    score, left, weight = random_case(seed)
    curve = Ranking(score, left, weight).sweep
    fpr, tpr, thresholds = roc_curve(left, score, sample_weight=weight, drop_intermediate=False)
    assert np.allclose([curve.false_positive_rate, curve.recall], [fpr, tpr])
    assert list(curve.thresholds) == list(thresholds)
    assert curve.auc == approx(roc_auc_score(left, score, sample_weight=weight))
    assert curve.average_precision == approx(
        average_precision_score(left, score, sample_weight=weight)
    )
    won = (np.sign(score[left][:, None] - score[~left]) + 1) / 2
    assert curve.auc == approx(np.average(won, weights=np.outer(weight[left], weight[~left])))


@pytest.mark.parametrize("seed", range(10))
def test_a_resample_is_the_sweep_under_that_resamples_weights(seed):
    score, left, weight = random_case(seed)
    draws = Draws.of(np.arange(len(left)), seed)
    resampled = Ranking(score, left, weight).resample(draws)
    for number in (0, 999):
        again = weight * draws.weights[draws.block, number]
        assert resampled.auc[number] == approx(roc_auc_score(left, score, sample_weight=again))
        assert resampled.contacts[number, -1] == approx(weight.sum())
