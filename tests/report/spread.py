"""Studies that differ in six ways at once, drawn so that each pair of choices meets."""

from itertools import combinations, product

import numpy as np
import pandas as pd

import analysis
from analysis.samples import grocer
from tests.studies import analyse_dict, of_orders, read_list, shop_orders, with_value

CHOICES = {
    "source": ["snapshot", "snapshots", "orders", "experiment"],
    "kind": ["retention", "lending"],
    "offer": [False, True],
    "values": [False, True],
    "follow_up": [False, True],
    "actions": ["one", "budget", "mix"],
}
SIZE = 2000


def spread(seed):
    """A greedy covering array."""
    studies = [dict(zip(CHOICES, each, strict=True)) for each in product(*CHOICES.values())]
    studies = [each for each in studies if each["kind"] == "retention" or _suits_a_lender(each)]
    np.random.default_rng(seed).shuffle(studies)
    unmet = {*_pairs(each) for each in studies}
    while unmet:
        yield (best := max(studies, key=lambda each: len(_pairs(each) & unmet)))
        unmet -= _pairs(best)


def _pairs(study):
    return set(combinations(study.items(), 2))


def _suits_a_lender(study):
    return (
        study["source"].startswith("snapshot") and not study["offer"] and study["actions"] == "one"
    )


def results_of(choices, seed, folder):
    """With prices and data that are drawn by the seed."""
    random = np.random.default_rng(seed)
    first, following = (_from_orders if choices["source"] == "orders" else _from_rows)(
        choices, random
    )
    first["economics"] |= _prices(choices, random)
    if not choices["follow_up"]:
        return analysis.run(first)
    analyse_dict(folder, first)
    listed = read_list(
        folder, "decline-list.csv" if choices["kind"] == "lending" else "call-list.csv"
    )
    acted_on = listed["id"][~listed["action"].isin(["control", "reserve", "decline"])]
    changes = {"period": "Q2", "previous": str(folder / "out"), "data": following(acted_on)}
    return analysis.run(first | changes)


def _prices(choices, random):
    if choices["kind"] == "lending":
        loss = "worth" if choices["values"] else 300
        return {"default_loss": loss, "good_margin": int(random.choice([30, 60, 200]))}
    cost = int(random.choice([1, 2, 6] if choices["source"] == "orders" else [5, 15, 40]))
    call = {"contact_cost": cost, "capacity": int(random.choice([60, 250]))}
    call |= (
        {}
        if choices["source"] == "experiment"
        else {"save_rate": float(random.choice([0.3, 0.85]))}
    )
    call |= {"offer_cost": 2 * cost, "take_up": 0.4} if choices["offer"] else {}
    budget = {} if choices["actions"] == "one" else {"budget": 50 * cost}
    if choices["actions"] != "mix":
        return call | budget
    return budget | {"actions": {"call": call, "email": {"contact_cost": 0.2, "save_rate": 0.03}}}


def _from_orders(choices, random):
    orders = shop_orders(seed=int(random.integers(1000)), days=420)
    study = of_orders(orders, data={"as_of": "2026-11-05"} if choices["follow_up"] else {})
    study["economics"] = (
        {"margin": 0.25, "horizon_days": 84} if choices["values"] else {"customer_value": 90}
    )
    return study, lambda _: study["data"] | {"as_of": None}


def _from_rows(choices, random):
    def customers(size=SIZE):
        frame, risk = grocer.customers(size, int(random.integers(10**6)), pocket=0)
        return with_value(frame), risk

    def with_outcomes(frame, risk, is_called=False):
        save_rate = np.where(frame["region"] == "North", -0.4, 0.5)
        left = random.random(len(risk)) < risk * (1 - save_rate * is_called)
        return grocer.with_outcomes(frame, left)

    data = {"id": "customer_id", "outcome": "churned", "positive": "yes"}
    data["segments"] = ["region", "loyalty_tier", "average_basket"]
    today, older, own = customers(), [], {}
    if choices["source"] == "experiment":
        is_called = random.random(6 * SIZE) < 0.5
        history = with_outcomes(*customers(6 * SIZE), is_called)
        history["arm"] = np.where(is_called, "phone", "nothing")
        arms = {"arms": {"call": "phone"}} if choices["actions"] == "mix" else {"called": "phone"}
        own = {"experiment": {"column": "arm", "control": "nothing", **arms}}
    elif choices["source"] == "snapshots":
        older = [with_outcomes(*customers()).assign(day=f"2026-0{n}-01") for n in (3, 4, 5, 6)]
        history = pd.concat(older)
        data |= {"date": "day", "outcome_days": 28, "current_date": "2026-07-01"}
    else:
        history = with_outcomes(*customers())

    def following(acted_on):
        later = with_outcomes(*today, today[0]["customer_id"].isin(acted_on).to_numpy())
        if older:
            dated = pd.concat([*older, later.assign(day="2026-07-01")])
            return data | {
                "history": dated,
                "current": customers()[0],
                "current_date": "2026-08-01",
            }
        return data | {"history": later, "current": customers()[0]}

    value = {"customer_value": "worth" if choices["values"] else 300}
    study = {"title": "A study", "period": "Q1", "kind": choices["kind"], "models": ["logistic"]}
    study["economics"] = value if choices["kind"] == "retention" else {}
    return study | {"data": data | own | {"history": history, "current": today[0]}}, following
