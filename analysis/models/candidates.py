"""The built-in models. To add one, give it an entry here and its name in `settings.MODELS`.

No setting is searched for at run time. The defaults lean to small, slow learners, because the
money is made in the top few per cent of the list, where an overfitted model is at its most wrong.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.feature_selection import SelectKBest
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from analysis.models.fitting import Build, Model

FEWEST_VALUES_FOR_A_CURVE = 7
MOST_CURVES = 50
MOST_COLUMNS_FOR_NEWTON = 1_200
MOST_ROWS_PER_TREE = 20_000
MOST_ROWS_FOR_A_TIGHT_FIT = 20_000


def _logistic(rows: np.ndarray, seed: int) -> BaseEstimator:
    if rows.shape[1] > MOST_COLUMNS_FOR_NEWTON:
        return LogisticRegression(max_iter=2000)
    return LogisticRegression(solver="newton-cholesky")


def _tree(rows: np.ndarray, seed: int) -> BaseEstimator:
    leaf = int(np.clip(len(rows) // 20, 2, 20))
    return DecisionTreeClassifier(max_leaf_nodes=24, min_samples_leaf=leaf, random_state=seed)


def _forest(rows: np.ndarray, seed: int) -> BaseEstimator:
    per_tree = min(len(rows) * 2 // 3, MOST_ROWS_PER_TREE)
    return RandomForestClassifier(60, min_samples_leaf=4, max_samples=per_tree, random_state=seed)


def _boosting(rows: np.ndarray, seed: int) -> BaseEstimator:
    return HistGradientBoostingClassifier(
        learning_rate=0.08,
        max_iter=int(np.clip(1.5 * np.sqrt(len(rows)), 130, 300)),
        max_leaf_nodes=16,
        l2_regularization=1,
        max_features=0.3,
        max_bins=127,
        early_stopping=False,
        random_state=seed,
    )


def _svm(rows: np.ndarray, seed: int) -> BaseEstimator:
    gamma = round(0.5 / max(rows.var(axis=0).sum(), 1), 6)
    kernel = Nystroem(gamma=gamma, n_components=min(120, len(rows)), random_state=seed)
    # A tight fit gives the same figures on any processor, but doubles the time of a large one.
    tolerance = 1e-8 if len(rows) <= MOST_ROWS_FOR_A_TIGHT_FIT else 1e-4
    return make_pipeline(kernel, LinearSVC(dual=False, tol=tolerance))


def _splines(rows: np.ndarray, seed: int) -> BaseEstimator:
    columns = list(range(rows.shape[1]))
    curved = [i for i in columns if len(np.unique(rows[:, i])) >= FEWEST_VALUES_FOR_A_CURVE]
    curves = SplineTransformer(n_knots=5, degree=2, knots="quantile")
    if len(curved) > MOST_CURVES:
        curves = make_pipeline(SelectKBest(k=MOST_CURVES), curves)
    both = ColumnTransformer([("curves", curves, curved), ("lines", "passthrough", columns)])
    return make_pipeline(both, _logistic(rows, seed))


def _shallow_boosting(rows: np.ndarray, seed: int) -> BaseEstimator:
    return _boosting(rows, seed).set_params(max_iter=60, max_leaf_nodes=6, learning_rate=0.1)


def candidates(names: Sequence[str], smooth_features: bool = False) -> list[Model]:
    """Features built from orders are few and smooth, so boosting needs smaller trees for them."""
    builders: dict[str, Build] = {
        "logistic": _logistic,
        "tree": _tree,
        "forest": _forest,
        "boosting": _shallow_boosting if smooth_features else _boosting,
        "svm": _svm,
        "splines": _splines,
    }
    members = {name: [name] for name in builders} | {"blend": ["splines", "boosting"]}
    return [Model(name, {each: builders[each] for each in members[name]}) for name in names]
