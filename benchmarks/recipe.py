"""The baseline: the best validation AUC of four default models, and its top 6% by risk."""

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier


def prepared(model):
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler())
    levels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer(
        (numbers, make_column_selector(dtype_include="number")), remainder=levels
    )
    return make_pipeline(columns, model)


def default_models(seed):
    return [
        LogisticRegression(max_iter=1000),
        DecisionTreeClassifier(max_depth=5, random_state=seed),
        RandomForestClassifier(random_state=seed),
        HistGradientBoostingClassifier(random_state=seed),
    ]


def usual_list(history, left, current, calls, seed):
    """The rows of `current` to call."""
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    best = max(
        map(prepared, default_models(seed)),
        key=lambda model: cross_val_score(model, history, left, cv=folds, scoring="roc_auc").mean(),
    )
    risk = best.fit(history, left).predict_proba(current)[:, 1]
    return np.argsort(-risk, kind="stable")[:calls]
