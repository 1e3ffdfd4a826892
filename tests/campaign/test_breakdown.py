"""Results by segment."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import binomtest, chi2_contingency

from analysis.campaign.standouts import Standouts, chance_of_gap
from analysis.customers.segments import in_order, pool, regrouped
from analysis.report.facts import facts
from tests.prose import prose
from tests.studies import LENDING, past, present, run, with_value

SEGMENTS = {"segments": ["region", "average_basket", "Loyalty Tier"]}


@pytest.mark.parametrize("is_current", [True, False])
def test_each_table_adds_up_to_page_one_even_as_printed(tmp_path, is_current):
    today, prices = with_value(present()) if is_current else None, {"customer_value": "worth"}
    results = run(tmp_path, with_value(past()), today, data=SEGMENTS, economics=prices)
    point = results.forecast.recommended
    for table in results.segments.values():
        totals = table[["customers", "contacts", "profit"]].sum()
        assert list(totals) == approx([2000, point.contacts, point.profit.value])
    text = prose(results, "sections/_segments.qmd")
    for passage in text.split("{.together}")[1:]:
        *parts, total = (
            float(re.sub(r"[€,]", "", e).replace("−", "-"))
            for e in re.findall(r"−?€[\d,]+", passage)
        )
        assert sum(parts) == total and f"€{total:,.0f}" == facts(results)["profit"]


def test_a_level_has_the_counts_of_the_files_however_it_is_spelled(tmp_path):
    history, today = past(), present()
    shouted = today.assign(loyalty_tier=today["loyalty_tier"].str.upper())
    results = run(tmp_path, history, shouted, data=SEGMENTS)
    gold, called = (
        results.segments["Loyalty Tier"].loc["gold"],
        results.call_list.query("action == 'call'"),
    )
    ids = today["customer_id"][today["loyalty_tier"] == "gold"]
    assert (gold["customers"], gold["contacts"]) == (len(ids), called["id"].isin(ids).sum())
    assert gold["outcome_rate"] == approx(
        (history["churned"] == "yes")[history["loyalty_tier"] == "gold"].mean()
    )


@pytest.mark.parametrize("seed", range(20))
def test_no_level_is_small_and_neither_is_the_pool(seed):
    random = np.random.default_rng(seed)
    levels = pd.Series(random.zipf(1.2 + 3 * random.random(), 300).astype(str), dtype="category")
    sizes = regrouped(levels, *pool(levels.value_counts(), 20, 25)).value_counts()
    assert sizes[sizes > 0].min() >= 20 and sizes.sum() == 300


def test_a_tiny_level_does_not_take_a_large_one_s_name_away():
    assert pool(pd.Series({"F": 1000, "M": 959, "X": 1}), 20, 25) == (["F"], "M and a few others")


def test_a_lender_sees_how_the_cut_off_treats_a_group_that_no_model_saw(tmp_path):
    history = past(4000).assign(sex=lambda f: np.where(f["average_basket"] < 50, "F", "M"))
    results = run(
        tmp_path,
        history,
        data={"segments": ["sex"], "ignore": ["sex"]},
        models=["logistic"],
        **LENDING,
    )
    rows = results.scores.merge(history, left_on="id", right_on="customer_id").query("sex == 'F'")
    declined, row = rows["logistic_risk"] >= 1 / 6, results.segments["sex"].loc["F"]
    for name, among in (
        ("decline_rate", declined),
        ("good_declined", declined[rows["outcome"] == 0]),
    ):
        interval = binomtest(among.sum(), len(among)).proportion_ci(0.9, "wilson")
        assert list(row[[name, f"{name}_low", f"{name}_high"]]) == approx([among.mean(), *interval])
    assert "sex" not in results.data.columns and "more than chance" in prose(
        results, "sections/_segments.qmd"
    )


def test_a_gap_is_named_only_where_it_is_more_than_chance(tmp_path):
    history = past().assign(half=lambda frame: np.where(frame.index % 2, "odd", "even"))
    results = run(tmp_path, history, data={"segments": ["half", "days_since_last_order"]})
    noise, real = prose(results, "sections/_segments.qmd").split("{.together}")[1:]
    assert "no more than chance" in noise and "runs from" not in noise
    assert "spread much as everyone is" in noise and "of the calls" not in noise
    assert re.search("runs from|stands out in", real) and "chance" not in real
    assert "of the calls" in real


def test_a_gap_that_is_all_in_the_blanks_is_told_of_them(tmp_path):
    history, random = past(4000), np.random.default_rng(0)
    is_blank = random.random(4000) < np.where(history["churned"] == "yes", 0.5, 0.2)
    income = pd.Series(random.choice(["15-24K", "100-124K", "Under 15K"], 4000)).mask(is_blank)
    data = {"segments": ["income"], "ignore": ["income"]}
    results = run(tmp_path, history.assign(income=income), data=data)
    text, left = prose(results, "sections/_segments.qmd"), history["churned"] == "yes"
    assert "no more than chance" in text and "for whom the file has no value" in text
    assert f"is {left[is_blank].mean():.0%}, against {left[~is_blank].mean():.0%}" in text
    assert list(results.segments["income"].index) == ["Under 15K", "15-24K", "100-124K", "(blank)"]


def test_one_odd_level_is_named_and_the_lowest_of_the_rest_seldom_is():
    random, people = np.random.default_rng(0), np.arange(4000)

    def found():
        levels = pd.Series(random.choice(list("abcdefgh"), 4000), dtype="category")
        left = random.random(4000) < np.where(levels == "c", 0.4, 0.2)
        return Standouts.of(levels, left, np.ones(4000), people)

    draws = [found() for _ in range(100)]
    assert all(each.highest == "c" for each in draws)
    assert sum(each.lowest is not None for each in draws) <= 10


@pytest.mark.parametrize(
    "levels",
    [
        ["Under -0.5", "-0.5 to under 2", "2 to under 1,200", "1,200 or more"],
        ["<$500", "$900-1.2K", "$2K-$5K", "500K-1M"],
        ["Store 3", "Store 12", "Store-40", "Online"],
        ["0,5 kg", "2 kg", "3 months"],
    ],
)
def test_levels_are_in_the_order_of_their_numbers(levels):
    assert in_order(pd.Series(range(len(levels)), levels)) == levels


@pytest.mark.parametrize("copies", [1, 5])
def test_the_chance_is_pearsons_however_often_a_person_repeats(copies):
    random = np.random.default_rng(0)
    level, left = random.integers(4, size=500), random.random(500) < 0.3
    rows = np.repeat(np.arange(500), copies)
    ours = chance_of_gap(level[rows], left[rows], np.ones(len(rows)), rows)
    assert ours == approx(chi2_contingency(pd.crosstab(level, left)).pvalue)


def test_many_levels_of_noise_seldom_show_a_gap():
    random, people = np.random.default_rng(0), np.arange(2000)
    draws = ((random.integers(25, size=2000), random.random(2000) < 0.2) for _ in range(400))
    chances = [chance_of_gap(*each, np.ones(2000), people) for each in draws]
    assert np.mean(np.less(chances, 0.05)) < 0.08


def test_the_sentence_names_the_level_that_the_list_favours_and_not_the_largest(tmp_path):
    results = run(tmp_path, data={"segments": ["open_complaint"]}, economics={"capacity": 900})
    calls = results.segments["open_complaint"]["contacts"]
    assert calls["no"] > calls["yes"] and "“Open complaint: yes” has" in prose(
        results, "sections/_segments.qmd"
    )


@pytest.mark.parametrize("frequent", [60, 250])
def test_a_level_whose_people_have_more_rows_leaves_false_alarms_at_one_in_twenty(frequent):
    random, level = (
        np.random.default_rng(0),
        np.repeat(np.arange(3), [frequent, 500, 500 - frequent]),
    )
    person = np.repeat(np.arange(1000), np.where(level == 0, 12, 4))

    def chance():
        left = random.random(len(person)) < random.beta(0.1, 0.4, 1000)[person]
        return chance_of_gap(level[person], left, np.ones(len(person)), person)

    assert 0.035 < np.mean([chance() < 0.05 for _ in range(2000)]) < 0.065


def test_a_level_s_profit_is_that_of_its_customers_counted_one_by_one(tmp_path):
    history, prices = with_value(past()), {"customer_value": "worth"}
    changes = {"data": {"segments": ["region"]}, "campaign": {"control_share": 0}}
    results = run(tmp_path, history, economics=prices, models=["logistic"], **changes)
    rows = results.scores.merge(history, left_on="id", right_on="customer_id")
    hoped = rows["logistic_risk"] * rows["worth"]
    called = rows.loc[hoped.nlargest(round(results.forecast.recommended.contacts)).index]
    earned = (
        (0.3 * called["worth"] * called["outcome"] - 15)
        .groupby(called["region"].fillna("(blank)"))
        .sum()
    )
    assert results.segments["region"]["profit"].to_dict() == approx(earned.to_dict(), abs=1)
