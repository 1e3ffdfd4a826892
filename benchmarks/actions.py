"""Several actions under one budget: against HiGHS, on public data, in simulation, and at scale."""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import sparse
from scipy.optimize import linprog
from sklearn.ensemble import HistGradientBoostingClassifier

import analysis
from analysis.archive.archive import Archive
from analysis.campaign.call_list import draw_up
from analysis.decision.payoff import Payoff
from analysis.decision.policy import Policy
from analysis.decision.population import Population
from analysis.decision.sample import ScoredSample
from analysis.decision.uncertainty import profit_range
from analysis.ranking.draws import Draws
from analysis.samples import grocer
from analysis.settings import validate
from analysis.sources.opening import Export
from analysis.study import decide
from benchmarks.harness import GROCER, as_dict, public, run_study, show, timed_afresh, write_study
from benchmarks.public_logs import LOGS, study

NO_PRICES = {"contact_cost": None, "save_rate": None, "capacity": None}
THREE = {
    "email": {"contact_cost": 0.5, "save_rate": 0.04},
    "voucher": {"contact_cost": 0.5, "offer_cost": 10, "take_up": 0.3, "save_rate": 0.12},
    "call": {"contact_cost": 15, "save_rate": 0.3},
}
FIELDS = ("save_rate", "contact_cost", "offer_cost", "take_up")


def with_value(frame, seed):
    return frame.assign(
        worth=np.random.default_rng([seed, 9]).lognormal(5.4, 0.8, len(frame)).round(2)
    )


def against_highs(name, count, budget, ceilings, seed=1):
    """Limits are per customer. HiGHS has its interior-point method."""
    frame, risk = grocer.customers(count, seed)
    value, weight = with_value(frame, seed)["worth"].to_numpy(), np.ones(count)
    prices = [[each.get(key, 0) for key in FIELDS] for each in THREE.values()]
    payoff = Payoff.of_all(Payoff(value, s, c, offer=o, take_up=t) for s, c, o, t in prices)
    limits, draws = np.array([budget, *ceilings]) * count, Draws.of(np.arange(count), seed)
    left = np.random.default_rng(seed).random(count) < risk

    start = time.perf_counter()
    past = Population.of(ScoredSample(risk, payoff, weight, left, draws.block), draws)
    population = past.with_today(ScoredSample(risk, payoff, weight))
    plan = Policy(limits[1], 0, None, limits[0], tuple(limits[2:])).plan(population)
    ours = time.perf_counter() - start

    spend = np.array([c + o * (risk * s + (1 - risk) * t) for s, c, o, t in prices])
    gain = np.array([risk * s * value for s, *_ in prices]) - spend
    limited = np.vstack([spend.reshape(1, -1), np.repeat(np.eye(3), count, axis=1)])
    rows = [sparse.hstack([sparse.eye_array(count)] * 3), limited[np.isfinite(limits)]]
    most, start = np.append(weight, limits[np.isfinite(limits)]), time.perf_counter()
    best = -linprog(-gain.ravel(), sparse.vstack(rows), most, method="highs-ipm").fun
    theirs = time.perf_counter() - start

    taken = np.array([e.candidates.shares(part.listed) for e, part in plan.shared_out])
    used = np.append(max((taken * spend).sum(), plan.spend), taken.sum(axis=1))
    return {
        "limits": name,
        "of HiGHS's profit": f"{(taken * gain).sum() / best:.3%}",
        "most of a limit used": f"{(used / limits).max():.3%}",
        "seconds": f"{ours:.2f}",
        "HiGHS": f"{theirs:.1f}",
        "times as fast": f"{theirs / ours:.0f}",
    }


def real_grocer():
    """Each is replayed on past periods, and priced by who really lapsed."""
    file, *rest = LOGS["the grocer"]
    content = study(public(file), *rest)
    actions = {
        "email": {"contact_cost": 0.05, "save_rate": 0.03},
        "letter": {"contact_cost": 0.6, "save_rate": 0.1},
        "call": {"contact_cost": 2, "save_rate": 0.3, "capacity": 150},
    }
    for name, some in ({"the mix": actions} | {n: {n: e} for n, e in actions.items()}).items():
        economics = content["economics"] | NO_PRICES | {"actions": some}
        record = analysis.run(content | {"economics": economics}).backtest.dropna(subset="profit")
        held = record["profit"].between(record["profit_low"], record["profit_high"])
        yield {
            "plan": name,
            **{
                key: f"{record[key].mean():,.0f}"
                for key in ("contacts", "promised_profit", "profit")
            },
            "range held": f"{held.sum()} of {len(held)}",
        }


def one_halving(emails, seed):
    """Customers kept per 100 contacts in the unseen half, of which 30% are contacted."""
    is_past = np.random.default_rng(seed).random(len(emails)) < 0.5
    past, unseen, contacts = emails[is_past], emails[~is_past], round(0.3 * (~is_past).sum())
    categories = ["history_segment", "mens", "womens", "zip_code", "newbie", "channel"]
    known, arms = (
        ["recency", "history", *categories],
        {"mens": "Mens E-Mail", "womens": "Womens E-Mail"},
    )
    data = {"id": "id", "outcome": "visit", "positive": "0", "ignore": ["conversion", "spend"]}

    def product(*names):
        tried = {"column": "segment", "control": "No E-Mail", "arms": {n: arms[n] for n in names}}
        economics = {"actions": {n: {"contact_cost": 1} for n in names}, "budget": contacts}
        results = run_study(
            past,
            unseen[["id", *known]],
            data=data | {"experiment": tried, "segments": categories},
            economics=NO_PRICES | economics | {"customer_value": 1000},
        )
        return unseen["id"].map(results.call_list.set_index("id")["action"]).map(arms)

    features = pd.get_dummies(emails[known]).astype(float)
    visit = {
        arm: HistGradientBoostingClassifier(max_depth=3, random_state=0)
        .fit(features.loc[rows.index], rows["visit"])
        .predict_proba(features[~is_past])[:, 1]
        for arm, rows in past.groupby("segment")
    }
    uplift = pd.DataFrame({e: visit[e] - visit["No E-Mail"] for e in arms.values()}, unseen.index)
    is_top = uplift.max(axis=1).rank(method="first", ascending=False) <= contacts

    def kept(given):
        rates = unseen.groupby([given.rename("given"), "segment"])["visit"].mean()
        gains = [
            n * (rates[arm, arm] - rates[arm, "No E-Mail"])
            for arm, n in given.value_counts().items()
        ]
        return 100 * sum(gains) / contacts

    lists = {"the product, with both": product(*arms)} | {f"{n} alone": product(n) for n in arms}
    lists["two models for each arm"] = uplift.idxmax(axis=1).where(is_top)
    return {name: kept(each) for name, each in lists.items()}


def hillstrom():
    emails = pd.read_csv(public("hillstrom.csv"))
    emails = emails.assign(id="H" + emails.index.astype(str))
    kept = pd.DataFrame(Parallel(-1)(delayed(one_halving)(emails, seed) for seed in range(8)))
    for name, each in kept.items():
        lead = (kept.iloc[:, 0] - each).agg(["mean", "sem"])
        yield {
            "list": name,
            "kept per 100": f"{each.mean():.1f}",
            "lead": "{:+.1f} ± {:.1f}".format(*lead),
        }


def as_stated(name, frame, risk):
    return np.full(len(risk), THREE[name]["save_rate"])


WORLDS = {
    "stated rates, one value": (as_stated, 300, False),
    "stated rates, values that vary": (as_stated, "worth", False),
    "three arms": (as_stated, 300, True),
    "three arms that keep a fifth each": (lambda name, frame, risk: risk * 0 + 0.2, 300, True),
    "three arms, and vouchers drive the North away": (
        lambda name, frame, risk: np.where(
            (frame["region"] == "North") & (name == "voucher"), -0.2, THREE[name]["save_rate"] + 0.1
        ),
        300,
        True,
    ),
    "stated rates that are false: they fall with risk": (
        lambda name, frame, risk: THREE[name]["save_rate"] * 1.4 * (1 - risk),
        300,
        False,
    ),
}


def one_study(world, seed, campaigns=200):
    """Its forecast, its true mean profit, and the share of its campaigns that its range holds."""
    (rate_of, value, is_tried), random = WORLDS[world], np.random.default_rng([seed, 3])
    (past, risk), data = grocer.customers(20_000 if is_tried else 8_000, 2 * seed), GROCER
    actions = THREE | {"call": THREE["call"] | {"capacity": 250}}
    if is_tried:
        past["arm"] = random.choice(["nothing", *THREE], len(past))
        rates = [rate_of(name, past, risk) for name in THREE]
        risk = risk * (1 - np.select([past["arm"] == name for name in THREE], rates))
        arms = {"column": "arm", "control": "nothing", "arms": {name: name for name in THREE}}
        data = data | {"experiment": arms, "segments": "region"}
        actions = {name: each | {"save_rate": None} for name, each in actions.items()}
    past = with_value(grocer.with_outcomes(past, random.random(len(past)) < risk), 2 * seed)
    today, risk = grocer.customers(5_000, 2 * seed + 1)
    today = with_value(today, 2 * seed + 1)
    economics = NO_PRICES | {"actions": actions, "budget": 7_000, "customer_value": value}
    content = as_dict(past, today, data, economics, models="logistic", campaign={})
    settings = validate(content, world, Path())
    source = Export.of(settings).source(archive := Archive.open(settings))
    decision, _, exclusions = decide(source, archive, source.models())
    promised = profit_range(decision.population, decision.plan)
    given = today["customer_id"].map(
        draw_up(decision, exclusions, source).table.set_index("id")["action"]
    )
    profit = np.zeros(campaigns)
    for name, prices in THREE.items():
        rows = (given == name).to_numpy()
        worth = today["worth"].to_numpy()[rows] if value == "worth" else value
        rate, (leave, save, take) = (
            rate_of(name, today, risk)[rows],
            random.random((3, campaigns, rows.sum())),
        )
        leaves, offer = leave < risk[rows], prices.get("offer_cost", 0)
        kept = leaves * (save < np.abs(rate)) * np.sign(rate)
        wasted = ~leaves * (take < prices.get("take_up", 0)) * offer
        profit += (kept * (worth - offer) - wasted - prices["contact_cost"]).sum(axis=1)
    return (
        promised.value,
        profit.mean(),
        np.mean((profit >= promised.low) & (profit <= promised.high)),
    )


def coverage(world, seeds):
    runs = pd.DataFrame(Parallel(-1)(delayed(one_study)(world, seed) for seed in seeds))
    return {
        "world": world,
        "true profit": f"{runs[1].mean():,.0f}",
        "forecast less true": "{:+,.0f} ± {:,.0f}".format(
            *(runs[0] - runs[1]).agg(["mean", "sem"])
        ),
        "range held": f"{runs[2].mean():.1%} ± {runs[2].sem():.1%}",
    }


def million(count=1_000_000):
    """Calls alone, and the three actions, spend the same budget."""
    past, today = (
        with_value(grocer.history(count, 1), 1),
        with_value(grocer.customers(count, 2)[0], 2),
    )
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "past.parquet"), Path(folder, "today.parquet")
        past.to_parquet(paths[0])
        today.to_parquet(paths[1])
        three = NO_PRICES | {"actions": THREE, "budget": 15 * 0.06 * count}
        for name, economics in {"calls": {"capacity": round(0.06 * count)}, "three": three}.items():
            write_study(folder, *paths, economics=economics | {"customer_value": "worth"})
            seconds, gigabytes = timed_afresh(["analyse"], folder)
            listed = len(pd.read_csv(Path(folder, "reports/1/call-list.csv"), usecols=["rank"]))
            yield {
                "actions": name,
                "rows listed": f"{listed:,}",
                "seconds": f"{seconds:.0f}",
                "peak GB": f"{gigabytes:.1f}",
            }


if __name__ == "__main__":
    parts, inf = sys.argv[1:] or ["highs", "grocer", "hillstrom", "range", "million"], np.inf
    if "highs" in parts:
        cases = {"a budget": (1, [inf] * 3), "ceilings": (inf, [0.3, 0.1, 0.03])}
        cases["both"] = 0.8, [0.3, 0.1, 0.03]
        show("Against HiGHS", [against_highs(n, 100_000, *each) for n, each in cases.items()])
    if "grocer" in parts:
        show("The real grocer, in an average period", real_grocer())
    if "hillstrom" in parts:
        show("Hillstrom", hillstrom())
    if "range" in parts:
        show("The range", [coverage(world, range(5000, 5120)) for world in WORLDS])
    if "million" in parts:
        show("A million customers", million())
