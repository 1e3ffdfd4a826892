import csv

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from python_calamine import CalamineWorkbook

from analysis.models.reasons import explain
from analysis.settings import load
from tests.studies import analyse, inputs, past, present, read_list, run, with_value

IDS = [
    "007",
    "7",
    "1E5",
    "9007199254740993",
    "9007199254740992",
    "=1+1",
    "+34600",
    "-5",
    "@c4",
    "'q",
    "NA",
]


def test_the_list_fills_capacity_and_holds_some_back(tmp_path):
    summary = analyse(tmp_path, past(), present())
    listed = read_list(tmp_path)
    assert dict(listed["action"].value_counts()) == {"call": 120, "control": 13, "reserve": 12}
    assert set(listed["action"][133:]) == {"reserve"}
    assert list(listed["rank"]) == list(range(1, 146))
    assert listed["risk"].is_monotonic_decreasing
    assert list(listed["expected_profit"]) == approx(list(90 * listed["risk"] - 15))
    assert summary["operating_points"]["recommended"]["contacts"] == 120


@pytest.mark.parametrize(
    "economics", [{"capacity": 1900}, {"capacity": None}, {"contact_cost": 95}, {"capacity": 0}]
)
def test_nobody_is_listed_at_an_expected_loss(tmp_path, economics):
    summary = analyse(tmp_path, past(), present(), economics=economics)
    listed = read_list(tmp_path)
    assert (listed["expected_profit"] >= 0).all()
    assert (
        (listed["action"] == "call").sum()
        == summary["operating_points"]["recommended"]["contacts"]
        < 1900
    )


def test_ties_and_controls_go_by_seed_and_period_and_never_by_row_order(tmp_path):
    def listed(current, **changes):
        data = {"scores": ["late_deliveries"]}
        table = run(tmp_path, past(), current, models=[], data=data, **changes).call_list
        return dict(zip(table["id"], table["action"], strict=True))

    first = listed(present())
    assert listed(present()[::-1]) == first
    assert listed(present(), seed=1).keys() != first.keys()
    assert listed(present(), period="Q2") != first


def test_controls_come_from_the_whole_list(tmp_path):
    listed = run(tmp_path, past(), present(20_000), economics={"capacity": 3000}).call_list
    assert listed.query("action == 'control'")["rank"].mean() == approx(3333 / 2, rel=0.1)


@pytest.mark.parametrize("header", ["Customer_ID\n", "do not call\n", ""])
def test_the_do_not_call_file_is_honoured(tmp_path, header):
    before = run(tmp_path, past(), present())
    top = list(before.call_list["id"][:60])
    (tmp_path / "barred.csv").write_text(header + "\n".join([*top[:59], top[59].lower(), "X9"]))
    after = run(tmp_path, past(), present(), campaign={"do_not_call": "barred.csv"})
    assert not set(top) & set(after.call_list["id"])
    assert (after.list_facts.contacts, after.list_facts.barred) == (120, 60)
    then, now = before.forecast.recommended, after.forecast.recommended
    assert now.listed == then.listed and now.threshold < then.threshold
    assert now.precision / then.precision == approx(
        after.call_list["risk"][:133].mean() / before.call_list["risk"][:133].mean(), rel=0.1
    )


def test_ids_are_text_from_the_file_to_the_list_and_to_next_periods_join(tmp_path):
    def named(frame):
        frame = frame.assign(**{"=risk": frame["late_deliveries"]})
        frame.loc[: len(IDS) - 1, "customer_id"] = IDS
        return frame

    current, changes = named(present()), {"models": [], "data": {"scores": ["=risk"]}}
    current.loc[: len(IDS) - 1, "=risk"] = 9
    analyse(tmp_path, named(past()), current, **changes)
    guarded = [f"'{each}" if each[0] in "=+-@'" else each for each in IDS]
    assert set(read_list(tmp_path)["id"][: len(IDS)]) == set(guarded)
    with CalamineWorkbook.from_path(tmp_path / "out" / "call-list.xlsx") as book:
        header, *rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert {row[0] for row in rows[: len(IDS)]} == set(IDS)
    shown = {*read_list(tmp_path), "result"} - {"risk", "value", "expected_profit", "planned"}
    assert (set(header), len(rows)) == (shown, 120)
    for name in ("call-list.csv", "scores.csv"):
        cells = (
            c for row in csv.reader((tmp_path / "out" / name).read_text().splitlines()) for c in row
        )
        assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    later = analyse(
        tmp_path / "next", named(past(seed=2)), period="Q2", previous="../out", **changes
    )
    assert later["follow_up"]["ids_not_joined"] == 0


def test_reasons_are_what_raises_the_score_strongest_first(tmp_path):
    history = inputs(tmp_path).history
    names = [column.name for column in history.columns]
    late, complaint = names.index("late_deliveries"), names.index("open_complaint")
    both = (history.features[:, late] == 3) & (history.features[:, complaint] == 1)
    neither = (history.features[:, late] == 0) & (history.features[:, complaint] == 0)
    customers = history.take(np.array([both.argmax(), neither.argmax()]))
    every = np.ones(len(names), dtype=bool)
    reasons = explain(
        customers,
        history,
        lambda r: r[:, late] + 5 * r[:, complaint],
        every,
        load(tmp_path / "study.yml"),
    )
    assert reasons.tolist() == [
        ["open complaint is yes", "late deliveries is 3 (typically 1)", ""],
        ["", "", ""],
    ]


def test_the_traits_of_the_list_are_true_of_it(tmp_path):
    current = present(6000)
    results = run(tmp_path, past(6000), current, economics={"capacity": 300})
    listed = current["customer_id"].isin(results.call_list.query("action != 'reserve'")["id"])
    trait = next(each for each in results.profile.traits if each.column == "open_complaint")
    holds = current["open_complaint"] == trait.value
    assert (trait.among_listed, trait.among_others) == approx(
        (holds[listed].mean(), holds[~listed].mean())
    )


def test_everyone_has_a_risk_and_a_value_and_the_list_agrees(tmp_path):
    today, prices = with_value(present()), {"customer_value": "worth"}
    today[["customer_id"]][:300].to_csv("out.csv", index=False)
    study = {"economics": prices, "campaign": {"do_not_call": "out.csv"}}
    analyse(tmp_path, with_value(past()), today, **study)
    risks = read_list(tmp_path, "risks.csv")
    assert list(risks) == ["id", "risk", "value"] and risks["risk"].is_monotonic_decreasing
    by_id, listed = risks.set_index("id"), read_list(tmp_path).set_index("id")
    assert by_id["value"].to_dict() == today.set_index("customer_id")["worth"].to_dict()
    assert by_id.loc[listed.index].equals(listed[["risk", "value"]])
    assert "/risks.csv" in (tmp_path / "out" / ".gitignore").read_text()
    results = run(tmp_path, with_value(past()), today, **study)
    pd.testing.assert_frame_equal(results.risks, risks)
    assert results.without_customers().risks is None and run(tmp_path).risks is None
