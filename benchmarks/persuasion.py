"""Lists drawn from an experiment: on simulated grocers, and on Hillstrom's e-mails."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.ensemble import HistGradientBoostingClassifier
from sklift.models import TwoModels

from analysis.samples import grocer
from benchmarks.harness import GROCER, called, public, run_study, show

TODAY, CAPACITY, VALUE, COST = 10_000, 1_000, 300, 15
WORLDS = {
    "one rate for all": lambda frame, risk: np.full(len(risk), 0.3),
    "none kept above a risk of 60%": lambda frame, risk: np.where(risk > 0.6, 0.0, 0.4),
    "fewer kept as risk rises": lambda frame, risk: np.clip(0.7 - risk, 0, 1),
    "driven away in the North": lambda frame, risk: np.where(
        frame["region"] == "North", -0.15, 0.35
    ),
}


def experiment(count, seed, world, pocket, share_called=0.5):
    frame, risk = grocer.customers(count, seed, pocket=pocket)
    arm, luck = np.random.default_rng([seed, 7]).random((2, count))
    left = luck < risk * (1 - WORLDS[world](frame, risk) * (arm < share_called))
    return grocer.with_outcomes(frame, left).assign(
        arm=np.where(arm < share_called, "Phone", "None")
    )


def one_grocer(count, world, pocket, seed):
    current, risk = grocer.customers(TODAY, seed + 10**6, pocket=pocket)
    past = experiment(count, seed, world, pocket)
    models = {} if pocket else {"models": ["splines"]}  # where risk is smooth, one will do
    data = GROCER | {"experiment": {"column": "arm", "called": "Phone", "control": "None"}}
    results = run_study(
        past,
        current,
        data=data | {"segments": ["region", "loyalty_tier"]},
        economics={"capacity": CAPACITY, "save_rate": None},
        **models,
    )
    rate, ours = WORLDS[world](current, risk), called(results, current)
    gain = risk * rate * VALUE - COST
    history = past.query("arm == 'None'").drop(columns="arm")
    one_rate = {
        "capacity": CAPACITY,
        "save_rate": max(results.effect.experiment.save_rate.value, 0.01),
    }
    by_risk = called(run_study(history, current, economics=one_rate, **models), current)
    luck = np.random.default_rng(seed).random((50, TODAY))
    gains = VALUE * np.sign(rate) * (luck < np.abs(risk * rate)) - COST
    earned, promise = gains[:, ours].sum(axis=1), results.forecast.recommended.profit
    # The gain is over as many calls, ranked with one rate.
    alike = run_study(history, current, economics=one_rate | {"contact_cost": 0}, **models)
    as_many = current["customer_id"].isin(alike.call_list["id"][: ours.sum()]).to_numpy()
    uplift, added = results.forecast.uplift, earned - gains[:, as_many].sum(axis=1)
    return {
        "ours": gain[ours].sum(),
        "by risk": gain[by_risk].sum(),
        "best": np.maximum(np.sort(gain)[-CAPACITY:], 0).sum(),
        "claimed": results.effect.rates is not None,
        "held": ((earned >= promise.low) & (earned <= promise.high)).mean(),
        "gain held": np.mean([uplift.holds(each) for each in added]) if uplift else np.nan,
        "forecast": promise.value,
    }


def grocers(count, world, seeds, pocket=0):
    mean = pd.DataFrame(
        Parallel(-1)(delayed(one_grocer)(count, world, pocket, s) for s in seeds)
    ).mean()
    return {
        "the save rate": world + ", with a pocket" * bool(pocket),
        "customers": f"{count:,}",
        "runs": len(seeds),
        "difference claimed": f"{mean['claimed']:.1%}",
        **{name: f"{mean[name]:,.0f}" for name in ("by risk", "ours", "best", "forecast")},
        "gap closed": f"{(mean['ours'] - mean['by risk']) / (mean['best'] - mean['by risk']):.0%}",
        "range held": f"{mean['held']:.1%}",
        "the gain's range held": f"{mean['gain held']:.1%}",
    }


def one_halving(emails, seed):
    """Customers kept per 100 contacts, in the unseen half."""
    is_past = np.random.default_rng(seed).random(len(emails)) < 0.5
    past, unseen, contacts = emails[is_past], emails[~is_past], round(0.3 * (~is_past).sum())
    categories = ["history_segment", "mens", "womens", "zip_code", "newbie", "channel"]
    known = ["recency", "history", *categories]
    data = {"id": "id", "outcome": "visit", "positive": "0", "ignore": ["conversion", "spend"]}
    arms = {"column": "segment", "called": "Womens E-Mail", "control": "No E-Mail"}
    prices = {"capacity": contacts, "contact_cost": 0, "customer_value": 1}

    def listed(history, data, save_rate):
        economics = prices | {"save_rate": save_rate}
        results = run_study(history, unseen[["id", *known]], data=data, economics=economics)
        return unseen["id"].isin(results.call_list.query("action == 'call'")["id"]).to_numpy()

    features = pd.get_dummies(emails[known]).astype(float)
    two = TwoModels(
        *(HistGradientBoostingClassifier(max_depth=3, random_state=0) for _ in range(2))
    )
    two.fit(features[is_past], past["visit"], past["segment"] == arms["called"])
    uplift = pd.Series(two.predict(features[~is_past])).rank(method="first", ascending=False)
    lists = {
        "the product": listed(past, data | {"experiment": arms, "segments": categories}, None),
        "by risk": listed(past[past["segment"] == arms["control"]], data, 0.05),
        "two models": (uplift <= contacts).to_numpy(),
    }
    visits = {name: unseen[each].groupby("segment")["visit"].mean() for name, each in lists.items()}
    return {n: 100 * (each[arms["called"]] - each[arms["control"]]) for n, each in visits.items()}


def hillstrom():
    emails = pd.read_csv(public("hillstrom.csv")).query("segment != 'Mens E-Mail'")
    emails = emails.assign(id="H" + emails.index.astype(str))
    kept = pd.DataFrame(one_halving(emails, seed) for seed in range(8))
    return [
        {
            "list": name,
            "kept per 100 contacts": f"{each.mean():.1f}",
            "the product's lead": "{:+.1f} ± {:.1f}".format(
                *(kept["the product"] - each).agg(["mean", "sem"])
            ),
        }
        for name, each in kept.items()
    ]


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (2000, 30))
    seeds, (flat, *others) = range(first, first + runs), WORLDS
    rows = [grocers(10_000, flat, range(first, first + 5 * runs))]
    rows += [grocers(30_000, world, seeds) for world in others]
    show("Simulated grocers", [*rows, grocers(30_000, others[0], seeds[:10], grocer.POCKET)])
    show("Hillstrom", hillstrom())
