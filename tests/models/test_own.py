"""The analyst's own classifiers."""

import numpy as np
import pytest
from pytest import approx
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import analysis
from analysis import cli
from tests.prose import prose
from tests.studies import BASE, analyse, of_orders, past, present, refusal, shop_orders

OURS = """\
from sklearn.tree import DecisionTreeClassifier

def make():
    return DecisionTreeClassifier(max_depth={}, min_samples_leaf=30)
"""


def run(estimators, models=(), **data):
    tables = {"history": past(), "current": present()}
    study = {"data": BASE["data"] | tables | data, "models": list(models), "estimators": estimators}
    return analysis.run(BASE | study)


@pytest.mark.parametrize("data", [{}, {"true_rate": 0.05, "current": None}])
def test_a_copy_of_a_built_in_model_gets_its_scores_its_risks_and_its_list(data):
    ours = run({"ours": make_pipeline(LogisticRegression(solver="newton-cholesky"))}, **data)
    theirs = run(None, ["logistic"], **data)
    assert list(ours.scores["ours_risk"]) == list(theirs.scores["logistic_risk"])
    assert ours.operating_points.equals(theirs.operating_points)
    assert data or ours.call_list.equals(theirs.call_list)


def test_one_that_takes_no_weights_is_still_calibrated_to_the_true_rate():
    results = run(
        {"discriminant": LinearDiscriminantAnalysis()}, ["tree"], true_rate=0.05, current=None
    )
    risk, weight = results.scores["discriminant_risk"], results.scores["weight"]
    assert np.average(risk, weights=weight) == approx(0.05, abs=0.005)
    assert "Discriminant | The analyst’s own model" in prose(results)


def test_it_is_seeded_left_unfitted_and_cannot_change_what_other_models_see():
    trees = make_pipeline(StandardScaler(copy=False), ExtraTreesClassifier(5, min_samples_leaf=9))
    first, second = (run({"trees": trees}, ["logistic"]).scores for _ in range(2))
    assert first.equals(second) and not hasattr(trees[-1], "estimators_")
    assert first["logistic"].equals(run(None, ["logistic"]).scores["logistic"])


def test_it_is_compared_on_a_log_of_orders():
    study = of_orders(shop_orders(), estimators={"ours": LogisticRegression()})
    aucs = analysis.run(study).models["validation"]["auc"]
    assert list(aucs.index) == ["logistic", "ours", "recency"]
    assert aucs["ours"] == approx(aucs["logistic"], abs=0.001)


def test_editing_its_file_refits_and_shows_in_the_diff(tmp_path, capsys):
    aucs = []
    for depth in (1, 4):
        (tmp_path / "ours.py").write_text(OURS.format(depth))
        summary = analyse(tmp_path, models=["logistic"], estimators={"stump": "ours:make"})
        aucs.append(summary["models"]["stump"]["validation"]["auc"])
    assert aucs[0] < aucs[1] and summary["settings"]["estimators"] == {"stump": "ours:make"}
    assert cli.main(["diff", "out/superseded/1", "out"]) == 0
    assert "changed (your estimators)" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("estimators", "told"),
    [
        ({"a": "theirs:make"}, "theirs.py: no such file"),
        ({"a": "ours:mak"}, "ours.py has no function mak"),
        ({"a": "ours"}, "Write ours:make"),
        ({"a": ["ours:make"]}, "Write ours:make"),
        ({"tree": "ours:make"}, '"tree" is taken'),
        ({"weight": "ours:make"}, '"weight" is taken'),
    ],
)
def test_a_slip_in_the_settings_is_named(tmp_path, estimators, told):
    (tmp_path / "ours.py").write_text(OURS.format(1))
    assert told in refusal(tmp_path, estimators=estimators)


@pytest.mark.parametrize(
    ("estimator", "told"),
    [(LinearRegression(), "neither predict_proba"), (MultinomialNB(), "Negative")],
)
def test_one_that_cannot_work_is_named(estimator, told):
    with pytest.raises(analysis.InputError, match=f"estimators.ours: .*{told}"):
        run({"ours": estimator})


def test_weights_reach_the_learner_inside_a_grid_search():
    learner = make_pipeline(LogisticRegression(solver="newton-cholesky"))
    search = GridSearchCV(learner, {"logisticregression__fit_intercept": [True]}, cv=2)
    scores = run({"search": search}, ["logistic"], true_rate=0.05, current=None).scores
    assert list(scores["search"]) == list(scores["logistic"])


@pytest.mark.parametrize(
    ("file", "text", "depth"),
    [
        ("deep.py", "DEPTH = {}", "__import__('deep').DEPTH"),
        ("deep.json", "{}", "int(Path('deep.json').read_text())"),
    ],
)
def test_editing_a_file_that_it_reads_refits_too(tmp_path, file, text, depth):
    (tmp_path / "ours.py").write_text("from pathlib import Path\n" + OURS.format(depth))
    aucs = []
    for each in (1, 4):
        (tmp_path / file).write_text(text.format(each))
        summary = analyse(tmp_path, models=[], estimators={"stump": "ours:make"})
        aucs.append(summary["models"]["stump"]["validation"]["auc"])
    assert aucs[0] < aucs[1] and not (tmp_path / "__pycache__").exists()


def test_a_fault_in_its_code_is_told_with_its_line(tmp_path):
    (tmp_path / "ours.py").write_text(OURS.format("deep"))
    assert "(ours.py, line 4)" in refusal(tmp_path, estimators={"stump": "ours:make"})
