"""Each command, and `analysis.run`, on a small input and on a large one. Each is timed once."""

import sys
import tempfile
from pathlib import Path

import yaml

from analysis.samples.orders import Shop
from benchmarks.harness import CAPACITY, COMMAND, show, timed, timed_afresh, write_study
from benchmarks.scale import write_files

RUN = [sys.executable, "-c", "import analysis; analysis.run()"]
LOG = {"id": "customer_id", "date": "ordered_at", "amount": "total", "lapse_days": 28}


def of_customers(size, folder):
    write_files(size, folder)
    economics = {"capacity": round(CAPACITY * size)}
    write_study(folder, "past.csv", "now.csv", economics=economics, campaign={})
    return "past.csv", None


def of_orders(size, folder):
    orders = Shop.of(size, 5, days=500).orders(5)
    orders.query("ordered_at < '2026-12-28'").to_csv(Path(folder, "orders.csv"), index=False)
    prices = {"margin": 0.25, "contact_cost": 2, "save_rate": 0.3, "capacity": size // 20}
    study = {"title": "Benchmark", "period": "1", "data": LOG | {"orders": "orders.csv"}}
    Path(folder, "study.yml").write_text(yaml.safe_dump(study | {"economics": prices}))
    return "orders.csv", orders


def timings(make, size):
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as empty:
        file, newer = make(size, folder)
        found = {
            "`init`": timed([*COMMAND, "init", Path(folder, file)], empty),
            "`analysis.run`": timed(RUN, folder),
            "`analyse`": timed_afresh(["analyse"], folder),
            "`report`, after that": timed([*COMMAND, "report"], folder),
            "`facts`, after that": timed([*COMMAND, "facts"], folder),
            "`diff`": timed([*COMMAND, "diff", "reports/1", "reports/1"], folder),
            "`copy`": timed([*COMMAND, "copy", "who"], folder),
        }
        if newer is not None:
            newer.to_csv(Path(folder, file), index=False)
            found["`refresh`"] = timed([*COMMAND, "refresh"], folder)
    return {name: f"{seconds:.1f}" for name, (seconds, _) in found.items()}


if __name__ == "__main__":
    columns = {
        "2,000 customers": timings(of_customers, 2_000),
        "1,000,000 customers": timings(of_customers, 10**6),
        "orders of 1,000": timings(of_orders, 1_000),
        "orders of 25,000": timings(of_orders, 25_000),
    }
    names = columns["orders of 1,000"]
    rows = [{"seconds": n} | {k: each.get(n, "") for k, each in columns.items()} for n in names]
    show("Each interface", rows)
