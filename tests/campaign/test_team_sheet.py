"""The sheet that goes to the team, and what comes back."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from pytest import approx

from analysis.archive.result_words import Vocabulary
from analysis.files.formats import read_sheets
from analysis.samples import grocer
from tests.charts import assert_no_label_overlaps
from tests.prose import prose
from tests.studies import analyse, past, present, read_list, refusal, run

PRICES = {"contact_cost": 5, "offer_cost": 20, "take_up": 0.5}
PHONES = ["0612 345", "+34 600", "=1+1", "007"]


def sheets(folder):
    found = read_sheets(folder / "out" / "call-list.xlsx", [])
    return [pd.DataFrame(rows[1:], columns=rows[0]) for _, rows in found]


def test_the_sheet_has_the_calls_and_the_carried_text_and_nothing_else_does(tmp_path):
    today = present().assign(
        name=lambda f: "Zoë " + f["customer_id"], phone=np.resize(PHONES, 2000)
    )
    history = past().assign(phone=np.resize(PHONES, 2000))
    summary = analyse(tmp_path, history, today, campaign={"carry": ["name", "PHONE"]})
    (calls, reserves), listed = sheets(tmp_path), read_list(tmp_path)
    for sheet, action in ((calls, "call"), (reserves, "reserve")):
        assert list(sheet["id"]) == list(listed["id"][listed["action"] == action])
    typed = today.set_index("customer_id").loc[calls["id"], ["name", "phone"]]
    assert calls[["name", "phone"]].to_numpy().tolist() == typed.to_numpy().tolist()
    assert (calls["result"] == "").all() and "phone" not in summary["columns"]
    assert list(calls)[-3:] == list(reserves)[-3:] == ["result", "rank", "action"]
    with zipfile.ZipFile("out/call-list.xlsx") as book:
        assert b"no answer,took the offer" in book.read("xl/worksheets/sheet1.xml")
    others = [each for each in Path("out").glob("*.*") if each.suffix in (".csv", ".json")]
    assert not any("Zoë" in each.read_text(encoding="utf-8") for each in others)


def test_a_column_of_noise_is_no_reason(tmp_path):
    def noisy(frame):
        return frame.assign(noise=np.random.default_rng(0).choice(list("abcdefgh"), len(frame)))

    listed = run(tmp_path, noisy(past(4000)), noisy(present()), models=["boosting"]).call_list
    is_noise = listed.filter(like="reason").apply(lambda each: each.str.match("noise|region"))
    assert not is_noise["reason_1"].any() and is_noise.mean(axis=None) < 0.02
    assert (listed["reason_1"] != "").mean() > 0.9


def outcomes(seed):
    frame, risk = grocer.customers(2000, seed)
    return grocer.with_outcomes(frame, np.random.default_rng(seed).random(2000) < risk)


@pytest.fixture
def filled(tmp_path):
    """Of 120 calls: 50 reached, 30 unanswered, 20 offers taken, 10 refusals and 10 not made."""
    analyse(tmp_path / "Q1", past(), present(), economics=PRICES)
    results = ["reached", "no answer", "took the offer", "do not call again", ""]
    return sheets(tmp_path / "Q1")[0].assign(result=np.repeat(results, [50, 30, 20, 10, 10]))


def second(sheet=None, **changes):
    data = {"call_results": sheet and f"../{sheet}"}
    return {"period": "Q2", "previous": "../Q1/out", "economics": PRICES, "data": data} | changes


def as_people_save_it(sheet):
    again = sheet[:5].assign(result="No-Answer")  # a first try, on a row of its own
    sheet = pd.concat([again, sheet.assign(result=sheet["result"].str.upper() + " ")])
    sheet = sheet.reset_index(drop=True)
    sheet.insert(1, "notes", "out at work,\ndon't call before six")
    sheet["result 2"] = sheet["result"].where(sheet["result"].str.contains("AGAIN"), "")
    sheet["result"] = sheet["result"].replace("DO NOT CALL AGAIN ", "no answer")
    sheet = (
        sheet.assign(id=sheet["id"].str.lower())
        .rename(columns=str.title)
        .sample(frac=1, random_state=0)
    )
    Path("back.csv").write_text(
        "Calls, March\n\n" + sheet.to_csv(sep=";", index=False), encoding="utf-16"
    )
    return "back.csv"


def test_the_follow_up_prices_what_was_spent(tmp_path, filled):
    plain = analyse(tmp_path / "a", outcomes(2), **second())["follow_up"]
    found = analyse(tmp_path / "b", outcomes(2), **second(as_people_save_it(filled)))["follow_up"]
    assert [found[key] for key in ("dialled", "reached", "took_offer", "spent")] == [
        110,
        80,
        20,
        950,
    ]
    trial = found["trials"][-1]
    kept = 120 * trial["controls_left"] / trial["controls"] - trial["called_left"]
    assert found["realised_profit"] == approx(300 * kept - 950, abs=1)
    assert found["promised_profit"] + sum(found["gap"].values()) == approx(
        found["realised_profit"], abs=2
    )
    assert found["save_rate"] == plain["save_rate"]


def test_a_refusal_bars_for_good_and_its_file_cannot_go_missing(tmp_path, filled):
    refused = set(filled["id"][filled["result"] == "do not call again"])
    wide = {"economics": PRICES | {"capacity": None}}
    summary = analyse(
        tmp_path / "Q2", outcomes(2), present(seed=3), **second(as_people_save_it(filled), **wide)
    )
    assert not any(each in json.dumps(summary) for each in refused)
    third = wide | {"period": "Q3", "previous": "../Q2/out"}
    last = analyse(tmp_path / "Q3", outcomes(3), present(), **third)
    assert not refused & {*read_list(tmp_path / "Q2")["id"], *read_list(tmp_path / "Q3")["id"]}
    assert last["do_not_call_again"] == summary["do_not_call_again"]
    assert "do-not-call-again.csv" in Path("Q3/out/.gitignore").read_text()

    assert [each["period"] for each in last["follow_up"]["periods"]] == ["Q1", "Q2"]
    assert (
        last["follow_up"]["periods"][0]["realised_profit"]
        == summary["follow_up"]["realised_profit"]
    )
    results = run(tmp_path / "Q3", outcomes(3), present(), **third)
    assert "over 2 periods" in prose(results) and "leaves out 10 customers" in prose(results)
    assert_no_label_overlaps(results)

    Path("Q2/out/do-not-call-again.csv").unlink()
    assert "do-not-call-again.csv: it is missing" in refusal(
        tmp_path / "Q3", outcomes(3), present(), **third
    )


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda f: f.replace("reached", "very angry"), "very angry"),
        (lambda f: f.assign(result=""), "no result is filled in"),
        (lambda f: f.assign(id="X" + f["id"]), "only 0 of its 120 ids"),
        (lambda f: f.rename(columns={"result": "notes"}), 'without the columns "id" and "result"'),
    ],
)
def test_a_sheet_that_could_hide_a_refusal_stops_the_run(tmp_path, filled, change, told):
    change(filled).to_excel("back.xlsx", index=False)
    assert told in refusal(tmp_path / "Q2", outcomes(2), **second("back.xlsx"))


COMMON = {
    "no answer": "left message|Wrong number|BUSY|LVM|no answer - left voicemail|No contesta",
    "reached": "call back|Callback|not interested|spoke to customer|hung up|busy, call back later",
    "took the offer": "Offer accepted.|reached; took offer|took the voucher",
    "do not call again": "deceased|not interested, do not call|DNC",
    "not dialled": "|-|not called|didn't call|#N/A",
    None: "N/A|NA|refused|angry|no|yes|x|/|busy, furious|not accepted",
}


@pytest.mark.parametrize("right", COMMON)
def test_common_words_are_understood_and_doubtful_ones_are_not(right):
    assert [e for e in COMMON[right].split("|") if Vocabulary({}).meaning(e) != right] == []


def test_all_unclear_words_are_named_at_once_as_lines_to_paste(tmp_path, filled):
    meanings = {f"code {n}": "no answer" for n in range(8)} | {'say "when": #1': "reached"}
    meanings |= {"N/A": "not dialled", "✓": "took the offer", "X9": "do not call again"}
    filled["result"] = np.repeat(list(meanings), 10)
    filled.loc[0, "result"] = "CODE 0."
    filled[:55].to_csv("ana.csv", index=False)
    filled[55:].to_excel("eva.xlsx", index=False)
    study = second() | {"data": {"call_results": ["../ana.csv", "../eva.xlsx"]}}
    said = refusal(tmp_path / "Q2", outcomes(2), **study)
    named = yaml.safe_load(said[said.index("campaign:") :])["campaign"]["results"]
    assert len(named) == said.count("in 10 of the rows") == 12
    own = {each: meanings.get(each, "No Answer") for each in named}
    summary = analyse(tmp_path / "Q2", outcomes(2), campaign={"results": own}, **study)
    counts = [summary["follow_up"][key] for key in ("dialled", "reached", "took_offer", "spent")]
    assert counts == [110, 30, 10, 750] and summary["do_not_call_again"]["ids"] == 10


@pytest.mark.parametrize(
    ("own", "told"),
    [
        ({"lm": "message"}, "Choose from: reached"),
        ({"lm": ""}, "Choose from: reached"),
        ({"Do not call again": "reached"}, "a second meaning"),
        ({"N/A": "no answer", "n/a": "not dialled"}, "a second meaning"),
    ],
)
def test_own_words_need_one_known_meaning(tmp_path, own, told):
    assert told in refusal(tmp_path, campaign={"results": own})
