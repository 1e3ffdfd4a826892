"""Small studies on disk, as an analyst would lay them out."""

import contextlib
import io
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

import analysis
from analysis import cli
from analysis.archive.archive import Archive
from analysis.samples import grocer
from analysis.samples.orders import Shop
from analysis.settings import load
from analysis.sources.opening import Export

BASE = {
    "title": "A study",
    "period": "Q1",
    "models": ["logistic", "tree"],
    "data": {"id": "customer_id", "outcome": "churned", "positive": "yes"},
    "economics": {"capacity": 120, "contact_cost": 15, "customer_value": 300, "save_rate": 0.3},
}
LENDING = {
    "kind": "lending",
    "economics": dict.fromkeys(BASE["economics"]) | {"default_loss": 5000, "good_margin": 1000},
}


def past(count=2000, seed=1, **world):
    return grocer.history(count, seed, **world)


def present(count=2000, seed=2):
    return grocer.customers(count, seed)[0]


def with_value(frame, seed=0):
    worth = np.random.default_rng(seed).lognormal(5.4, 0.8, len(frame))
    return frame.assign(worth=worth.round(2))


def write(folder, history=None, current=None, **changes):
    """A table is saved as CSV, and a path is used as it is. A setting of None is left out."""
    folder.mkdir(parents=True, exist_ok=True)
    content = BASE | changes
    for section in ("data", "economics"):
        merged = BASE[section] | changes.get(section, {})
        content[section] = {key: value for key, value in merged.items() if value is not None}
    for name, table in {
        "history": past() if history is None else history,
        "current": current,
    }.items():
        if isinstance(table, pd.DataFrame):
            table.to_csv(folder / f"{name}.csv", index=False)
            table = f"{name}.csv"
        if table is not None:
            content["data"][name] = str(table)
    (folder / "study.yml").write_text(yaml.safe_dump(content, sort_keys=False), encoding="utf-8")
    return folder / "study.yml"


def source_of(settings):
    return Export.of(settings).source(Archive.open(settings))


def inputs(folder, *tables, **changes):
    return source_of(load(write(folder, *tables, **changes)))


def run(folder, *tables, **changes):
    return analysis.run(write(folder, *tables, **changes))


def analyse(folder, *tables, command="analyse", **changes):
    """Through the command line, into folder/out. Returns the summary."""
    path = write(folder, *tables, **changes)
    assert cli.main([command, str(path), "--out", str(folder / "out")]) == 0
    return json.loads((folder / "out" / "summary.json").read_text(encoding="utf-8"))


def refusal(folder, *tables, **changes):
    """What the command says when it stops. It has written nothing."""
    path = write(folder, *tables, **changes)
    with contextlib.redirect_stderr(io.StringIO()) as said:
        assert cli.main(["analyse", str(path), "--out", str(folder / "refused")]) == 2
    assert not (folder / "refused").exists()
    return said.getvalue()


def figures_of(summary):
    """All but what describes the files and not the customers."""
    described = ("inputs", "settings", "list", "columns", "excluded_columns")
    return {key: value for key, value in summary.items() if key not in described}


def read_list(folder, name="call-list.csv"):
    return pd.read_csv(folder / "out" / name, dtype={"id": "str"}, keep_default_na=False)


def public(name):
    folder = os.environ.get("MERCAFRESH_PUBLIC_DATA")
    if not folder:
        pytest.skip("MERCAFRESH_PUBLIC_DATA does not point to the public files")
    return Path(folder) / name


def shop_orders(count=700, seed=1, days=280):
    return Shop.of(count, seed, days=days).orders(seed)


def of_orders(orders, data=(), economics=(), **changes):
    """A study as a dict."""
    columns = {"id": "customer_id", "date": "ordered_at", "amount": "total", "lapse_days": 28}
    prices = {
        "margin": 0.25,
        "horizon_days": 84,
        "contact_cost": 2,
        "save_rate": 0.3,
        "capacity": 60,
    }
    return {
        "title": "A study",
        "period": "Q1",
        "models": ["logistic"],
        "data": {"orders": orders} | columns | dict(data),
        "economics": prices | dict(economics),
    } | changes


def analyse_dict(folder, study, code=0):
    """Through the command line, with each DataFrame saved as CSV. Returns the summary."""
    folder.mkdir(parents=True, exist_ok=True)
    data = dict(study["data"])
    for name, table in data.items():
        if isinstance(table, pd.DataFrame):
            table.to_csv(folder / f"{name}.csv", index=False)
            data[name] = f"{name}.csv"
    (folder / "study.yml").write_text(yaml.safe_dump(study | {"data": data}), encoding="utf-8")
    assert cli.main(["analyse", str(folder / "study.yml"), "--out", str(folder / "out")]) == code
    return None if code else json.loads((folder / "out" / "summary.json").read_bytes())
