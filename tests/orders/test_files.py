"""A log in several files, what goes with it, and what the study says that it read."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from analysis import plots
from analysis.errors import InputError
from analysis.files import limits
from analysis.files.table import read_table
from tests.charts import assert_no_label_overlaps
from tests.orders.shops import AGO, CLEAN, as_lines, assert_same_customers, read, stop, study
from tests.prose import prose
from tests.studies import analyse_dict, of_orders

OLD, NEW = CLEAN[AGO >= 5], CLEAN[AGO < 5]


def two_files():
    OLD.to_excel("a.xlsx", index=False)
    new = NEW.rename(columns=str.upper).iloc[:, ::-1]
    new.to_csv("b.csv.zip", index=False, sep=";", decimal=",", date_format="%d/%m/%Y")
    return ["a.xlsx", "b.csv.zip"]


def overlapping():
    CLEAN[AGO >= 100].drop(columns="order_id").to_csv("a.csv", index=False)
    CLEAN[AGO < 150].drop(columns="order_id").to_csv("b.csv", index=False)
    return ["a.csv", "b.csv"]


def folder():
    CLEAN.assign(day=CLEAN["ordered_at"].dt.strftime("%Y-%m")).to_parquet(
        "lake", partition_cols="day"
    )
    Path("lake/_SUCCESS").touch()
    return "lake"


def lines_dealt_at_random():
    Path("lake").mkdir()
    halves = pd.concat([CLEAN[::7]] * 2).assign(total=lambda f: f["total"] / 2)
    lines = pd.concat([CLEAN.drop(CLEAN.index[::7]), halves]).sample(frac=1, random_state=0)
    for number in range(3):
        lines[number::3].to_parquet(f"lake/part-{number}.parquet", index=False)
    return "lake"


def packed():
    with zipfile.ZipFile("export.zip", "w") as archive:
        archive.writestr("export/old.csv", OLD.to_csv(index=False))
        archive.writestr("export/new.parquet", NEW.to_parquet(index=False))
        archive.writestr("export/customers.csv", "customer_id,name\nC1,Ana\nC2,Eva\n")
        archive.writestr("__MACOSX/export/._old.csv", b"\0\5")
        archive.writestr("README.txt", "Your export")
    return "export.zip"


def tabs(**sheets):
    with pd.ExcelWriter("book.xlsx") as book:
        for name, rows in (sheets or {"before": OLD, "after": NEW}).items():
            rows.to_excel(book, sheet_name=name, index=False)
    return "book.xlsx"


@pytest.mark.parametrize(
    "saved", [two_files, overlapping, folder, lines_dealt_at_random, packed, tabs]
)
def test_several_files_or_sheets_are_one_log(saved):
    assert_same_customers(read(saved()))


def test_a_change_to_any_file_of_a_folder_is_seen(tmp_path):
    first = analyse_dict(tmp_path, of_orders(folder()))
    path = next(Path("lake/day=2026-12").iterdir())
    pd.read_parquet(path)[1:].to_parquet(path)
    assert (
        analyse_dict(tmp_path, of_orders("lake"))["orders"]["count"] == first["orders"]["count"] - 1
    )


def test_no_file_is_half_read_or_taken_for_sales():
    assert 'lacks the column "total"' in stop([OLD, NEW.rename(columns={"total": "sum"})])
    returns = CLEAN[::10].assign(order_id=lambda f: -f["order_id"])
    assert "no sales" in stop(tabs(Orders=CLEAN, Returns=returns))
    assert_same_customers(read("book.xlsx", history_sheet="Orders"))


@pytest.mark.parametrize("save", [pd.DataFrame.to_csv, pd.DataFrame.to_excel])
def test_a_table_that_fills_a_sheet_was_probably_cut(monkeypatch, save):
    monkeypatch.setattr(limits, "EXCEL_ROWS", 500)
    path = Path("a.csv" if save is pd.DataFrame.to_csv else "a.xlsx")
    save(CLEAN[:498], path, index=False)
    assert len(read_table(path).cells) == 498
    save(CLEAN[:499], path, index=False)
    with pytest.raises(InputError, match="probably cut"):
        read_table(path)


def test_the_file_of_customers_may_name_the_id_otherwise():
    members = pd.DataFrame({"member_no": CLEAN["customer_id"].unique()}).assign(tier="gold")
    assert "data.customers_id" in stop(CLEAN, customers=members)
    found = study(CLEAN, customers=members, customers_id="member_no", segments="tier")
    assert list(found.segments["tier"].index) == ["gold"]
    members = members.rename(columns={"member_no": "customer_id"})
    assert "data.current_sheet" in stop(CLEAN, customers=tabs(a=members, b=members))


def test_a_segment_of_the_log_is_each_customers_latest_value():
    orders = CLEAN.assign(store=np.random.default_rng(0).choice(["N", "S", ""], len(CLEAN)))
    orders.sample(frac=1, random_state=0).to_parquet("orders.parquet")
    today = read("orders.parquet", segments="store").today.frame
    latest = orders[orders["store"] != ""].groupby("customer_id")["store"].last()
    assert list(today["segment.store"]) == list(latest.reindex(today["id"], fill_value="(blank)"))


def test_what_was_read_can_be_held_against_the_accounts(tmp_path, capsys):
    lines = as_lines(CLEAN[AGO >= 10])
    lines = pd.concat(
        [lines, lines[-9000:-7000].assign(customer_id="guest", order_id=np.arange(2000))]
    )
    month = lines[lines["ordered_at"].dt.month == 11]
    ours, guests = (month[(month["customer_id"] == "guest") == each] for each in (False, True))
    figures = [
        "November 2026",
        f"{ours['order_id'].nunique():,} orders",
        f"{ours['customer_id'].nunique()} customers",
        f"€{ours['amount'].sum():,.0f}",
        f"€{guests['amount'].sum():,.0f} more",
    ]
    summary = analyse_dict(tmp_path, of_orders(lines, {"amount": "amount"}))["orders"]
    results = study(lines, amount="amount")
    for text in (capsys.readouterr().out, prose(results)):
        assert [each for each in figures if each not in text] == []
    used = CLEAN[AGO >= 10]
    assert (summary["count"], summary["sales"]) == (len(used), approx(used["total"].sum()))
    week, weeks = CLEAN[AGO.between(10, 16)], results.data.orders.notes.totals.weeks
    assert list(weeks.iloc[-1]) == approx([week["customer_id"].nunique(), week["total"].sum()])
    assert list(plots.weekly_buyers(results).lines[0].get_ydata()) == list(weeks["buyers"])
    assert_no_label_overlaps(results)


def test_orders_with_a_blank_id_each_count():
    orders = CLEAN.assign(order_id=CLEAN["order_id"].astype(str).mask(CLEAN.index % 4 == 0, ""))
    assert read(orders, order_id="order_id").facts.orders.notes.totals.orders == len(CLEAN)
