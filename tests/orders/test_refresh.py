"""Nobody is rung who has ordered, refused or opted out since the list."""

import subprocess
from pathlib import Path

import pandas as pd
import pytest

from analysis import cli
from tests.orders.analyst import (
    ORDERS,
    date,
    export,
    fill,
    folder,
    listed,
    ordered_between,
    summary,
    tabs,
    write_study,
)
from tests.studies import write


@pytest.fixture(autouse=True)
def _issued(_own_folder_and_results):
    ids = ORDERS["customer_id"].unique()
    pd.DataFrame({"customer_id": ids, "phone": "0" + ids}).to_csv("customers.csv", index=False)
    study()
    export(0)
    assert cli.main(["analyse"]) == 0


def study(data=(), **campaign):
    write_study(
        {"customers": "customers.csv", **dict(data)}, campaign={"carry": "phone"} | campaign
    )


def refreshed(day, orders=ORDERS):
    export(day, orders)
    assert cli.main(["refresh"]) == 0
    return folder(0) / f"call-list-{date(day)}.xlsx"


def files():
    return {each: each.read_bytes() for each in Path("reports").rglob("*") if each.is_file()}


def test_it_leaves_out_just_those_and_changes_no_record(capsys):
    calls, sheet = listed(folder(0))["id"], folder(0) / "call-list.xlsx"
    quiet = list(calls[~calls.isin(ordered_between(1, 5))])
    typed = {quiet[0]: "DNC", quiet[1]: "left message", quiet[2]: "took the offer"}
    fill(sheet, sheet, [typed.get(each, "") for each in calls])
    Path("out.csv").write_text(f"customer_id\n{quiet[3]}\n")
    study(do_not_call="out.csv")
    before, path = files(), refreshed(5)
    assert files() == before | {path: path.read_bytes()}
    left, reserves = tabs(path)
    assert list(left["id"]) == quiet[1:3] + quiet[4:] and 0 < len(quiet) < len(calls)
    assert list(left["result"][:3]) == ["no answer", "took the offer", ""]
    assert list(left) == list(tabs(sheet)[0]) and left["phone"].equals("0" + left["id"])
    assert set(reserves["id"]) == set(listed(folder(0), "reserve")["id"]) - ordered_between(1, 5)
    said = f"{len(left)} are left: {60 - len(quiet)} have ordered since, 1 refused and 1 opted out"
    assert said in capsys.readouterr().out


def test_results_count_once_from_every_sheet_and_none_is_written_over():
    sheet = folder(0) / "call-list.xlsx"
    first = fill(sheet, sheet, ["reached"] * 20)
    second = fill(refreshed(5), refreshed(5), ["busy"] * 25)
    assert list(tabs(refreshed(5))[0]["result"] != "") == list(second["result"] != "")
    export(28)
    assert cli.main(["analyse"]) == 0
    dialled, last = len({*first["id"][:20], *second["id"][:25]}), summary(28)["follow_up"]
    assert [last[key] for key in ("dialled", "reached", "spent")] == [dialled, 20, 2 * dialled]
    assert dialled > 25 and last["trials"][0]["called"] == 60


def test_an_order_on_a_day_cut_short_counts_and_a_refund_or_a_cancelled_one_does_not():
    calls = listed(folder(0))["id"]
    quiet = list(calls[~calls.isin(ordered_between(1, 5))])
    extra = {"customer_id": quiet[:3], "ordered_at": pd.to_datetime([date(6), date(3), date(3)])}
    extra |= {"total": [30, -30, 30], "status": ["paid", "paid", "cancelled"]}
    orders = ORDERS[ORDERS["ordered_at"] <= date(5)].assign(status="paid")
    export(6, pd.concat([orders, pd.DataFrame(extra)]))
    study({"keep": {"status": "paid"}})
    assert cli.main(["refresh"]) == 0
    assert list(tabs(folder(0) / f"call-list-{date(5)}.xlsx")[0]["id"]) == quiet[1:]


def test_the_days_since_the_list_are_enough_and_the_sheet_stays_out_of_git():
    subprocess.run(["git", "init", "-q"], check=True)
    whole = refreshed(5).read_bytes()
    assert refreshed(5, ORDERS[ORDERS["ordered_at"] >= date(1)]).read_bytes() == whole
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], text=True)
    assert ".xlsx" not in seen and ".csv" not in seen


def test_a_log_that_cannot_show_who_ordered_is_refused(capsys):
    logs = {
        "it lacks some orders": ORDERS[ORDERS["ordered_at"] >= date(3)],
        "of the list's 73 ids": ORDERS.assign(customer_id="X" + ORDERS["customer_id"]),
        "Export a newer log": ORDERS[ORDERS["ordered_at"] <= date(-9)],
    }
    before = files()
    for told, orders in logs.items():
        export(5, orders)
        assert cli.main(["refresh"]) == 2 and told in capsys.readouterr().err
    write_study(previous="other/")
    assert cli.main(["refresh"]) == 2 and "no period in it" in capsys.readouterr().err
    write(Path())
    assert cli.main(["refresh"]) == 2 and "needs data.orders" in capsys.readouterr().err
    assert files() == before
