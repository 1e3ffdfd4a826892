"""Is the forecast steady, does its range hold, and is the verdict fair? On simulated grocers."""

import sys

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import InputError
from analysis.campaign import ledger
from analysis.decision.save_rate import Trial, risk_difference_margins
from analysis.ranking.draws import Estimate
from analysis.samples import grocer
from analysis.settings import MODELS
from benchmarks.harness import CAPACITY, QUICK_MODELS, called, row_of, run_study, show

WORLDS = [
    (1_000, 0.20, QUICK_MODELS, 1_000),
    (10_000, 0.20, QUICK_MODELS, 600),
    (1_000, 0.20, list(MODELS), 400),
    (10_000, 0.02, QUICK_MODELS, 300),
]
"""Customers, churn, models and runs."""
CAMPAIGNS = 50
"""Each list is played out this many times, which steadies the shares at no cost in fits."""


def campaign(size, rate, models, seed):
    """Forecast a campaign, and then play it out on customers whose true risks are known."""
    history = grocer.history(size, seed, rate=rate)
    current, risk = grocer.customers(size, seed + 100_000, rate)
    changes = {"economics": {"capacity": round(CAPACITY * size)}, "campaign": {}, "models": models}
    try:
        results = run_study(history, current, **changes)
    except InputError as error:
        return {"drift": "accept_drift" in str(error), "calls": 0}
    held = current["customer_id"].isin(results.call_list.query("action == 'control'")["id"])
    calls, controls = risk[called(results, current)], risk[held]
    promise, random = results.forecast.recommended.profit, np.random.default_rng([seed, 2])
    earned = 300 * (random.random((CAMPAIGNS, len(calls))) < 0.3 * calls).sum(1) - 15 * len(calls)
    row = {
        "drift": False,
        "calls": len(calls),
        "truth": (90 * calls - 15).sum(),
        "forecast": promise.value,
        "on test": on_the_test_alone(results),
        "held": np.mean([promise.holds(each) for each in earned]),
    }
    for name, save_rate in {"right": 0.3, "useless": 0.0}.items():
        row[name] = [verdict(promise, calls, controls, save_rate, random) for _ in range(3)]
    return row


def on_the_test_alone(results):
    """The baseline: what the same share of the test part's ranking earned, by its outcomes."""
    point, test = results.forecast.recommended, results.scores.query("part == 'test'")
    steps = test.groupby(f"{results.evidence.choice.chosen}_risk")["outcome"].agg(["size", "sum"])[
        ::-1
    ]
    depth = max(point.listed * len(test) / results.data.base, 1e-9)
    leavers = np.interp(depth, [0, *steps["size"].cumsum()], [0, *steps["sum"].cumsum()])
    return point.contacts * (90 * leavers / depth - 15)


def verdict(promise, calls, controls, save_rate, random):
    left = (random.random(len(calls)) < calls * (1 - save_rate)).sum()
    trial = Trial(
        "", len(calls), left, len(controls), (random.random(len(controls)) < controls).sum()
    )
    if not trial.controls or not trial.called:
        return "cannot_tell"
    kept = trial.controls_left / trial.controls - left / len(calls)
    below, above = risk_difference_margins(trial)
    realised = Estimate(
        *(len(calls) * (300 * share - 15) for share in (kept, kept - below, kept + above))
    )
    return ledger.verdict([row_of(promise, realised, 15 * len(calls))])


def repeat(size, rate, models, runs):
    tasks = (delayed(campaign)(size, rate, models, seed) for seed in range(runs))
    return pd.DataFrame(Parallel(-1)(tasks))


def main(percent=100):
    forecasts, verdicts, stops = [], [], []
    for size, rate, models, runs in WORLDS:
        every = repeat(size, rate, models, runs * percent // 100)
        calling = every[every["calls"] > 0]
        error, alone = (calling[each] - calling["truth"] for each in ("forecast", "on test"))
        world = {"customers": f"{size:,}", "churn": f"{rate:.0%}", "models": len(models)}
        forecasts.append(
            world
            | {
                "runs": len(calling),
                "true profit": f"{calling['truth'].mean():,.0f}",
                "forecast less truth": f"{error.mean():+,.0f} ± {error.sem():,.0f}",
                "its RMSE": f"{np.sqrt((error**2).mean()):,.0f}",
                "of the test part's alone": f"{np.sqrt((error**2).mean() / (alone**2).mean()):.2f}",
                "range held": f"{calling['held'].mean():.1%}",
            }
        )
        right, useless = (calling[each].explode() for each in ("right", "useless"))
        verdicts.append(
            world
            | {
                "right promise: above or below": f"{right.isin(['above', 'below']).mean():.1%}",
                "right promise: cannot tell": f"{(right == 'cannot_tell').mean():.1%}",
                "calls keep nobody: below": f"{(useless == 'below').mean():.1%}",
            }
        )
        stops.append(world | {"runs": len(every), "stopped for drift": every["drift"].sum()})
    tiny = repeat(200, 0.20, QUICK_MODELS, 10 * percent)
    world = {"customers": 200, "churn": "20%", "models": 2, "runs": len(tiny)}
    show("The forecast", forecasts)
    show("The verdict", verdicts)
    show("With no drift", [world | {"stopped for drift": tiny["drift"].sum()}, *stops])


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
