"""Do the ranges hold, and are crossings real? On simulated grocers whose truth is known."""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis.errors import InputError
from analysis.samples import grocer
from benchmarks.harness import CAPACITY, GROCER, QUICK_MODELS, run_study, show

RUNS = 1_000
WORLDS = list(product((2_000, 10_000), (0.20, 0.02)))


def campaign(size, rate, seed):
    """Forecast a campaign, and then play it out on customers whose true risks are known."""
    current, risk = grocer.customers(size, seed + 100_000, rate)
    try:
        results, listed = run_study(
            grocer.history(size, seed, rate=rate),
            current,
            economics={"capacity": round(CAPACITY * size)},
            campaign={},
            models=QUICK_MODELS,
        )
    except InputError:  # too few leavers
        return None
    risk = risk[current["customer_id"].isin(listed.query("action == 'call'")["id"])]
    kept = np.random.default_rng([seed, 2]).random(len(risk)) < 0.3 * risk
    forecast, verdict = results.outlook.points["recommended"].profit, results.choice.verdict
    return {
        "calls": len(risk),
        "held": forecast.low <= 300 * kept.sum() - 15 * len(risk) <= forecast.high,
        "forecast": forecast.value,
        "truth": (90 * risk - 15).sum(),
        "crossing": bool(verdict.crossings),
        "none": verdict.can_tell and not verdict.crossings,
    }


def false_crossing(size, rate, seed):
    """Five scores of the same skill, whose true curves coincide: the hardest case for the band."""
    random = np.random.default_rng([seed, 3])
    left = random.random(size) < rate
    shared = random.standard_normal(size)
    scores = {f"s{n}": 1.2 * left + 0.7 * (shared + random.standard_normal(size)) for n in range(5)}
    history = pd.DataFrame({"customer_id": range(size), "churned": np.where(left, "yes", "no")})
    try:
        results, _ = run_study(
            history.assign(**scores), data=GROCER | {"scores": list(scores)}, models=[]
        )
    except InputError:
        return None
    return bool(results.choice.verdict.crossings)


def repeat(task, size, rate, runs):
    done = Parallel(-1)(delayed(task)(size, rate, seed) for seed in range(runs))
    return [each for each in done if each is not None]


def main(runs=RUNS):
    ranges, crossings = [], []
    for size, rate in WORLDS:
        world = {"customers": f"{size:,}", "churn": f"{rate:.0%}"}
        every = pd.DataFrame(repeat(campaign, size, rate, runs))
        calling = every[every["calls"] > 0]
        error = calling["forecast"] - calling["truth"]
        ranges.append(
            world
            | {
                "runs that call anyone": len(calling),
                "range held": f"{calling['held'].mean():.1%}",
                "mean true profit": f"{calling['truth'].mean():,.0f}",
                "forecast less truth": f"{error.mean():+,.0f} ± {error.sem():,.0f}",
            }
        )
        false_claims = repeat(false_crossing, size, rate, runs)
        crossings.append(
            world
            | {
                "false crossing claimed": f"{np.mean(false_claims):.1%}",
                "sample's crossing found": f"{every['crossing'].mean():.1%}",
                "too little data": f"{(~every['crossing'] & ~every['none']).mean():.1%}",
                "said there is none": f"{every['none'].mean():.1%}",
            }
        )
    show("The 90% profit range", ranges)
    show("Crossings", crossings)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
