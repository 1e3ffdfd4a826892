"""`mercafresh report` on large grocers of 20 columns, with as many current customers as past."""

import sys
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from sklearn.ensemble import RandomForestClassifier

from analysis.models import fitting
from analysis.samples import grocer
from benchmarks.harness import CAPACITY, called, run_study, show, timed_afresh, write_study
from benchmarks.recipe import prepared

SIZES = (10**5, 10**6, 10**7)
MILLION = 10**6


def widened(frame, seed):
    noise = np.random.default_rng(seed).lognormal(3, 1, (9, len(frame))).round(2)
    return frame.assign(**{f"other_{number}": each for number, each in enumerate(noise)})


def write_files(size, folder):
    for name, seed, make in (
        ("past", 1, grocer.history),
        ("now", 2, lambda *a: grocer.customers(*a)[0]),
    ):
        table = pa.Table.from_pandas(widened(make(size, seed), seed), preserve_index=False)
        pyarrow.csv.write_csv(table, Path(folder, f"{name}.csv"))


def one_size(size):
    with tempfile.TemporaryDirectory() as folder:
        # In a process of its own, or this one's memory would count in the product's peak.
        with get_context("spawn").Pool(1) as pool:
            pool.apply(write_files, (size, folder))
        write_study(
            folder,
            "past.csv",
            "now.csv",
            economics={"capacity": round(CAPACITY * size)},
            campaign={},
        )
        seconds, gigabytes = timed_afresh(["report"], folder)
        html, pdf = (
            Path(folder, f"reports/1/report.{s}").stat().st_size / 1e6 for s in ("html", "pdf")
        )
    return {
        "customers": f"{size:,}",
        "seconds": f"{seconds:.0f}",
        "peak GB": f"{gigabytes:.1f}",
        "HTML, MB": f"{html:.2f}",
        "PDF, MB": f"{pdf:.2f}",
    }


def forest(history):
    features = history.drop(columns=["customer_id", "churned"]).astype({"app_visits": float})
    start = time.perf_counter()
    prepared(RandomForestClassifier(n_jobs=-1)).fit(features, history["churned"])
    print(f"\nOne default forest fits a million in {time.perf_counter() - start:.0f} s.")


def cost_of_sampling(history):
    current, risk = grocer.customers(MILLION // 5, 2)
    current, rows = widened(current, 2), []
    for limit in (fitting.MOST_TRAINING_ROWS, MILLION):
        fitting.MOST_TRAINING_ROWS = limit
        economics = {"capacity": round(CAPACITY * len(current))}
        results = run_study(history, current, economics=economics, models=["boosting"])
        profit = (90 * risk[called(results, current)] - 15).sum() * 10_000 / len(current)
        rows.append({"rows learnt from": f"{limit:,}", "true profit per 10,000": f"{profit:,.0f}"})
    show("What learning from a sample costs", rows)


if __name__ == "__main__":
    show("Scale", map(one_size, map(int, sys.argv[1:]) if sys.argv[1:] else SIZES))
    if not sys.argv[1:]:
        million = widened(grocer.history(MILLION, 1), 1)
        forest(million)
        cost_of_sampling(million)
