"""Eight periods through `mercafresh analyse`, each trained on outcomes that calls changed."""

import contextlib
import io
import json
import os
import sys
import tempfile
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from analysis import cli
from analysis.decision.save_rate import Trial, estimate_save_rate
from analysis.samples import grocer
from benchmarks.harness import show, write_study

SEEDS, PERIODS, CUSTOMERS, CALLS = 12, 8, 10_000, 600
TRUE_RATES = (0.0, 0.15, 0.30)
ARMS = ("untouched outcomes", "corrected", "calls ignored")
MODELS = ["logistic", "tree", "boosting"]


def eight_periods(seed, save_rate, arm):
    """A row for each period. All arms meet the same customers, with the same luck."""
    rows, history = [], grocer.history(CUSTOMERS, seed)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CACHE_HOME"] = folder
        for period in range(1, PERIODS + 1):
            current, risk = grocer.customers(CUSTOMERS, 1_000 * period + seed)
            follows = {"previous": str(period - 1)} if period > 1 and arm == "corrected" else {}
            study = write_study(
                *(folder, history, current),
                **{"period": str(period), "campaign": {}, "models": MODELS},
                economics={"capacity": CALLS},
                **follows,
            )
            out = Path(folder, str(period))
            with contextlib.redirect_stdout(io.StringIO()):
                assert cli.main(["analyse", str(study), "--out", str(out)]) == 0
            promise = json.loads((out / "summary.json").read_text())["operating_points"]
            listed = pd.read_csv(out / "call-list.csv").query("action == 'call'")
            called = current["customer_id"].isin(listed["id"]).to_numpy()
            would_leave, kept = np.random.default_rng([seed, period]).random((2, CUSTOMERS))
            saved = called & (kept < save_rate) & (arm != "untouched outcomes")
            history = grocer.with_outcomes(current, (would_leave < risk) & ~saved)
            forecast = promise["recommended"]["contacts"] * promise["recommended"]["precision"]
            rows.append((period, called.sum(), risk[called].sum(), forecast))
    frame = pd.DataFrame(rows, columns=["period", "calls", "reached", "forecast"])
    return frame.assign(save_rate=save_rate, arm=arm)


def the_loop(seeds):
    # Untouched outcomes do not depend on the save rate, so that arm runs once.
    plans = [(0.0, ARMS[0]), *product(TRUE_RATES, ARMS[1:])]
    tasks = (delayed(eight_periods)(seed, *plan) for plan in plans for seed in range(seeds))
    runs = pd.concat(Parallel(-1)(tasks)).query("period > 4")
    runs["error"] = runs["forecast"] / runs["reached"] - 1
    means = runs.groupby(["save_rate", "arm"]).mean()
    ideal, rows = means.loc[0.0, ARMS[0]], []
    for rate, arm in plans[1:]:
        mean = means.loc[rate, arm]
        ours, best = (300 * rate * each["reached"] - 15 * each["calls"] for each in (mean, ideal))
        rows.append(
            {
                "true save rate": rate,
                "training": arm,
                "profit": f"{ours:,.0f}",
                "of untouched": f"{ours / best:.1%}",
                "leavers reached, of untouched": f"{mean['reached'] / ideal['reached']:.1%}",
                "error of the forecast of leavers": f"{mean['error']:+.1%}",
            }
        )
    show("The last four of eight periods", rows)
    return ideal["reached"] / ideal["calls"]


def the_save_rate(precision, runs=4_000, controls=67):
    """Groups of the loop's size and precision, drawn directly."""
    random, rows = np.random.default_rng(0), []
    for rate, periods in product(TRUE_RATES, (1, PERIODS)):
        called_left = random.binomial(CALLS, precision * (1 - rate), (runs, periods))
        controls_left = random.binomial(controls, precision, (runs, periods))
        estimates = [
            estimate_save_rate(
                [Trial("", CALLS, a, controls, b) for a, b in zip(*run, strict=True)]
            )
            for run in zip(called_left, controls_left, strict=True)
        ]
        low, high = np.array([(each.low, each.high) for each in estimates]).T
        rows.append(
            {
                "true save rate": rate,
                "periods": periods,
                "interval held": f"{((low <= rate) & (rate <= high)).mean():.1%}",
                "rejects 30%": f"{((high < 0.3) | (low > 0.3)).mean():.1%}",
                "says it loses money": f"{(300 * precision * high < 15).mean():.1%}",
            }
        )
    show(f"The save rate's 90% interval, when {precision:.0%} of the list would leave", rows)


if __name__ == "__main__":
    the_save_rate(the_loop(int(sys.argv[1]) if sys.argv[1:] else SEEDS))
