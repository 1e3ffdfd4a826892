"""Does each range that the report calls "likely" hold nine times in ten? On simulated grocers.

The headline's range is in `honesty`, the ledger's in `money`, the pooled save rate's in `loop`, the
track record's in `backtest`, and an experiment's in `persuasion`.
"""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.samples import grocer
from benchmarks.harness import QUICK_MODELS, called, run_study, show

CUSTOMERS, CALLS, CAMPAIGNS = 5_000, 300, 40


def valued(count, seed):
    """Customers whose values differ, and their true risks."""
    frame, risk = grocer.customers(count, seed)
    worth = np.random.default_rng([seed, 5]).lognormal(5.4, 0.8, count)
    return frame.assign(worth=worth.round(2)), risk


def one_grocer(seed):
    (past, past_risk), (current, risk) = valued(CUSTOMERS, seed), valued(CUSTOMERS, seed + 10**6)
    random = np.random.default_rng([seed, 2])
    history = grocer.with_outcomes(past, random.random(CUSTOMERS) < past_risk)

    def study(capacity=CALLS, value="worth", models=("logistic",)):
        economics = {"capacity": capacity, "customer_value": value}
        data = {"id": "customer_id", "outcome": "churned", "positive": "yes", "ignore": "worth"}
        return run_study(history, current, data, economics, models=models, campaign={})

    ours, twice, by_risk = study(), study(2 * CALLS), study(value=300)
    left, kept = random.random((2, CAMPAIGNS, CUSTOMERS)) < [[risk], [0 * risk + 0.3]]
    gains = left * kept * current["worth"].to_numpy() - 15
    earned, *others = (gains[:, called(e, current)].sum(axis=1) for e in (ours, twice, by_risk))
    found, forecast = ours.scenarios.alternatives, ours.forecast
    is_held = current["customer_id"].isin(ours.call_list.query("action == 'control'")["id"])
    rates = 1 - (left & ~kept)[:, called(ours, current)].mean(1) / left[:, is_held].mean(1)
    checks = {
        "The profit, with a value per customer": (forecast.recommended.profit, earned),
        "The same by the test part alone": (forecast.on_test, earned),
        "What twice the capacity adds": (found.twice_the_capacity.difference, others[0] - earned),
        "What sorting by value adds": (found.sorted_by_risk.difference, others[1] - earned),
        "How the save rate will read": (forecast.foreseen_save_rate, rates),
        "One model's lead over another": lead(
            study(value=300, models=QUICK_MODELS), past, past_risk
        ),
        "The profit if 2% left": rare(history, current, risk, random),
    }
    return {n: np.mean([each.holds(e) for e in real]) for n, (each, real) in checks.items() if each}


def lead(results, past, risk):
    """The range of the gap, and the gap between the same two rankings at the true risks."""
    rows = results.scores.query("part == 'validation'")
    gain = rows["id"].map(pd.Series(90 * risk - 15, past["customer_id"]))
    listed = results.forecast.recommended.listed * len(rows) / CUSTOMERS

    def profit(model):
        steps = gain.groupby(rows[f"{model}_risk"]).agg(["size", "sum"])[::-1].cumsum()
        return CALLS * np.interp(listed, [0, *steps["size"]], [0, *steps["sum"]]) / listed

    return results.evidence.choice.gaps["tree", "logistic"], [profit("tree") - profit("logistic")]


def rare(history, current, risk, random):
    """The range, and what as many calls earn among customers of whom 2% leave.

    They are drawn from a large pool, leavers and stayers apart, and ranked by a ready-made score.
    """

    def scored(frame):
        return frame.assign(score=frame["days_since_last_order"] + random.random(len(frame)))

    data = {"id": "customer_id", "outcome": "churned", "positive": "yes", "scores": "score"}
    economics = {"capacity": CALLS, "contact_cost": 1}
    results = run_study(scored(history), scored(current), data, economics, models=[], campaign={})
    point = results.scenarios.rare.points["recommended"]
    pool, chance = grocer.customers(20 * CUSTOMERS, int(random.integers(2 * 10**6, 10**7)))
    score, earned = scored(pool)["score"].fillna(0).to_numpy(), []
    for _ in range(CAMPAIGNS // 4):
        left = np.arange(CUSTOMERS) < random.binomial(CUSTOMERS, 0.02)
        sides = ((left.sum(), chance), ((~left).sum(), 1 - chance))
        scores = np.concatenate([random.choice(score, n, p=p / p.sum()) for n, p in sides])
        calls = random.permutation(np.argsort(-scores)[: round(point.listed)])[
            : round(point.contacts)
        ]
        earned.append(300 * random.binomial(left[calls].sum(), 0.3) - len(calls))
    return (point.profit if point.contacts else None), earned


if __name__ == "__main__":
    first, runs = map(int, sys.argv[1:] or (4000, 200))
    held = pd.DataFrame(Parallel(-1)(delayed(one_grocer)(s) for s in range(first, first + runs)))
    rows = [
        {"range": name, "runs": each.count(), "held": f"{each.mean():.1%} ± {each.sem():.1%}"}
        for name, each in held.items()
    ]
    show('Ranges that are called "likely"', rows)
