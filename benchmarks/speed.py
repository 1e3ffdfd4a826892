"""Each interface against its baseline, in one run. Every time is the median of three."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from analysis.ranking.draws import Draws
from analysis.ranking.intervals import bootstrap_intervals
from analysis.ranking.sweep import Ranking
from analysis.report import quarto
from benchmarks.harness import COMMAND, public, show, timed, timed_afresh, write_study
from benchmarks.plain_script import bootstrap

RAPID = [".venv/rapid/bin/python", "-P", "benchmarks/rapid.py"]
EMPTY_DOCUMENT = "---\nformat: {html: default, typst: default}\n---\n\n```{python}\n1\n```\n"


def seconds(task):
    def once():
        start = time.perf_counter()
        task()
        return time.perf_counter() - start

    return median(once() for _ in range(3))


def commands(folder):
    telco = public("Telco-Customer-Churn.csv")
    data = {"id": "customerID", "outcome": "Churn", "positive": "Yes"}
    write_study(folder, telco, data=data, economics={"capacity": 423}, campaign={})
    Path(folder, "empty.qmd").write_text(EMPTY_DOCUMENT)
    render = [quarto.find_or_install(), "render", "empty.qmd", "--quiet"]
    script = seconds(
        lambda: timed([sys.executable, "-m", "benchmarks.plain_script", telco], folder)
    )
    empty = seconds(lambda: timed(render, folder, QUARTO_PYTHON=sys.executable))
    analyse = seconds(lambda: timed_afresh(["analyse"], folder))
    report = seconds(lambda: timed_afresh(["report"], folder))
    rows = [
        ("`analyse`", analyse, "the plain script", script),
        ("what `report` adds", report - analyse, "an empty Quarto document", empty),
        (
            "`report` again",
            seconds(lambda: timed([*COMMAND, "report"], folder)),
            "`report`",
            report,
        ),
    ]
    show(
        "Whole commands on Telco",
        [
            {
                "command": a,
                "seconds": f"{b:.1f}",
                "baseline": c,
                "its seconds": f"{d:.1f}",
                "ratio": f"{b / d:.2f}",
            }
            for a, b, c, d in rows
        ],
    )
    print(f"\n`--help` takes {seconds(lambda: timed([*COMMAND, '--help'], folder)):.2f} s.")


def intervals(rows):
    random = np.random.default_rng(0)
    left = random.random(rows) < 0.2
    score = left + random.standard_normal(rows)

    def ours():
        ranking = Ranking(score, left)
        bootstrap_intervals(ranking.sweep, ranking.resample(Draws.of(np.arange(rows), 0)))

    def rapidstats_way(resamples):
        with tempfile.NamedTemporaryFile(suffix=".npz") as file:
            np.savez(file.name, left=left, score=score)
            return float(subprocess.check_output([*RAPID, file.name, str(resamples)]))

    def for_a_thousand(seconds_for):
        """From a few resamples and twice as many, so that fixed costs count only once."""
        few = max(4, 10**6 // rows)
        short, long = seconds_for(few), seconds_for(2 * few)
        return short + (long - short) * (1000 - few) / few

    own = seconds(ours)
    loop = for_a_thousand(lambda resamples: seconds(lambda: bootstrap(left, score, resamples)))
    rapid = for_a_thousand(rapidstats_way)
    return {
        "rows": f"{rows:,}",
        "seconds": f"{own:.3f}",
        "scikit-learn's loop": f"{loop:.1f} ({loop / own:,.0f} times)",
        "rapidstats": f"{rapid:.2f} ({rapid / own:,.0f} times)",
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        commands(temporary)
    show("AUC and average precision, 1,000 resamples", map(intervals, (10**4, 10**5, 10**6)))
