"""Profit on customers whom the product never saw, beside the usual recipe on the same splits."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.model_selection import train_test_split

from benchmarks.harness import CAPACITY, COSTS, public, run_study, show
from benchmarks.recipe import usual_list

SPLITS = 16
VALUE_COLUMNS = {"Telco": "MonthlyCharges", "Iranian": "Customer Value", "hmeq": "LOAN"}


def files():
    """Each public file, with its outcome as 0 or 1 in the column `left`."""
    telco = pd.read_csv(public("Telco-Customer-Churn.csv"), na_values=" ")
    bank = pd.read_csv(public("bank-marketing.csv"), sep=";").sample(15_000, random_state=0)
    sources = {
        "Telco": (telco.drop(columns="customerID"), "Churn", "Yes"),
        "Iranian": (pd.read_csv(public("iranian-churn.csv")).drop_duplicates(), "Churn", 1),
        "hmeq": (pd.read_csv(public("hmeq.csv")), "BAD", 1),
        "bank marketing": (bank.drop(columns="duration"), "y", "yes"),
    }
    return {
        name: frame.drop(columns=outcome).assign(left=(frame[outcome] == positive).astype(int))
        for name, (frame, outcome, positive) in sources.items()
    }


def thinned(frame, seed):
    """Leavers dropped at random until they are 2%."""
    stayers, leavers = frame[frame["left"] == 0], frame[frame["left"] == 1]
    return pd.concat([stayers, leavers.sample(round(len(stayers) * 2 / 98), random_state=seed)])


def one_split(frame, seed, value_column=None):
    """Euros per 10,000 unseen customers: the recipe's, then the product's with one value for all;
    and, given a value column, the same two priced by it."""
    history, current = train_test_split(
        frame, test_size=0.4, stratify=frame["left"], random_state=seed
    )
    left, current = current["left"].to_numpy(), current.drop(columns="left")
    calls = round(CAPACITY * len(current))
    usual = usual_list(history.drop(columns="left"), history["left"], current, calls, seed)
    data = {"outcome": "left", "positive": "1"}

    def both(history, current, value):
        economics = {"capacity": calls, "customer_value": value}
        listed = run_study(history, current, data=data, economics=economics).call_list
        ours = (
            listed.query("action == 'call'")["id"].str.removeprefix("row ").astype(int).to_numpy()
            - 1
        )
        worth = current[value].to_numpy() if isinstance(value, str) else value
        gain = COSTS["save_rate"] * worth * left - COSTS["contact_cost"]
        return [gain[rows].sum() * 10_000 / len(current) for rows in (usual, ours)]

    profits = both(history, current, COSTS["customer_value"])
    if value_column:
        scale = COSTS["customer_value"] / frame[value_column].mean()
        scaled = (f.assign(**{value_column: f[value_column] * scale}) for f in (history, current))
        profits += both(*scaled, value_column)
    return profits


def compared(name, recipe, product):
    gap = product - recipe
    return {
        "file": name,
        "recipe": f"{recipe.mean():,.0f}",
        "product": f"{product.mean():,.0f}",
        "difference": f"{gap.mean():+,.0f}",
        "its standard error": f"{gap.std(ddof=1) / np.sqrt(len(gap)):,.0f}",
    }


def main(first_seed=0):
    data, seeds = files(), range(first_seed, first_seed + SPLITS)
    flat, valued, ratios, rare = [], [], [], []
    for name, frame in data.items():
        tasks = (delayed(one_split)(frame, seed, VALUE_COLUMNS.get(name)) for seed in seeds)
        profits = np.array(Parallel(-1)(tasks)).T
        flat.append(compared(name, *profits[:2]))
        if name in VALUE_COLUMNS:
            ratios.append(profits[3].mean() / profits[2].mean())
            valued.append(compared(name, *profits[2:]) | {"ratio": f"{ratios[-1]:.2f}"})
    show("One value for all", flat)
    mean = {"file": "geometric mean", "ratio": f"{np.exp(np.log(ratios).mean()):.2f}"}
    show("A value per customer", [*valued, mean])
    for name in ("Telco", "bank marketing"):
        tasks = (delayed(one_split)(thinned(data[name], seed), seed) for seed in seeds)
        rare.append(compared(name, *np.array(Parallel(-1)(tasks)).T))
    show("Leavers thinned to 2%", rare)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
