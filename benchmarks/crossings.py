"""Are the crossings that the study claims real? On simulated grocers whose truth is known."""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import InputError
from analysis.samples import grocer
from benchmarks.harness import GROCER, QUICK_MODELS, run_study, show

RUNS = 1_000
WORLDS = list(product((2_000, 10_000), (0.20, 0.02)))


def crossings(history, **settings):
    try:
        return run_study(history, **settings).evidence.choice.crossings
    except InputError:  # too few leavers
        return None


def true_crossing(size, rate, seed):
    return crossings(grocer.history(size, seed, rate=rate), models=QUICK_MODELS)


def false_crossing(size, rate, seed):
    """Five scores of the same skill, whose true curves coincide: the hardest case for the band."""
    random = np.random.default_rng([seed, 3])
    left = random.random(size) < rate
    shared = random.standard_normal(size)
    scores = {f"s{n}": 1.2 * left + 0.7 * (shared + random.standard_normal(size)) for n in range(5)}
    history = pd.DataFrame({"customer_id": range(size), "churned": np.where(left, "yes", "no")})
    return crossings(history.assign(**scores), data=GROCER | {"scores": list(scores)}, models=[])


def main(runs=RUNS):
    rows = []
    for size, rate in WORLDS:
        true, false = (
            list(
                filter(None, Parallel(-1)(delayed(task)(size, rate, seed) for seed in range(runs)))
            )
            for task in (true_crossing, false_crossing)
        )
        shares = {
            "false crossing claimed": [bool(each.found) for each in false],
            "sample's crossing found": [bool(each.found) for each in true],
            "too little data": [not each.can_tell for each in true],
            "said there is none": [each.can_tell and not each.found for each in true],
        }
        world = {"customers": f"{size:,}", "churn": f"{rate:.0%}"}
        rows.append(world | {name: f"{np.mean(each):.1%}" for name, each in shares.items()})
    show("Crossings", rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
