"""The product's own preparation of columns, beside the same from scikit-learn's parts."""

import time
from statistics import median
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import MissingIndicator, SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from analysis.models.preparation import Preparation
from analysis.samples import grocer
from analysis.settings import MODELS
from benchmarks.harness import public, run_study, show


def from_scikit_learn(customers):
    """It leaves out the clipping of far values, for which scikit-learn has no part."""
    is_text = np.array([column.type == "text" for column in customers.columns])
    levels = OneHotEncoder(
        drop="if_binary",
        min_frequency=5,
        max_categories=31,
        handle_unknown="infrequent_if_exist",
        sparse_output=False,
        dtype=float,
    )
    numbers = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    steps = [
        ("numbers", numbers, ~is_text),
        ("blanks", MissingIndicator(error_on_new=False), ~is_text),
    ]
    return (
        ColumnTransformer([*steps, ("levels", levels, is_text)]).fit(customers.features).transform
    )


def seconds(tables, settings):
    start = time.perf_counter()
    run_study(*tables, **settings)
    return time.perf_counter() - start


def main():
    telco = pd.read_csv(public("Telco-Customer-Churn.csv"))
    data = {"id": "customerID", "outcome": "Churn", "positive": "Yes"}
    large = grocer.history(300_000, 1), grocer.customers(300_000, 2)[0]
    studies = {
        "Telco, all models": (
            (telco[::2], telco[1::2].drop(columns="Churn")),
            {"data": data, "models": MODELS},
        ),
        "300,000 grocers, logistic": (large, {"models": ["logistic"]}),
    }
    rows = []
    for name, study in studies.items():
        own, theirs = [], []
        for _ in range(5):
            own.append(seconds(*study))
            with patch.object(Preparation, "fit", from_scikit_learn):
                theirs.append(seconds(*study))
        rows.append(
            {
                "study": name,
                "own": f"{median(own):.2f}",
                "ColumnTransformer": f"{median(theirs):.2f}",
            }
        )
    show("Seconds for analysis.run", rows)


if __name__ == "__main__":
    main()
