"""The same backtest as an analyst would write it with pandas and scikit-learn."""

import sys

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, PoissonRegressor
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import SplineTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

LAPSE, HORIZON, CAPACITY = 28, 168, 150


def snapshot(orders, day):
    ago = orders.assign(ago=(day - orders["day"]).dt.days)
    seen = ago[ago["ago"].between(0, 8 * LAPSE - 1)].groupby("id")
    rows = seen.agg(
        since=("ago", "min"), first=("ago", "max"), n=("ago", "size"), size=("spend", "mean")
    )
    rows["gap"] = (rows["first"] - rows["since"]) / (rows["n"] - 1)
    rows["overdue"] = rows["since"] / rows["gap"]
    for span in (7, 28, 56, 112, 224):
        within = ago[ago["ago"].between(0, span - 1)].groupby("id")["spend"]
        rows[f"orders {span}"] = within.size().reindex(rows.index, fill_value=0)
        rows[f"spend {span}"] = within.sum().reindex(rows.index, fill_value=0)
    rows = np.log1p(rows[rows["since"] < LAPSE])
    later = ago[ago["ago"].between(-HORIZON, -1)].groupby("id")["spend"].sum()
    left = ~rows.index.isin(ago["id"][ago["ago"].between(-LAPSE, -1)])
    return rows, pd.Series(left, rows.index), later.reindex(rows.index, fill_value=0)


def prepared(*steps):
    return make_pipeline(SimpleImputer(add_indicator=True), StandardScaler(), *steps)


def scores(train, left, test):
    models = {
        "logistic": prepared(LogisticRegression(max_iter=1000)),
        "tree": prepared(DecisionTreeClassifier(max_leaf_nodes=24)),
        "boosting": HistGradientBoostingClassifier(),
        "splines": prepared(SplineTransformer(), LogisticRegression(max_iter=1000)),
    }
    found = {name: each.fit(train, left).predict_proba(test)[:, 1] for name, each in models.items()}
    return pd.DataFrame(found, test.index).eval("blend = (splines + boosting) / 2")


def valuer(rows, left, later):
    stays, goes = (
        prepared(PoissonRegressor(solver="newton-cholesky")).fit(rows[s], later[s])
        for s in (~left, left)
    )
    return lambda each: 0.25 * (stays.predict(each) - goes.predict(each))


def profit(risk, value, left):
    top = np.argsort(-np.asarray(risk) * value)[:CAPACITY]
    return 0.3 * (value * np.asarray(left))[top] - 2


def main(path):
    lines = pd.read_parquet(path, columns=["household_id", "transaction_timestamp", "sales_value"])
    lines.columns = ["id", "day", "spend"]
    orders = lines.groupby(["id", lines["day"].dt.normalize()])["spend"].sum().reset_index()
    days = pd.date_range(end="2017-12-31", periods=13, freq=f"{LAPSE}D")
    past, blind, random = [snapshot(orders, day) for day in days], {}, np.random.default_rng(0)
    for now in range(1, len(days)):
        rows, left, _ = map(pd.concat, zip(*past[max(now - 6, 0) : now], strict=True))
        blind[now] = scores(rows, left, past[now][0])
        print(
            days[now].date(),
            blind[now].apply(lambda s, n=now: roc_auc_score(past[n][1], s)).max()
            if now < 12
            else "",
        )
        if (known := now - HORIZON // LAPSE + 1) < 1:
            continue
        value = valuer(*map(pd.concat, zip(*past[:known], strict=True)))
        earned = {
            name: [profit(blind[n][name], value(past[n][0]), past[n][1]) for n in range(1, now)]
            for name in blind[now]
        }
        best = max(earned, key=lambda name: np.sum(earned[name]))
        draws = random.choice(np.concatenate(earned[best]), (1000, CAPACITY)).sum(axis=1)
        result = profit(blind[now][best], value(past[now][0]), past[now][1]).sum()
        print(best, np.quantile(draws, [0.05, 0.5, 0.95]), result)


if __name__ == "__main__":
    main(sys.argv[1])
