"""Several actions under one budget, from study.yml to the lists, the report and the ledger."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import analysis
from analysis import cli
from analysis.files.formats import read_sheets
from analysis.output.diff import diff
from analysis.report import tables
from analysis.samples import grocer
from tests.charts import assert_no_label_overlaps
from tests.orders.analyst import ORDERS, export, folder, ordered_between, summary, write_study
from tests.prose import prose
from tests.studies import (
    LENDING,
    analyse,
    figures_of,
    past,
    present,
    read_list,
    refusal,
    run,
    with_value,
)

NO_PRICES = dict.fromkeys(["capacity", "contact_cost", "save_rate"])
THREE = {
    "email": {"contact_cost": 0.5, "save_rate": 0.04},
    "voucher": {"contact_cost": 0.5, "offer_cost": 10, "take_up": 0.3, "save_rate": 0.12},
    "call": {"contact_cost": 15, "save_rate": 0.3, "capacity": 120},
}


def prices(actions=THREE, **others):
    return NO_PRICES | {"actions": actions, "budget": 3500} | others


def number(text):
    return float(re.sub(r"[^-\d.]", "", text.replace("−", "-")))


def table(markdown):
    rows = [line.strip("| ").split(" | ") for line in markdown.data.replace("\\", "").splitlines()]
    return pd.DataFrame(rows[2:], columns=rows[0]).set_index(rows[0][0])


def test_one_action_under_actions_or_a_budget_to_spare_changes_no_figure(tmp_path):
    usual = analyse(tmp_path / "a", past(), present())
    named = analyse(tmp_path / "b", past(), present(), economics=prices({"call": THREE["call"]}))
    assert figures_of(named) == figures_of(usual) | {"budget": named["budget"]}
    assert read_list(tmp_path / "a").equals(read_list(tmp_path / "b"))


def test_the_list_the_sheets_the_summary_and_the_report_agree(tmp_path):
    today, worth = with_value(present()), {"customer_value": "worth"}
    today[["customer_id"]][:200].to_csv("out.csv", index=False)
    study = {"economics": prices(**worth), "campaign": {"do_not_call": "out.csv"}}
    study["data"] = {"segments": "region"}
    found, listed = analyse(tmp_path, with_value(past()), today, **study), read_list(tmp_path)
    tabs = dict(read_sheets(Path("out/call-list.xlsx"), []))
    assert list(tabs) == [*THREE, "Reserves"] and listed["id"].is_unique
    assert not listed["id"].isin(today["customer_id"][:200]).any()
    spend = 0
    for name, own in THREE.items():
        rows, planned = listed[listed["planned"] == name], found["actions"][name]
        acted, held = (rows[rows["action"] == each] for each in (name, "control"))
        assert (len(acted), len(held)) == (planned["contacts"], planned["controls"])
        assert len(held) == approx(len(acted) / 9, abs=1) and len(acted) > 50
        assert [row[0] for row in tabs[name][1:]] == list(acted["id"])
        kept = acted["risk"] * own["save_rate"]
        takers = kept + own.get("take_up", 0) * (1 - acted["risk"])
        cost = own["contact_cost"] + own.get("offer_cost", 0) * takers
        assert list(acted["expected_profit"]) == approx(
            list(kept * acted["value"] - cost), abs=1e-5
        )
        spend += cost.sum()
    whole, parts = found["operating_points"]["recommended"], pd.DataFrame(found["actions"]).T
    assert parts["profit"].sum() == whole["profit"] and parts["contacts"].sum() == whole["contacts"]
    assert 3450 < parts["spent"].sum() <= 3500 and spend == approx(3500, rel=0.01)
    by_region = sum(each["profit"] for each in found["segments"]["region"].values())
    assert by_region == approx(whole["profit"], abs=3)

    results = run(tmp_path, with_value(past()), today, **study)
    shown, page_one = table(tables.plan(results)), prose(results, "sections/_plan.qmd")
    shown = shown.drop(columns="Save rate").map(number)
    assert list(shown.iloc[:-1].sum()) == approx(list(shown.iloc[-1]))
    headline = re.findall(
        r"## Spend (\S+) on (\S+) customers, for a profit of about (\S+)", page_one
    )
    assert [list(map(number, e)) for e in headline] == [
        [*shown.iloc[-1][["Spend", "Customers", "Profit"]]]
    ]
    assert "is assumed for e-mails, vouchers and calls" in page_one
    assert "Save rate for vouchers" in prose(results) and "for e-mails alone" in prose(results)
    assert_no_label_overlaps(results)


def test_every_other_plan_in_the_report_is_what_a_rerun_gives(tmp_path):
    def rerun(actions=THREE, **others):
        economics = prices(actions, **others)
        return run(tmp_path, past(), present(), economics=economics, models="logistic")

    def profit(*given, **others):
        return rerun(*given, **others).operating_points["profit"]["recommended"]

    results = rerun(budget=2400)
    budgeting, curve = results.scenarios.budgeting, results.budget_curve
    for name, (point, _) in budgeting.alone.items():
        assert point.profit.value == approx(profit({name: THREE[name]}, budget=2400), rel=0.01)
    higher = results.sensitivity["higher"]
    assert (budgeting.more.profit, higher["budget"]) == approx([profit(budget=3000)] * 2, abs=1)
    better = THREE | {"voucher": THREE["voucher"] | {"save_rate": 0.15}}
    assert higher["voucher.save_rate"] == approx(profit(better, budget=2400), abs=1)
    assert higher["customer_value"] == approx(profit(budget=2400, customer_value=375), abs=1)
    assert curve["profit"].iloc[9] == approx(profit(budget=float(curve.index[9])), abs=1)
    assert (curve["spend"] <= curve.index).all()
    assert budgeting.per_unit == approx(budgeting.more.difference.value / 600, rel=0.03)


CASES = {
    "no budget": (prices(budget=None), True, "No budget is set"),
    "no file of today": (prices(), False, "The best alone is"),
    "nothing to spend": (prices(budget=0), True, "The budget of €0 buys nothing"),
    "nothing pays": (prices(customer_value=1), True, "No action is both possible"),
    "a budget to spare": (prices(budget=10**6), True, "More budget would earn nothing"),
    "one action and a budget": ({"budget": 900}, True, "Spend €900 on 60 customers"),
    "too little for a call": ({"budget": 5}, True, "Call nobody"),
    "a closed action": (
        prices(THREE | {"email": THREE["call"] | {"capacity": 0}}),
        True,
        "vouchers",
    ),
    "one is best": (
        prices({"email": THREE["email"], "Gold card": THREE["call"] | {"save_rate": 0}}),
        True,
        "A mix adds nothing",
    ),
    "e-mail alone": (prices({"email": THREE["email"]}, budget=None), True, "An e-mail costs €0.50"),
    "a voucher alone": (prices({"voucher": THREE["voucher"]}, budget=None), True, "## Contact "),
}


@pytest.mark.parametrize("case", CASES)
def test_each_case_has_one_headline_and_its_own_words(tmp_path, case):
    economics, has_today, said = CASES[case]
    results = run(tmp_path, past(), present() if has_today else None, economics=economics)
    text = prose(results)
    assert said in text and not re.search(r"\b(nan|inf|None)\b|\ba e-mail", text)
    assert text.partition("How sure this is")[0].partition("What this assumes")[0].count("## ") == 1
    if "call" not in results.effects:
        assert not re.search(r"(?i)(?<!close to )\bcall(s|ed|ing)?\b(?!\})", text)
    assert results.forecast.spend <= (
        economics["budget"] if economics["budget"] is not None else np.inf
    )
    assert_no_label_overlaps(results)


@pytest.mark.parametrize(
    ("changes", "told"),
    [
        ({"economics": prices(capacity=5)}, "capacity has no place beside economics.actions"),
        ({"economics": prices({"Control": THREE["call"]})}, '"Control" is taken'),
        ({"economics": prices({"a/b": THREE["call"]})}, "cannot name a sheet"),
        ({"economics": prices({})}, "from 1 to 8"),
        (
            {"economics": prices({"email": {"save_rate": 0.1}})},
            "economics.actions.email.contact_cost",
        ),
        ({"economics": prices({"email": {"save_rate": 3}})}, "economics.actions.email.save_rate"),
        ({"economics": prices({"email": {"cost": 3}})}, "contact_cost"),
        (LENDING | {"economics": LENDING["economics"] | {"actions": THREE}}, "has one action"),
        ({"data": {"experiment": {"column": "a", "control": "b", "called": "c"}}}, "Give arms"),
        (
            {"data": {"experiment": {"column": "a", "control": "b", "arms": {"mail": "c"}}}},
            '"email"?',
        ),
    ],
)
def test_a_slip_is_named(tmp_path, changes, told):
    assert told in refusal(tmp_path, **{"economics": prices()} | changes)


def test_each_action_has_its_own_result_and_its_own_sheet():
    economics = prices(budget=4500, margin=None, horizon_days=None, customer_value=300)
    write_study(economics=economics, campaign={"control_share": 0.4})
    export(0)
    assert cli.main(["analyse"]) == 0
    listed = pd.read_csv(folder(0) / "call-list.csv")
    calls, mails = (listed["id"][listed["action"] == each] for each in ("call", "email"))
    results = [*["took the offer"] * 10, *["busy"] * 20, *["unsubscribed"] * 5]
    back = pd.DataFrame({"id": [*calls[:30], *mails[:5]], "result": results})
    back.to_csv(folder(0) / "back.csv", index=False)
    for day in (10, 28):  # the sheet comes back early, and is remembered
        export(day)
        assert cli.main(["analyse"]) == 0
        (folder(0) / "back.csv").unlink(missing_ok=True)
    (row,), planned = summary(28)["follow_up"]["periods"], summary(0)["actions"]
    left = ~listed["id"].isin(ordered_between(1, 28, ORDERS))
    for name, own in row["actions"].items():
        rates = left[listed["planned"] == name].groupby(listed["action"]).mean()
        kept = planned[name]["contacts"] * (rates["control"] - rates[name])
        spent = 30 * 15 if name == "call" else planned[name]["spent"]
        assert (own["spent"], own["promised_profit"]) == (spent, planned[name]["profit"])
        assert own["realised_profit"] == approx(300 * kept - spent, abs=1)
    for key in ("spent", "promised_profit", "realised_profit"):
        assert row[key] == sum(each[key] for each in row["actions"].values())
    whole = summary(0)["operating_points"]["recommended"]
    assert (row["promised_profit_low"], len(row["actions"])) == (whole["profit_low"], 3)
    assert not pd.read_csv(folder(28) / "call-list.csv")["id"].isin(mails[:5]).any()
    results = analysis.run()
    assert "No results came back for e-mails and vouchers" in prose(results)
    assert len(results.ledger_by_action) == 3 and "- Vouchers: " in diff(summary(0), summary(28))
    assert "- Measured save rate of vouchers: " in diff(summary(0), summary(28))
    assert_no_label_overlaps(results)


def acted_on(today, risk, listed, rates, seed):
    rate = today["customer_id"].map(listed.set_index("id")["action"]).map(rates).fillna(0)
    return grocer.with_outcomes(
        today, np.random.default_rng(seed).random(len(risk)) < risk * (1 - rate)
    )


def test_each_actions_effect_is_measured_undone_and_judged_apart(tmp_path):
    today, risk = grocer.customers(30_000, 2)
    actions = THREE | {"call": THREE["call"] | {"capacity": 1500}}
    study = {"economics": prices(actions, budget=50_000), "campaign": {"control_share": 0.4}}
    analyse(tmp_path / "Q1", past(8000), today, models="logistic", **study)
    true = {"email": 0.04, "voucher": 0.5, "call": 0.3}
    history = acted_on(today, risk, read_list(tmp_path / "Q1"), true, 5)
    results = run(tmp_path, history, period="Q2", previous="Q1/out", models="logistic", **study)
    for name, rate in results.review.follow_up.save_rates.items():
        assert abs(rate.value - true[name]) < rate.high - rate.low < 0.3
    assert results.evidence.weighted_rate == approx(risk.mean(), rel=0.04)
    assert "rejects the save rate of vouchers (12% assumed" in prose(results)
    assert [n for n, each in results.rate_checks.items() if each.is_rejected] == ["voucher"]


ARMS = {"column": "arm", "control": "Nothing", "arms": {"email": "Mail", "call": "Phone"}}
TRIED = {"email": {"contact_cost": 1}, "call": {"contact_cost": 8, "capacity": 1000}}


def experiment(count, seed, rates):
    frame, risk = grocer.customers(count, seed)
    random = np.random.default_rng([seed, 7])
    arm = random.choice(["Nothing", *rates], count)
    rate = np.select([arm == each for each in rates], [e(frame) + 0 * risk for e in rates.values()])
    return grocer.with_outcomes(frame, random.random(count) < risk * (1 - rate)).assign(arm=arm)


def test_each_arm_is_measured_has_its_own_groups_and_is_carried_on(tmp_path):
    rates = {"Mail": lambda f: np.where(f["region"] == "North", -0.3, 0.2), "Phone": lambda f: 0.4}
    history, (today, risk) = experiment(45_000, 1, rates), grocer.customers(8000, 2)
    study = {"economics": prices(TRIED, budget=None), "models": "logistic"}
    data = {"segments": "region"}
    found = analyse(tmp_path / "Q1", history, today, data=data | {"experiment": ARMS}, **study)
    left = (history["churned"] == "yes").groupby(history["arm"]).mean()
    email, call = (found["actions"][name]["experiment"] for name in TRIED)
    assert call["save_rate"] == approx(1 - left["Phone"] / left["Nothing"], abs=1e-4)
    assert (email["varies_by"], call["varies_by"]) == ("region", None)
    one_arm = {"experiment": {"column": "arm", "control": "Nothing", "called": "Phone"}}
    alone = analyse(tmp_path / "one", history, data=one_arm, models="logistic")["experiment"]
    widths = [each["save_rate_high"] - each["save_rate_low"] for each in (call, alone)]
    assert widths[0] / widths[1] == approx(1.96 / 1.645, rel=0.01)
    listed = read_list(tmp_path / "Q1")
    true = {"email": 0.2, "call": 0.4}
    by_id = today.assign(risk=risk).set_index("customer_id").loc[listed["id"]]
    assert "North" not in set(by_id["region"][listed["planned"].to_numpy() == "email"])
    gains = by_id["risk"].to_numpy() * listed["action"].map(true) * 300
    earned = (gains - listed["action"].map({"email": 1, "call": 8})).sum()
    assert found["operating_points"]["recommended"]["profit"] == approx(earned, rel=0.15)
    results = run(tmp_path / "Q1", history, today, data=data | {"experiment": ARMS}, **study)
    assert "The save rate of e-mails differs by “Region”" in prose(results)
    assert "An experiment measured the save rate for e-mails and calls" in prose(results)

    then = acted_on(today, risk, listed, true, 3)
    later = run(
        tmp_path, then, present(8000, 4), period="Q2", previous="Q1/out", data=data, **study
    )
    assert list(later.actions["save_rate"]) == approx([0.2, 0.4], abs=0.06)
    assert later.effects["email"].rates.harmed == ["North"] and "still goes by it" in prose(later)


def test_the_best_of_several_equal_arms_is_not_flattered():
    """Six arms keep a fifth each. The best of them reads as over a quarter."""
    names, best, used = list("abcdef"), [], []
    arms = {"column": "arm", "control": "Nothing", "arms": {name: name for name in names}}
    economics = prices({name: {"contact_cost": 1} for name in names}, budget=None)
    for seed in range(12):
        history = experiment(7000, seed, dict.fromkeys(names, lambda f: 0.2))
        results = run(
            Path(), history, data={"experiment": arms}, economics=economics, models="logistic"
        )
        rates = [each.experiment.save_rate.value for each in results.effects.values()]
        point = results.forecast.recommended
        best.append(max(rates) - np.mean(rates))
        used.append(point.kept / (point.leavers or 1) - np.mean(rates))
    assert np.mean(best) > 0.05 and abs(np.mean(used)) < np.mean(best) / 2


def two_periods(actions, results=None, **changes):
    write_study(economics=prices(actions, budget=None), **changes)
    export(0)
    assert cli.main(["analyse"]) == 0
    if results:
        mails = pd.read_csv(folder(0) / "call-list.csv").query("action == 'email'")[["id"]]
        mails[: len(results)].assign(result=results).to_csv(folder(0) / "back.csv", index=False)
    export(28)
    return analysis.run()


CHEAP = {"email": {"contact_cost": 0.05, "save_rate": 0.03}}


def test_an_action_too_small_to_measure_still_has_its_spend_counted():
    results = two_periods(CHEAP | {"visit": {"contact_cost": 10, "save_rate": 0.8, "capacity": 12}})
    row, parts = results.ledger.iloc[0], results.ledger_by_action.droplevel("period")
    assert row["spent"] == summary(0)["actions"]["email"]["spent"] + 120
    for key in ("promised_profit", "realised_profit"):
        assert row[key] == parts[key]["email"] - 120
    assert "too few were held back to measure visits" in prose(results)
    shown = table(tables.ledger_by_action(results))[["Spent", "Result"]].map(number).sum()
    assert list(shown) == [row["spent"], row["realised_profit"]]


@pytest.mark.parametrize(("first", "made"), [("bounced", None), ("not opened", 12)])
def test_a_list_of_bounces_is_no_account_of_what_was_sent(first, made):
    results = two_periods(CHEAP, [first, *["bounced"] * 8, *["spam complaint"] * 3])
    assert results.review.follow_up.row.dialled == made and results.review.refusals == 3


def test_an_action_keeps_its_spelling_from_period_to_period():
    two_periods(CHEAP)
    write_study(economics=prices({"E-mail": CHEAP["email"]}))
    with pytest.raises(analysis.InputError, match='"E-mail" was "email"'):
        analysis.run()


def test_a_replayed_mix_is_the_plan_of_its_day_priced_by_who_left():
    economics = prices(budget=2500, margin=None, horizon_days=None, customer_value=300)
    write_study(economics=economics, campaign={"control_share": 0.5})
    export(0)
    listed = analysis.run().call_list.query("action != 'reserve'")
    export(28)
    replayed = analysis.run().backtest.iloc[-1]
    own = pd.DataFrame(THREE).T.fillna(0).loc[listed["planned"]].set_axis(listed.index)
    left = ~listed["id"].isin(ordered_between(1, 28))
    kept = left * own["save_rate"] * (300 - own["offer_cost"])
    earned = kept - own["contact_cost"] - ~left * own["take_up"] * own["offer_cost"]
    assert replayed["contacts"] == approx(len(listed) / 2, rel=0.03)
    assert replayed["leavers"] == approx(left.sum() / 2, rel=0.03)
    assert replayed["profit"] == approx(earned.sum() / 2, rel=0.05)
