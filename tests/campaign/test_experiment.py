"""A history that is a randomised campaign, with a truth that is known."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.meta_analysis import combine_effects, effectsize_2proportions

from analysis.decision.uplift import Covariates, Grouping, GroupRates, most_significant_grouping
from analysis.samples import grocer
from tests.charts import assert_no_label_overlaps
from tests.prose import prose
from tests.studies import analyse, past, present, read_list, refusal, run

DATA = {
    "experiment": {"column": "arm", "called": "phone", "control": "None"},
    "segments": ["region"],
}
STUDY = {"data": DATA, "economics": {"save_rate": None, "capacity": 200}, "models": ["logistic"]}


def campaign(save_rate, size=16_000, share=0.5):
    frame, risk = grocer.customers(size, 1, pocket=0)
    arm, luck = np.random.default_rng(0).random((2, size))
    left = luck < risk * (1 - save_rate(frame, risk) * (arm < share))
    return grocer.with_outcomes(frame, left).assign(arm=np.where(arm < share, "Phone", "None"))


def today():
    return grocer.customers(2000, 2, pocket=0)


@pytest.mark.parametrize("share", [0.5, 0.9])
def test_one_rate_is_measured_and_the_risk_is_that_without_a_call(tmp_path, share):
    history, (current, risk) = campaign(lambda *_: 0.3, share=share), today()
    others = history[:500].assign(arm="E-mail", customer_id=lambda f: "E" + f["customer_id"])
    results = run(tmp_path, pd.concat([history, others]), current, **STUDY)
    rates = (history["churned"] == "yes").groupby(history["arm"]).mean()
    assert results.forecast.prices.save_rate == approx(1 - rates["Phone"] / rates["None"])
    assert results.effect.rates is None and "arm" not in results.data.columns
    assert results.forecast.rate == approx(risk.mean(), rel=0.1)
    assert "No difference is proven" in prose(results) and results.data.history.other_arms == 500


def test_a_stated_rate_is_used_and_held_against_the_measured_one(tmp_path):
    history = campaign(lambda *_: 0.1)
    stated = run(tmp_path, history, **STUDY | {"economics": {"save_rate": 0.4}})
    assert stated.forecast.prices.save_rate == 0.4
    assert "rejects the assumed save rate of 40%" in prose(stated)


def test_a_group_that_calls_drive_away_is_not_called(tmp_path):
    def save_rate(frame, risk):
        return np.where(frame["region"] == "North", -0.4, 0.4)

    (current, risk), study = today(), STUDY | {"economics": {"save_rate": None, "capacity": None}}
    results = run(tmp_path, campaign(save_rate), current, **study)
    is_called = current["customer_id"].isin(results.call_list.query("action == 'call'")["id"])
    assert not (current["region"][is_called] == "North").any()
    truth = (300 * risk * save_rate(current, risk) - 15)[is_called].sum()
    assert results.forecast.recommended.profit.value == approx(truth, rel=0.25)
    assert (
        "drive away those whose “Region” is “North”" in prose(results)
        and results.forecast.uplift.low > 0
    )
    assert_no_label_overlaps(results)


def test_the_gain_over_one_rate_for_all_is_what_the_two_lists_really_earn(tmp_path):
    def save_rate(frame, risk):
        return np.where(frame["region"].isin(["North", "East"]), 0, 0.6)

    current, risk = today()
    results = run(tmp_path, campaign(save_rate, 40_000), current, **STUDY)
    earned = pd.Series(300 * risk * save_rate(current, risk), current["customer_id"])
    ours = earned[results.call_list.query("action != 'reserve'")["id"]].mean()
    by_risk = earned.iloc[np.argsort(-risk)[:222]].mean()
    assert results.forecast.uplift.value == approx(200 * (ours - by_risk), rel=0.3)


def test_rates_by_group_keep_to_a_stated_rate_and_outlive_their_period(tmp_path):
    history = campaign(
        lambda frame, _: np.where(frame["region"].isin(["North", "East"]), -0.4, 0.5)
    )
    (current, risk), stated = today(), STUDY | {"economics": {"save_rate": 0.4, "capacity": 200}}
    assert analyse(tmp_path, history, current, **stated)["list"]["save_rate"] == approx(
        0.4, abs=0.03
    )
    levels = json.loads((tmp_path / "out" / "summary.json").read_bytes())["save_rates"]["levels"]
    rows = read_list(tmp_path).merge(current, left_on="id", right_on="customer_id")
    south = rows[rows["region"] == "South"]
    worked_back = (south["expected_profit"] + 15) / 300 / south["risk"]
    assert list(worked_back) == approx([levels["South"]["used"]] * len(south), abs=0.001)
    later = grocer.with_outcomes(current, np.random.default_rng(1).random(2000) < risk)
    new, second = grocer.customers(2000, 3, pocket=0)[0], {"period": "Q2", "previous": "../out"}
    results = run(tmp_path / "next", later, new, data={"segments": ["region"]}, **second)
    regions = new["region"][new["customer_id"].isin(results.call_list["id"])]
    assert not regions.isin(["North", "East"]).any() and "earlier period’s" in prose(results)
    assert "one_save_rate" in refusal(tmp_path / "next", later, new, **second)
    older = [past(seed=n, pocket=0).assign(day=f"2026-0{n}-01") for n in (4, 5, 6)]
    dated = pd.concat([*older, later.assign(day="2026-07-01")])
    data = {"segments": ["region"], "date": "day", "outcome_days": 28}
    record = prose(run(tmp_path / "dated", dated, new, data=data, **second))
    assert "not at page one’s rates by group" in record and "still at the assumed" not in record


def test_the_riskiest_are_passed_over_if_they_cannot_be_kept_and_the_list_is_followed_up(tmp_path):
    def save_rate(frame, risk):
        return np.where(risk > 0.5, 0, 0.45)

    current, risk = today()
    summary = analyse(tmp_path, campaign(save_rate, 30_000), current, **STUDY)
    is_called = current["customer_id"].isin(read_list(tmp_path).query("action == 'call'")["id"])
    kept = risk * save_rate(current, risk)
    by_risk, best = kept[np.argsort(-risk)[:200]].sum(), np.sort(kept)[-200:].sum()
    assert summary["experiment"]["varies_by"] == "risk"
    assert kept[is_called].sum() > by_risk + 0.6 * (best - by_risk)
    later = grocer.with_outcomes(current, np.random.default_rng(1).random(2000) < risk)
    followed = run(tmp_path / "next", later, period="Q2", previous="../out").review.follow_up
    assert followed.gap.steps["save_rate"].expected == summary["list"]["save_rate"]


def test_a_difference_is_seldom_claimed_where_there_is_none():
    def claims(seed):
        random = np.random.default_rng(seed)
        risk, called = random.beta(1, 4, 4000), random.random(4000) < 0.5
        levels = {name: pd.Categorical(random.choice(list("abcde"), 4000)) for name in "xyz"}
        left = random.random(4000) < risk * (1 - 0.3 * called)
        return most_significant_grouping(Covariates(risk, pd.DataFrame(levels)), called, left)[1]

    assert np.mean([claims(seed) for seed in range(400)]) <= 0.05


def test_calls_that_went_to_chosen_customers_are_no_experiment(tmp_path):
    history = campaign(lambda *_: 0.3, 4000)
    chosen = history.assign(arm=history["arm"].mask(history["days_since_last_order"] > 20, "Phone"))
    assert 'differ in "days_since_last_order"' in refusal(tmp_path, chosen, present(), **STUDY)
    assert "never occurs" in refusal(tmp_path, history.replace("Phone", "Call"), **STUDY)


def carried(tmp_path, by, is_harmed):
    """An experiment in which calls drive some away. Returns how to run the period after it."""
    history = campaign(lambda frame, _: np.where(is_harmed(frame), -0.5, 0.5))
    (current, risk), data = today(), {"segments": [by]}
    summary = analyse(tmp_path, history, current, **STUDY | {"data": DATA | data})
    assert summary["experiment"]["varies_by"] == by
    later = grocer.with_outcomes(current, np.random.default_rng(1).random(2000) < risk)
    data["accept_drift"] = [by, "risk"]
    return summary, later, {"period": "Q2", "previous": "../out", "data": data}


def test_bands_keep_their_cuts_in_the_next_period(tmp_path):
    by = "average_basket"
    first, later, second = carried(tmp_path, by, lambda f: f[by] < f[by].quantile(0.2))
    harmed = next(iter(first["save_rates"]["levels"]))
    new = grocer.customers(2000, 3, pocket=0)[0]
    later, new = (each.assign(**{by: each[by] * 1.15}) for each in (later, new))
    results = run(tmp_path / "next", later, new, **second)
    listed = new[by][new["customer_id"].isin(results.call_list["id"])]
    assert listed.min() >= float(harmed.removeprefix("Under "))
    assert list(results.segments[by].index) == list(first["segments"][by])


def test_a_carried_level_may_change_its_case_but_not_its_name(tmp_path):
    _, later, second = carried(tmp_path, "region", lambda frame: frame["region"] == "North")
    new = grocer.customers(2000, 3, pocket=0)[0]
    results = run(tmp_path / "a", *(e.replace("North", "NORTH") for e in (later, new)), **second)
    assert "North" not in set(new["region"][new["customer_id"].isin(results.call_list["id"])])
    assert '"North" of "region"' in refusal(
        tmp_path / "b", later, new.replace("North", "Norte"), **second
    )


def test_a_save_rate_that_may_be_nothing_leaves_a_loss_possible(tmp_path):
    history = campaign(lambda *_: 0, 6000, share=0)
    left = history["churned"] == "yes"
    history.loc[[*history.index[left][:1], *history.index[~left][:15]], "arm"] = "Phone"
    results = run(tmp_path, history, today()[0], **STUDY)
    rate, profit = results.effect.experiment.save_rate, results.forecast.recommended.profit
    assert rate.low < 0 < rate.value
    assert profit.low == approx(results.forecast.first.profit_at(rate.low), abs=0.1 * profit.value)


def test_groups_shrink_toward_the_random_effects_mean_of_statsmodels():
    sizes, kept = [20_000, 400, 400, 400, 400], np.array([0.05, 0.4, 0.4, 0.4, 0.4])
    level, called = np.repeat(np.arange(5), sizes), np.arange(sum(sizes)) % 2 == 0
    left = np.arange(sum(sizes)) // 2 % 200 < np.rint(60 * (1 - called * kept[level]))
    rows = Covariates(
        np.full(len(level), 0.3), pd.DataFrame({"x": pd.Categorical(level.astype(str))})
    )
    table = GroupRates.of(Grouping("x", tuple("01234")), rows, called, left).table

    x1, x0 = (np.bincount(level, left & each) for each in (called, ~called))
    n = np.array(sizes) / 2
    ratio, variance = effectsize_2proportions(x1 + 0.5, n + 1, x0 + 0.5, n + 1, "risk-ratio")
    pooled = combine_effects(ratio, variance, method_re="dl")
    own = pooled.tau2 / (pooled.tau2 + variance)
    shrunk = 1 - np.exp(own * ratio + (1 - own) * pooled.mean_effect_re)
    assert list(table["shrunk"]) == approx(shrunk)
    low, high = 1 - np.exp(pooled.conf_int_samples(0.1, use_t=False))[::-1]
    assert [*table["low"], *table["high"]] == approx([*low, *high])


def test_outcomes_that_only_one_arm_lost_stop_the_run(tmp_path):
    history = campaign(lambda *_: 0, 6000)
    is_lost = history.index % 3 == 0
    only_leavers = is_lost & (history["arm"] == "Phone") & (history["churned"] == "yes")
    spoilt, fair = (
        history.assign(churned=history["churned"].mask(e)) for e in (only_leavers, is_lost)
    )
    assert "have no outcome" in refusal(tmp_path, spoilt, **STUDY)
    assert run(tmp_path, fair, **STUDY).effect.experiment.save_rate.holds(0)


@pytest.mark.parametrize("truth", [0, 0.3])
def test_waves_with_their_own_lotteries_are_compared_within_each(tmp_path, truth):
    frame, risk = grocer.customers(30_000, 1, pocket=0)
    arm, luck = np.random.default_rng(0).random((2, len(frame)))
    is_late = frame.index % 2 == 0
    called = arm < np.where(is_late, 0.9, 0.5)
    left = luck < risk * np.where(is_late, 0.5, 1) * (1 - truth * called)
    history = grocer.with_outcomes(frame, left).assign(
        arm=np.where(called, "Phone", "None"), wave=np.where(is_late, "May", "March")
    )
    assert "a lottery of its own" in refusal(tmp_path, history, **STUDY)
    for ignored in ([], ["wave"]):
        study = STUDY | {"data": DATA | {"allow": "arm", "ignore": ignored}}
        assert run(tmp_path, history, **study).effect.experiment.save_rate.value == approx(
            truth, abs=0.07
        )


def test_where_nearly_all_have_the_outcome_a_fair_column_is_no_leak(tmp_path):
    history = campaign(lambda *_: 0, 60_000).assign(tier=np.resize(["a", "b"], 60_000))
    kept = 0.015 * (history["arm"] == "Phone") * (history["tier"] == "b")
    left = np.random.default_rng(1).random(len(history)) < 0.9925 - kept
    history["churned"], data = np.where(left, "yes", "no"), DATA | {"segments": "tier"}
    summary = analyse(tmp_path, history, **STUDY | {"data": data})
    assert summary["experiment"]["varies_by"] == "tier"


def varied(frame, risk):
    return np.where(frame["region"] == "North", 0.6, 0.1)


def test_page_one_s_save_rate_gives_page_one_again_and_half_of_it_keeps_half(tmp_path):
    history, current = campaign(varied, 30_000), today()[0]

    def at(rate):
        prices = {"save_rate": rate, "capacity": 100, "contact_cost": 1}
        return run(tmp_path, history, current, **STUDY | {"economics": prices})

    measured = at(None)
    rate, point = measured.forecast.prices.save_rate, measured.forecast.recommended
    assert rate > 2 * measured.effect.experiment.save_rate.value
    same, half = at(rate), at(rate / 2)
    assert same.forecast.recommended.profit.value == approx(point.profit.value)
    assert half.forecast.recommended.kept == approx(point.kept / 2)
    assert (same.rate_check.is_rejected, half.rate_check.is_rejected) == (False, True)


@pytest.mark.parametrize("truth", [varied, lambda *_: 0.3])
def test_left_empty_the_measured_rates_carry_on_and_page_one_s_means_the_same(tmp_path, truth):
    current, risk = today()
    prices = {"save_rate": None, "capacity": 100}
    study = STUDY | {"economics": prices, "campaign": {"control_share": 0}}
    first = analyse(tmp_path / "1", campaign(truth, 30_000), current, **study)

    def later(number, rate):
        history = past(8000, seed=number, pocket=0)
        changes = {"period": f"Q{number}", "previous": f"../{number - 1}/out"}
        changes |= {"data": {"segments": ["region"]}, "economics": prices | {"save_rate": rate}}
        return analyse(tmp_path / str(number), history, current, **study | changes)

    rate = first["list"]["save_rate"]
    assert later(2, rate)["list"]["save_rate"] == approx(rate, abs=1e-4)
    third = later(3, None)
    assert third["list"]["save_rate"] == approx(rate, rel=0.1)
    assert third["measured_rate"] == first["measured_rate"]


def test_an_empty_save_rate_stops_where_no_experiment_measured_one(tmp_path):
    analyse(tmp_path, past(), present())
    changes = {"period": "Q2", "previous": "../out", "economics": {"save_rate": None}}
    assert "economics.save_rate" in refusal(tmp_path / "next", past(seed=2), **changes)


def test_calls_are_undone_at_each_group_s_own_rate(tmp_path):
    def rate(frame, risk):
        return np.where(frame["region"].isin(["North", "East"]), 0.7, 0.2)

    current, risk = grocer.customers(12_000, 2, pocket=0)
    study = STUDY | {"economics": {"save_rate": None, "capacity": None, "contact_cost": 5}}
    analyse(tmp_path, campaign(rate, 40_000), current, campaign={"control_share": 0.3}, **study)
    is_called = current["customer_id"].isin(read_list(tmp_path).query("action == 'call'")["id"])
    luck, kept = np.random.default_rng(1).random((2, len(risk)))
    later = grocer.with_outcomes(
        current, (luck < risk) & ~(is_called & (kept < rate(current, risk)))
    )
    changes = {"period": "Q2", "previous": "../out", "data": {"segments": ["region"]}}
    results = run(tmp_path / "next", later, **study | changes)
    untouched = pd.Series(luck < risk).groupby(current["region"]).mean()
    found = results.segments["region"]["outcome_rate"][untouched.index]
    assert list(found) == approx(list(untouched), rel=0.15)
    assert not results.rate_check.is_rejected


def test_page_one_names_the_rule_and_not_a_proxy_for_it(tmp_path):
    def flagged(frame):
        womens = frame["region"].isin(["North", "East"])
        return frame.assign(womens=1 * womens, mens=1 * (~womens & (frame.index % 5 > 0)))

    history = flagged(campaign(lambda frame, _: 0.5 * flagged(frame)["womens"]))
    data = DATA | {"segments": ["womens"], "ignore": ["womens"]}
    results = run(tmp_path, history, flagged(today()[0]), **STUDY | {"data": data})
    page, point = prose(results, "sections/_decision.qmd"), results.forecast.recommended
    assert "those whose “Womens” is “1”. They are 100% of the list" in page and "Mens" not in page
    assert f"keep about {point.kept / 2:.0f} who" in page and point.contacts == 200
    assert "uses that measure" not in prose(results) and "“Womens: 1” has" in prose(results)


def test_a_share_that_cannot_rise_by_a_quarter_says_where_it_stops(tmp_path):
    results = run(tmp_path, economics={"save_rate": 0.9}, models=["logistic"])
    whole = run(tmp_path, economics={"save_rate": 1.0}, models=["logistic"])
    row = results.sensitivity.loc["save_rate"]
    assert row["higher"] == approx(whole.forecast.recommended.profit.value)
    assert prose(results, "sections/_sensitivity.qmd").count("(at 100%)") == 1
