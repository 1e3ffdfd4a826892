"""What the benchmarks share: running the product on a table, and printing a result."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import yaml

import analysis
from analysis.archive.records import ListResult
from analysis.ranking.rounding import ranged

COSTS = {"contact_cost": 15, "customer_value": 300, "save_rate": 0.30}
GROCER = {"id": "customer_id", "outcome": "churned", "positive": "yes"}
QUICK_MODELS = ["logistic", "tree"]
CAPACITY = 0.06
COMMAND = [sys.executable, "-m", "analysis"]


def public(name):
    folder = os.environ.get("MERCAFRESH_PUBLIC_DATA")
    if not folder:
        sys.exit("Set MERCAFRESH_PUBLIC_DATA to the folder of public files: docs/benchmarks.md")
    return Path(folder).resolve() / name


def as_dict(history, current=None, data=GROCER, economics=(), **settings):
    content = {"title": "Benchmark", "period": "1", "campaign": {"control_share": 0}} | settings
    files = {"history": history} | ({} if current is None else {"current": current})
    return content | {"data": data | files, "economics": COSTS | dict(economics)}


def write_study(folder, *tables, **settings):
    """For the command. Tables are written as CSV; a path is used where it is."""
    content = as_dict(*tables, **settings)
    for name in {"history", "current"}.intersection(data := content["data"]):
        if isinstance(data[name], pd.DataFrame):
            data[name].to_csv(Path(folder, f"{name}.csv"), index=False)
            data[name] = f"{name}.csv"
        data[name] = str(data[name])
    path = Path(folder, "study.yml")
    path.write_text(yaml.safe_dump(content, sort_keys=False))
    return path


def run_study(*tables, **settings):
    return analysis.run(as_dict(*tables, **settings))


def called(results, current):
    """Which of today's synthetic grocers the list calls."""
    ids = results.call_list.query("action == 'call'")["id"]
    return current["customer_id"].isin(ids).to_numpy()


def show(title, rows):
    frame = pd.DataFrame(rows).fillna("")
    lines = [list(frame.columns), ["---"] * frame.shape[1], *frame.to_numpy().tolist()]
    print(f"\n### {title}\n")
    print("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines), flush=True)


def timed(command, folder, **environment):
    """The wall seconds and peak gigabytes of a whole process."""
    start = time.perf_counter()
    own = {"PYTHONPATH": str(Path(__file__).parents[1])} | environment
    process = subprocess.Popen(command, cwd=folder, env=os.environ | own, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1e6


def timed_afresh(arguments, folder):
    """The product's command, with no earlier results to reuse."""
    shutil.rmtree(Path(folder, "reports"), ignore_errors=True)
    return timed([*COMMAND, *arguments], folder)


def row_of(promised, realised, spent):
    """A row of the ledger, to ask for a verdict."""
    money = ranged("promised_profit", promised, 2) | ranged("realised_profit", realised, 2)
    return ListResult(period="", outcome_rate=0, spent=spent, **money)
