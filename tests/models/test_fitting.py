import warnings

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import roc_auc_score

from analysis.customers.split import random_split
from analysis.models import fitting
from analysis.models.candidates import candidates
from analysis.models.cross_prediction import cross_predict
from analysis.models.threads import FALSE_ALARM, side_by_side
from analysis.settings import MODELS
from tests.studies import inputs, past


@pytest.fixture(autouse=True)
def _as_in_a_study():
    with side_by_side():
        yield


def test_a_real_warning_outlives_the_threads_and_their_false_alarm_does_not():
    with pytest.warns(UserWarning) as given, side_by_side():
        warnings.warn(FALSE_ALARM, stacklevel=1)
        warnings.warn("did not converge", stacklevel=1)
    assert [str(each.message) for each in given] == ["did not converge"]


def test_every_candidate_learns_and_the_blend_is_its_members_mean(tmp_path):
    history = inputs(tmp_path).history
    scores = cross_predict(history, random_split(history), candidates(MODELS), 0).scores
    assert all(roc_auc_score(history.outcome, scores[name]) > 0.68 for name in MODELS)
    assert scores["blend"] == approx((scores["splines"] + scores["boosting"]) / 2, abs=1e-9)


def test_no_score_has_seen_its_own_outcome(tmp_path):
    history = inputs(tmp_path).history
    shuffled = history.assign(outcome=np.random.default_rng(0).permutation(history.outcome))
    scores = cross_predict(shuffled, random_split(shuffled), candidates(["forest"]), 0).scores[
        "forest"
    ]
    assert roc_auc_score(shuffled.outcome, scores) == approx(0.5, abs=0.06)


def test_folds_share_out_the_leavers(tmp_path):
    history = inputs(tmp_path).history
    rounds = random_split(history).rounds
    assert np.ptp([history.outcome[each.score].sum() for each in rounds[:-1]]) <= 1
    assert set(sum(each.score * 1 for each in rounds)) == {1}


def test_weights_reach_every_candidate(tmp_path):
    history = inputs(tmp_path, past(600)).history
    heavier = history.assign(weight=np.where(history.outcome, 4.0, 1.0))
    plain, weighted = (
        fitting.Fitted.to(each, each.weight > 0, candidates(MODELS), 0).score(history.features)
        for each in (history, heavier)
    )
    assert all(weighted[name].mean() > plain[name].mean() for name in MODELS)


def test_batches_change_no_score(tmp_path, monkeypatch):
    history = inputs(tmp_path).history
    fitted = fitting.Fitted.to(history, history.weight > 0, candidates(["forest"]), 0)
    whole = fitted.score(history.features)["forest"]
    monkeypatch.setattr(fitting, "CELLS_PER_BATCH", 5000)
    assert np.array_equal(fitted.score(history.features)["forest"], whole)


def test_in_a_wide_file_only_the_telling_columns_get_curves():
    random = np.random.default_rng(0)
    rows = random.standard_normal((1500, 120))
    left = np.abs(rows[:, -1] + 0.5) > 1.3
    model = candidates(["splines"])[0].members["splines"](rows, 0).fit(rows[:1000], left[:1000])
    assert model[-1].coef_.size < 120 * 4
    assert roc_auc_score(left[1000:], model.predict_proba(rows[1000:])[:, 1]) > 0.9


def test_a_history_that_fills_the_limit_twice_is_fitted_twice_and_no_row_scores_itself(tmp_path):
    history = inputs(tmp_path, past(4000)).history
    two, six = (random_split(history, most).rounds for most in (1000, 1500))
    assert (len(two), len(six)) == (2, 6) and (sum(each.score for each in two) == 1).all()
    assert all(each.train.sum() >= 1000 and not (each.train & each.score).any() for each in two)
    assert not any((each.train & random_split(history).is_test).any() for each in two)
