"""Every sum of money, against plain arithmetic on scores.csv or against a rerun."""

import numpy as np
import pytest
from pytest import approx

import analysis
from analysis import study
from analysis.decision import comparison
from analysis.files.shipped import SAMPLES, sample
from analysis.models.fitting import Fitted
from analysis.settings import load
from tests.prose import prose
from tests.studies import LENDING, past, present, run, with_value


def by_hand(rows, listed, cost=15, by=None):
    """What calling nine in ten of the top of a list earns."""
    order = np.argsort(-(rows["risk"] * rows["value"] if by is None else by).to_numpy())
    gain = (0.3 * rows["value"] * rows["outcome"] - cost).to_numpy()[order]
    return gain[:listed].sum() * (listed - int(listed / 10 + 0.5)) / listed


@pytest.mark.parametrize("value", [300, "worth"])
def test_each_sum_of_money_by_hand(tmp_path, value):
    found = run(
        tmp_path, with_value(past()), models=["logistic"], economics={"customer_value": value}
    )
    rows = found.scores.rename(columns={"logistic_risk": "risk"})
    risk, profit = rows["risk"], by_hand(rows, 133)

    def paying(risk, cost=15):
        return int((0.3 * risk * rows["value"] >= cost).sum())

    points, others = found.forecast.points, found.scenarios.alternatives
    assert points["recommended"].profit.value == points["capacity"].profit.value == approx(profit)
    assert points["best_profit"].profit.value == approx(by_hand(rows, paying(risk)))
    assert others.twice_the_capacity.difference.value == approx(by_hand(rows, 267) - profit)
    everyone = (0.3 * rows["value"] * rows["outcome"] - 15)[
        (risk * rows["value"]).nlargest(120).index
    ]
    assert others.no_control_group.difference.value == approx(everyone.sum() - profit)
    if value == "worth":
        assert others.sorted_by_risk.profit == approx(by_hand(rows, 133, by=risk))

    limits, tripled = found.scenarios.auc_limits, 3 * risk / (1 + 2 * risk)
    assert limits.dearer.totals.profit == approx(by_hand(rows, paying(risk, 45), cost=45))
    assert limits.overstated.totals.profit == approx(
        by_hand(rows, paying(tripled), by=tripled * rows["value"])
    )
    for cut, row in found.cut_offs.iterrows():
        assert row["profit"] == approx(by_hand(rows, int((risk >= cut).sum()), by=risk))
    for _, row in found.profit_curve[1:].iterrows():
        assert row["profit"] == approx(by_hand(rows, round(row["listed"])))
    assert found.cut_offs["profit"][0.5] == points["default"].profit.value
    matrix = points["recommended"].confusion
    assert matrix.true_positive + matrix.false_negative == approx(rows["outcome"].sum())

    test = rows[rows["part"] == "test"]
    share = np.clip(133 * len(test) / 2000 - np.arange(len(test)), 0, 1)
    gain = (0.3 * test["value"] * test["outcome"] - 15).to_numpy()
    alone = (
        gain[np.argsort(-(test["risk"] * test["value"]).to_numpy())] * share
    ).sum() / share.sum()
    assert (
        found.forecast.on_test.value
        == found.evidence.metrics["logistic"].test.profit
        == approx(120 * alone)
    )


@pytest.mark.parametrize("changes", [{}, {"economics": {"customer_value": "worth"}}, LENDING])
def test_the_quoted_prices_give_the_headline_by_plain_arithmetic(tmp_path, changes):
    forecast = run(tmp_path, with_value(past()), with_value(present(), 1), **changes).forecast
    point, prices = forecast.recommended, forecast.prices
    wasted = point.contacts - point.leavers
    plain = point.kept * prices.value - point.contacts * prices.cost - wasted * prices.margin
    assert plain == approx(point.profit.value)


@pytest.mark.parametrize("value", [300, "worth"])
def test_at_a_tipping_value_the_decision_tips(tmp_path, value):
    def again(**economics):
        files = with_value(past(4000)), with_value(present(4000), 1)
        return run(
            tmp_path, *files, models=["logistic"], economics={"customer_value": value} | economics
        )

    table = again().sensitivity
    for key, worse in (("contact_cost", 1.01), ("save_rate", 0.99)):
        edge, zero = table.loc[key, ["edge", "zero"]]
        contacts = [
            again(**{key: each}).forecast.recommended.contacts
            for each in (edge / worse, edge * worse)
        ]
        assert contacts[0] == 120 > contacts[1]
        assert again(**{key: zero}).forecast.points["capacity"].profit.value == approx(0, abs=2)

    def at_rate(rate):
        files = with_value(past(4000)), with_value(present(4000), 1)
        changes = {"economics": {"customer_value": value}, "targets": {"rare_rate": float(rate)}}
        return run(tmp_path, *files, models=["logistic"], **changes).scenarios.rare.points

    edge, zero = table.loc["outcome_rate", ["edge", "zero"]]
    assert (
        at_rate(1.02 * edge)["recommended"].contacts
        == 120
        > at_rate(0.98 * edge)["recommended"].contacts
    )
    assert at_rate(zero)["capacity"].profit.value == approx(0, abs=2)


@pytest.mark.parametrize("name", SAMPLES[:3])
def test_the_figure_for_each_change_is_what_a_rerun_gives(name, monkeypatch):
    settings, fits = load(sample(name) / "study.yml"), {}
    settings = settings.model_copy(update={"models": ("logistic", "tree")})

    def once(key, fit):
        return lambda *arguments: (
            fits[key] if key in fits else fits.setdefault(key, fit(*arguments))
        )

    # The same models are fitted, and the same one is chosen, whatever the prices.
    monkeypatch.setattr(study, "cross_predict", once("blind", study.cross_predict))
    monkeypatch.setattr(comparison, "choose", once("choice", comparison.choose))
    first = analysis.run(settings)
    monkeypatch.setattr(Fitted, "to", once("final", Fitted.to))

    def rerun(section, **changes):
        changed = {section: getattr(settings, section).model_copy(update=changes)}
        return analysis.run(settings.model_copy(update=changed)).forecast.recommended

    for key, row in first.sensitivity.drop("outcome_rate").iterrows():
        for column, multiple in (("lower", 0.75), ("higher", 1.25)):
            assert rerun("economics", **{key: row["now"] * multiple}).profit.value == approx(
                row[column]
            )
    assert rerun("economics", capacity=None) == first.forecast.points["best_profit"]
    if capacity := settings.economics.capacity:
        doubled = rerun("economics", capacity=2 * capacity)
        assert doubled.profit.value == approx(
            first.scenarios.alternatives.twice_the_capacity.profit
        )
    everyone = rerun("campaign", control_share=0)
    assert everyone.profit.value == approx(first.scenarios.alternatives.no_control_group.profit)


def test_nobody_is_listed_where_the_past_shows_a_loss_at_the_top(tmp_path):
    history, random = past(4000), np.random.default_rng(0)
    left = (history["churned"] == "yes").to_numpy()
    score = 1.5 * left + random.standard_normal(4000)
    score[np.flatnonzero(~left)[:60]] = 6  # the very top is all loyal
    today = present(4000).assign(score=random.permutation(score))

    def at(cost):
        prices = {"capacity": 50, "contact_cost": cost}
        changes = {"models": [], "data": {"scores": ["score"]}, "economics": prices}
        return run(tmp_path, history.assign(score=score), today, **changes)

    found = at(15)
    assert found.call_list.empty and found.operating_points["profit"]["recommended"] == 0
    assert found.models["validation"]["profit"]["score"] < 0
    assert (found.sensitivity[["lower", "higher"]] >= 0).all(axis=None)
    text = prose(found)
    assert "Call nobody" in text and "the past shows no profit" in text and "Call 50" not in text
