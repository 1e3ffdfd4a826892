"""What `init` guesses of a shop's export."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from analysis import cli
from analysis.config.yaml_files import read_yaml
from analysis.settings import validate
from tests.orders.shops import AGO, CLEAN, as_lines, read
from tests.orders.test_files import folder, tabs, two_files
from tests.studies import source_of


def shopify():
    lines = as_lines(CLEAN)
    void = lines[::9].assign(order_id=lambda f: f["order_id"] + 10**6)
    lines = pd.concat([lines.assign(status="paid"), void.assign(status="voided")])
    first, when = ~lines["order_id"].duplicated(), lines["ordered_at"].dt.strftime("%F 11:30 -0500")
    columns = {
        "Name": "#" + lines["order_id"].astype(str),
        "Email": lines["customer_id"] + "@example.com",
        "Financial Status": lines["status"].where(first),
        "Paid at": when.where(first),
        "Total": lines["total"].where(first),
        "Created at": when,
        "Lineitem price": lines["amount"],
    }
    return pd.DataFrame(columns)


def with_prospects():
    notes = pd.DataFrame({f"note_{n}": np.arange(100) % 9 for n in range(12)})
    return tabs(Prospects=notes, Transactions=CLEAN)


BARE = CLEAN.drop(columns="total")
EXPORTS = {
    "cents": (
        lambda: BARE.assign(amount_cents=(100 * CLEAN["total"]).round().astype(int)),
        {"amount": "1% of amount_cents", "order_id": "order_id"},
    ),
    "gross and net": (
        lambda: BARE.assign(**{"Gross Sales": CLEAN["total"] + 10, "Net Sales": CLEAN["total"]}),
        {"amount": "Net Sales"},
    ),
    "only first lines filled": (
        shopify,
        {"date": "Created at", "order_id": "Name", "keep": {"Financial Status": ["paid"]}},
    ),
    "an id for each order": (
        lambda: CLEAN.assign(
            customer_unique_id=CLEAN["customer_id"], customer_id="x" + CLEAN["order_id"].astype(str)
        ),
        {"id": "customer_unique_id"},
    ),
    "a bare id": (
        lambda: CLEAN.iloc[:, :3].set_axis(["Id", "Date", "Price"], axis=1),
        {"id": "Id"},
    ),
    "a till": (
        lambda: CLEAN.set_axis(["loyalty_card", "date", "total", "receipt_no"], axis=1),
        {"id": "loyalty_card", "order_id": "receipt_no"},
    ),
    "e-mail in any case": (
        lambda: CLEAN.assign(
            customer_id=CLEAN["customer_id"] + np.resize(["@a.es", "@A.es"], len(CLEAN))
        ),
        {"id": "customer_id"},
    ),
    "a second sheet": (with_prospects, {"history_sheet": "Transactions"}),
    "a tab a year": (tabs, {"orders": "book.xlsx"}),
    "a folder": (folder, {"orders": "lake"}),
    "two files": (two_files, {"orders": ["a.xlsx", "b.csv.zip"]}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_its_guesses_give_the_shops_true_figures(name):
    make, right = EXPORTS[name]
    if isinstance(files := make(), pd.DataFrame):
        files.to_csv("orders.csv", index=False)
        files = "orders.csv"
    assert cli.main(["init", *np.atleast_1d(files)]) == 0
    content = read_yaml(Path("study.yml"))
    assert {key: content["data"][key] for key in right} == right
    content["data"]["lapse_days"] = 28
    content["economics"] = {"margin": 0.25, "contact_cost": 2, "save_rate": 0.3}
    found = source_of(validate(content, "test", Path())).facts.orders
    assert found.active_customers == CLEAN["customer_id"][AGO < 28].nunique()
    assert found.notes.totals.sales == pytest.approx(read(CLEAN).facts.orders.notes.totals.sales)
    assert not found.notes.rows["blank_amounts"]


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    def refuse(path):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    CLEAN.to_csv("orders.csv", index=False)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "relpath", refuse)
        assert cli.main(["init", "orders.csv"]) == 0
    assert (
        read_yaml(Path("study.yml"))["data"]["orders"] == Path("orders.csv").absolute().as_posix()
    )


def test_a_status_that_it_does_not_know_is_left_to_the_analyst(capsys):
    status = np.resize(["paid", "Handed over", "paid", "cancelled"], len(CLEAN))
    CLEAN.assign(status=status).to_csv("orders.csv", index=False)
    assert cli.main(["init", "orders.csv"]) == 0
    assert read_yaml(Path("study.yml"))["data"]["keep"] == {}
    assert 'Add any of "handed over" that are sales' in capsys.readouterr().out
