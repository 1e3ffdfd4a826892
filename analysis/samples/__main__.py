"""Write the samples in data/ again: python -m analysis.samples"""

import shutil
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from analysis.archive.records import SUMMARY
from analysis.files.shipped import sample
from analysis.output.run import run
from analysis.samples import grocer, loans, orders
from analysis.settings import load

CUSTOMERS = 10_000
LOANS = 1_000
SHOPPERS = 2_000
TRUE_SAVE_RATE = 0.30


def save(frame: pd.DataFrame, name: str, file: str) -> None:
    packed: Any = {"method": "gzip", "mtime": 0} if file.endswith(".gz") else None
    frame.to_csv(sample(name) / file, index=False, lineterminator="\n", compression=packed)


def main() -> None:
    shop = orders.Shop.of(SHOPPERS, seed=1)
    save(shop.orders(seed=1).sort_values(["customer_id", "ordered_at"]), "orders", "orders.csv.gz")
    save(shop.customers(), "orders", "customers.csv")

    save(loans.applications(LOANS, seed=1), "loans", "history.csv")
    applicants = loans.applications(LOANS, seed=2, first_id=LOANS + 1)
    save(applicants.drop(columns="defaulted"), "loans", "current.csv")

    save(grocer.history(CUSTOMERS, seed=1), "grocer", "history.csv")
    current, risk = grocer.customers(CUSTOMERS, seed=2)
    save(current, "grocer", "current.csv")

    # The next period's outcomes are changed by the calls of the list that the product issues.
    issued = sample("grocer-next") / "issued"
    issued.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as out:
        run(load(sample("grocer") / "study.yml"), Path(out))
        for name in (SUMMARY, "call-list.csv"):
            shutil.copyfile(Path(out, name), issued / name)
    called = pd.read_csv(issued / "call-list.csv").query("action == 'call'")["id"]
    would_leave, kept = np.random.default_rng(3).random((2, CUSTOMERS))
    saved = current["customer_id"].isin(called) & (kept < TRUE_SAVE_RATE)
    save(grocer.with_outcomes(current, (would_leave < risk) & ~saved), "grocer-next", "history.csv")
    save(grocer.customers(CUSTOMERS, seed=4)[0], "grocer-next", "current.csv")


if __name__ == "__main__":
    main()
