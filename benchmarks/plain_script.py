"""The baseline for speed: what an analyst would write with scikit-learn alone."""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.svm import SVC

from benchmarks.recipe import default_models, prepared


def bootstrap(left, score, resamples=1000):
    random = np.random.default_rng(0)
    rows = (random.integers(0, len(left), len(left)) for _ in range(resamples))
    figures = [
        (roc_auc_score(left[r], score[r]), average_precision_score(left[r], score[r])) for r in rows
    ]
    return np.quantile(figures, [0.025, 0.975], axis=0)


def main(path):
    frame = pd.read_csv(path, na_values=" ").drop(columns="customerID")
    left = (frame.pop("Churn") == "Yes").to_numpy()
    for model in [*default_models(0), SVC()]:
        method = "decision_function" if isinstance(model, SVC) else "predict_proba"
        score = cross_val_predict(prepared(model), frame, left, cv=5, n_jobs=-1, method=method)
        print(model, bootstrap(left, score if score.ndim == 1 else score[:, 1]))


if __name__ == "__main__":
    main(sys.argv[1])
